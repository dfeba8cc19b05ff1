"""`nonfinite`: a NaN anywhere in the game's state, or an infinity in a vector or on the HUD."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from talos.core.hierarchy import WorldTransform
from talos.core.identity import BARE
from talos.core.view import View
from talos.ecs import Schema
from talos.ecs.fields import Field
from talos.math.floats import Floats
from talos.playtest.checks.naming import original, place_of
from talos.playtest.findings import Check, Fault

if TYPE_CHECKING:
    from talos.game.game import Game

_DERIVED = (WorldTransform, View)  # a NaN in these is only the echo of another
_ADVICE = "look for a division by zero, the root of a negative number, or a value that grows without limit"
_SCRIPTS_A_LOOK = 32
_MOST_ROWS = 16  # of one column that are named in one look


class _Spoilt(NamedTuple):
    """A value that is not finite. `handle` is 0 if no entity holds it."""

    handle: int
    name: str
    value: object


class Nonfinite(Check):
    """A NaN spreads from field to field, so all that one entity and its copies hold is one fault."""

    every = 15

    def __init__(self) -> None:
        self._watched: dict[Schema, list[Field]] = {}
        self._mark = self._turn = 0

    def start(self, game: "Game") -> Iterator[Fault]:
        return self.look(game)

    def look(self, game: "Game") -> Iterator[Fault]:
        spoilt = [*self._in_the_world(game), *self._in_behaviours(game)]
        held: dict[int, list[_Spoilt]] = {}
        for each in spoilt:
            if each.handle:
                held.setdefault(each.handle, []).append(each)
            else:
                yield Fault("nonfinite", f"{each.name} is {each.value}; {_ADVICE}", each.name)
        for handle, values in held.items():
            id, said = game._ids.id_of(handle), ", ".join(f"{each.name} is {each.value}" for each in values[:4])
            key = original(id)
            if key == BARE:  # entities with no id are told apart by what they are made of
                key = "+".join(sorted(cls.__name__ for cls in game.world.components(handle)))
            yield Fault("nonfinite", f'on "{id}", {said}; {_ADVICE}', key, place_of(game, handle))
        for name, value in () if spoilt else game.hud._exposed().items():  # else it may only show one of those
            if isinstance(value, float) and not math.isfinite(value):
                yield Fault("nonfinite", f'the HUD\'s field "{name}" is {value}; {_ADVICE}', f"hud:{name}")

    def reset(self, game: "Game") -> None:
        self._mark = 0

    def _in_the_world(self, game: "Game") -> Iterator[_Spoilt]:
        world = game.world
        mark, self._mark = self._mark, world._mark()
        for schema in world._schemas():
            if (fields := self._watched.get(schema)) is None:
                fields = self._watched[schema] = [] if schema.cls in _DERIVED else list(filter(_floats, schema.fields))
            if not fields:
                continue
            if schema.role == "resource" and world.has_resource(schema.cls):
                resource = world.resource(schema.cls)
                for field in fields:
                    if _unsound(value := getattr(resource, field.name)):
                        yield _Spoilt(0, str(field), _shown(value))
            elif schema.role == "component":
                query = world.query(schema.cls)
                for table in query._matches if query._was_written(mark) else ():
                    if (count := len(table)) and table.written_since(mark, fields):
                        for field in fields:
                            cells = table.columns[field].cells[:count]
                            if not math.isfinite(np.vdot(cells, cells)):  # the quickest way to see every cell
                                yield from _rows(field, cells, table.handles)

    def _in_behaviours(self, game: "Game") -> Iterator[_Spoilt]:
        """Look at some of them, and at the next ones in the next look, so that a crowd costs no more."""
        handles = game._scripts.handles()
        self._turn = self._turn + _SCRIPTS_A_LOOK if self._turn + _SCRIPTS_A_LOOK < len(handles) else 0
        for handle in handles[self._turn : self._turn + _SCRIPTS_A_LOOK]:
            for behavior in game._scripts.on(handle):
                for name, value in vars(behavior).items():
                    if _unsound(value) and not _unsound(getattr(type(behavior), name, None)):
                        yield _Spoilt(handle, f"{type(behavior).__name__}.{name}", _shown(value))


def _floats(field: Field) -> bool:
    """Say whether a field holds floats, and does not use NaN for "none yet"."""
    return (field.kind == "array" or field.dtype.kind == "f") and (field.required or not _unsound(field.default()))


def _unsound(value: object) -> bool:
    """A plain number may be infinite on purpose, as a limit or a best time is. A vector never is."""
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    if isinstance(value, Floats):
        return not all(map(math.isfinite, value))
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and bool(np.isnan(value).any())


def _rows(field: Field, cells: Any, handles: Any) -> Iterator[_Spoilt]:
    wrong = ~np.isfinite(cells).all(axis=1) if field.shape else np.isnan(cells)
    for row in np.flatnonzero(wrong)[:_MOST_ROWS].tolist():
        yield _Spoilt(int(handles[row]), str(field), _shown(cells[row].tolist()))


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(f'{number:.3g}' for number in value)})"
    return "NaN in places" if isinstance(value, np.ndarray) else str(value)
