"""Turns what a function reads from a game into arrays of a fixed shape, and works out their space."""

import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL.Image import Image

from talos.errors import TalosError
from talos.game import Game

Observation = NDArray[Any] | dict[str, "Observation"]
_LARGEST = float(np.finfo(np.float32).max)
_PLAYER_NUMBERS = 10
_NUMBER = re.compile(r"-?[0-9]{1,20}(?:,[0-9]{3}){0,5}(?:\.[0-9]+)?")


def state_reader(game: Game) -> Callable[[Game], object]:
    """Return the default `observe`: the player's place, turn and velocity, the goals, and the HUD's numbers."""
    played, goals = bool(game.player), [goal.id for goal in game.goals]
    fields = list(game.hud)
    if not (played or goals or fields):
        raise TalosError('this game has no player, goal or HUD; give observe a function, or "pixels"')

    def read(game: Game) -> list[float]:
        numbers = [0.0] * (_PLAYER_NUMBERS * played)
        if played and game.player:
            player = game.entity(game.player)
            numbers = [*player.position, *player.rotation, *player.velocity]
        numbers += [id in game.goals and game.goals[id].reached for id in goals]
        return numbers + [_number_in(game.hud.get(name)) for name in fields]

    return read


def _number_in(shown: object) -> float:
    """Return a HUD field's value, or the first number in its text, such as "1,200" or "3 / 8"; else 0."""
    if isinstance(shown, Real):
        return float(shown)
    found = _NUMBER.search(str(shown))
    return float(found[0].replace(",", "")) if found else 0.0


def as_observation(value: object) -> Observation:
    """Return new arrays: a picture stays bytes, a mapping stays one, and all else becomes float32."""
    if isinstance(value, Mapping):
        return {key: as_observation(part) for key, part in value.items()}
    if isinstance(value, Image):
        return np.array(value)
    if isinstance(value, np.ndarray) and value.dtype == np.uint8:
        return np.atleast_1d(value).copy()
    array = np.array(value, np.float32, ndmin=1) if _is_numeric(value) else np.array(_flat(value), np.float32)
    if not np.isfinite(array).all():
        raise TalosError(f"observe returned {value!r:.200}, which is not finite; a policy cannot learn from that")
    return array


def space_of(seen: Observation) -> spaces.Space[Any]:
    """Return the space of all observations that are shaped like this one."""
    if isinstance(seen, dict):
        return spaces.Dict({key: space_of(part) for key, part in seen.items()})
    if seen.dtype == np.uint8:
        return spaces.Box(0, 255, seen.shape, np.uint8)
    return spaces.Box(-_LARGEST, _LARGEST, seen.shape, np.float32)


def layout_of(seen: Observation) -> object:
    """Return what two observations of one space have in common, in a form that reads well in a message."""
    if isinstance(seen, dict):
        return {key: layout_of(part) for key, part in seen.items()}
    return seen.shape, seen.dtype.name


def _is_numeric(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def _flat(value: object) -> list[float]:
    if isinstance(value, Real | np.bool_):
        return [float(value)]
    if isinstance(value, np.ndarray):
        return _flat(value.tolist())
    if isinstance(value, str | bytes | Mapping | set | frozenset) or not isinstance(value, Iterable):
        raise TalosError(f"observe returned {value!r:.80}; return numbers, vectors, arrays, or lists or a dict of them")
    return [number for part in value for number in _flat(part)]
