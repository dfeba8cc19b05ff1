"""This tick's actions, for Python to read (`Actions`) and for kernels (`Input`)."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from talos.core.input.bindings import BUILT_IN, Pair
from talos.ecs import Array, World, resource, symbol_of
from talos.errors import TalosError, suggest
from talos.math import Vec2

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


@resource(name="talos.input")
class Input:
    """The player's actions, as a system's parameter. An action that the map lacks is at rest."""

    actions: Array[int]  # the symbol of each action that is not at rest
    flags: Array[int]
    values: Array[Vec2]
    deltas: Array[Vec2]

    def held(self, action: str) -> bool:
        """Return whether `action` is down, or an axis is off centre."""
        return self._flag(symbol_of(action), _HELD)

    def pressed(self, action: str) -> bool:
        """Return whether `action` went down this tick."""
        return self._flag(symbol_of(action), _PRESSED)

    def released(self, action: str) -> bool:
        """Return whether `action` came up this tick."""
        return self._flag(symbol_of(action), _RELEASED)

    def axis(self, action: str) -> Vec2:
        """Return where keys and sticks put `action`: x right and y up, each from -1 to 1."""
        row = self._row(symbol_of(action))
        return Vec2(self.values[row][0], self.values[row][1]) if row >= 0 else Vec2(0.0, 0.0)

    def delta(self, action: str) -> Vec2:
        """Return the degrees by which the mouse turned `action` this tick: x right and y up."""
        row = self._row(symbol_of(action))
        return Vec2(self.deltas[row][0], self.deltas[row][1]) if row >= 0 else Vec2(0.0, 0.0)

    def _flag(self, symbol: int, flag: int) -> bool:
        row = self._row(symbol)
        return row >= 0 and bool(self.flags[row] & flag)

    def _row(self, symbol: int) -> int:
        for row in range(len(self.actions)):
            if self.actions[row] == symbol:
                return row
        return -1


class Actions:
    """`ctx.input`: the same reads as `Input`. A name that no map has is refused, as a likely misspelling."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._known: frozenset[str] = frozenset()
        self.readings: Mapping[str, Reading] = {}  # only those not at rest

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

    def declare(self, actions: Iterable[str]) -> None:
        """Accept these names, and the built-in ones, which the engine reads whatever a scene binds."""
        self._known = frozenset([*actions, *BUILT_IN.contexts[BUILT_IN.active]])

    def publish(self, readings: Mapping[str, Reading]) -> None:
        """Make `readings` what behaviours and kernels see."""
        self.readings = readings
        rows = readings.values()
        columns: list[Any] = [
            [symbol_of(name) for name in readings],
            [_HELD * row.held | _PRESSED * row.pressed | _RELEASED * row.released for row in rows],
            [row.value for row in rows],
            [row.delta for row in rows],
        ]
        self._world.set_resource(Input(*columns))

    def _read(self, action: str) -> Reading:
        if action not in self._known:
            raise TalosError(f'the input map has no action "{action}"{suggest(str(action), self._known)}')
        return self.readings.get(action, AT_REST)
