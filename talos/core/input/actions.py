"""This tick's actions, for Python to read (`Actions`) and for kernels (`Input`)."""

from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.core.input.bindings import Pair
from talos.ecs import Array, resource, symbol_of
from talos.errors import TalosError, suggest
from talos.math import Vec2, Vec3

_HELD, _PRESSED, _RELEASED = 1, 2, 4


class Reading(Struct, frozen=True, array_like=True):
    """What one action says during one tick."""

    value: Pair = (0.0, 0.0)
    delta: Pair = (0.0, 0.0)
    pressed: bool = False
    released: bool = False

    @property
    def held(self) -> bool:
        """Whether the action is away from rest."""
        return self.value != (0.0, 0.0)


AT_REST = Reading()


class Pointer(NamedTuple):
    """A pixel, from the top left of a picture of `size`. It unpacks into the arguments of `camera.ray`."""

    x: float
    y: float
    size: tuple[int, int]


@resource(name="talos.input")
class Input:
    """The players' actions, as a system's parameter. A name that no map has is refused, as a likely misspelling."""

    actions: Array[int]  # the symbol of each action that is not at rest
    players: Array[int]
    flags: Array[int]
    values: Array[Vec2]
    deltas: Array[Vec2]
    known: Array[int]
    wheel: float = 0.0

    def held(self, action: str, player: int = 1) -> bool:
        """Return whether `action` is down, or an axis is off centre."""
        return self._flag(symbol_of(action), player, _HELD)

    def pressed(self, action: str, player: int = 1) -> bool:
        """Return whether `action` went down this tick."""
        return self._flag(symbol_of(action), player, _PRESSED)

    def released(self, action: str, player: int = 1) -> bool:
        """Return whether `action` came up this tick."""
        return self._flag(symbol_of(action), player, _RELEASED)

    def axis(self, action: str, player: int = 1) -> Vec2:
        """Return where keys and sticks put `action`: x right and y up, each from -1 to 1."""
        row = self._row(symbol_of(action), player)
        return Vec2(self.values[row][0], self.values[row][1]) if row >= 0 else Vec2(0.0, 0.0)

    def delta(self, action: str, player: int = 1) -> Vec2:
        """Return the degrees by which the mouse turned `action` this tick: x right and y up."""
        row = self._row(symbol_of(action), player)
        return Vec2(self.deltas[row][0], self.deltas[row][1]) if row >= 0 else Vec2(0.0, 0.0)

    def _flag(self, symbol: int, player: int, flag: int) -> bool:
        row = self._row(symbol, player)
        return row >= 0 and bool(self.flags[row] & flag)

    def _row(self, symbol: int, player: int) -> int:
        for row in range(len(self.actions)):
            if self.actions[row] == symbol and self.players[row] == player:
                return row
        for row in range(len(self.known)):
            if self.known[row] == symbol:
                return -1
        raise TalosError("it reads an action that the input map lacks; check the spelling against meta.input")


class Actions:
    """`ctx.input`: one player's actions. A name that no map has is refused, as a likely misspelling."""

    def __init__(self, known: Set[str]) -> None:
        self._known = known
        self.pointer: Pointer | None = None  # None while the cursor is captured or outside, or is another player's
        self.wheel = 0.0  # notches in this tick, positive away from the player
        self._steer: Vec3 | None = None  # the velocity at which a tool is walking this player's character
        self._readings: Mapping[str, Reading] = {}  # only those not at rest

    def held(self, action: str) -> bool:
        """Return whether `action` is down, or an axis is off centre."""
        return self._read(action).held

    def pressed(self, action: str) -> bool:
        """Return whether `action` went down this tick."""
        return self._read(action).pressed

    def released(self, action: str) -> bool:
        """Return whether `action` came up this tick."""
        return self._read(action).released

    def axis(self, action: str) -> Vec2:
        """Return where keys and sticks put `action`: x right and y up, each from -1 to 1."""
        return Vec2(*self._read(action).value)

    def delta(self, action: str) -> Vec2:
        """Return the degrees by which the mouse turned `action` this tick: x right and y up."""
        return Vec2(*self._read(action).delta)

    def _read(self, action: str) -> Reading:
        if action not in self._known:
            raise TalosError(f'the input map has no action "{action}"{suggest(str(action), self._known)}')
        return self._readings.get(action, AT_REST)


def for_kernels(players: Sequence[Mapping[str, Reading]], wheel: float, known: NDArray[np.int64]) -> Input:
    """Return each player's readings as the resource that compiled systems take."""
    rows = [(name, player, row) for player, readings in enumerate(players, 1) for name, row in readings.items()]
    columns: list[Any] = [
        [symbol_of(name) for name, _, _ in rows],
        [player for _, player, _ in rows],
        [_HELD * row.held | _PRESSED * row.pressed | _RELEASED * row.released for _, _, row in rows],
        [row.value for _, _, row in rows],
        [row.delta for _, _, row in rows],
    ]
    arrays: list[Any] = [*map(np.array, columns), known, wheel]  # an array is taken whole, a list cell by cell
    return Input(*arrays)
