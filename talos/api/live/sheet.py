"""Writes many entities as JSON straight from their columns. It says what `Describer` says, in a tenth of the time."""

from __future__ import annotations

import operator
import threading
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import numpy as np
from msgspec import UNSET

from talos.api.live import texts
from talos.api.live.describe import Describer, authored, field_json, is_own, is_shown, published_fields
from talos.api.live.extras import EXTRAS
from talos.api.live.frozen import ABSENT, Frozen, Members, Rows
from talos.api.live.labels import Labels
from talos.api.live.texts import Mask, Part, Texts, enclosed, join
from talos.core.hierarchy import Parent, WorldTransform
from talos.core.identity import Tags
from talos.core.transform import Static, Transform, Velocity
from talos.ecs import value_of
from talos.ecs.fields import Field
from talos.game.objects import Objects
from talos.game.overrides import Authored, Overrides
from talos.physics.components import Controller, RigidBody
from talos.wire import EntitySnapshot

if TYPE_CHECKING:
    from talos.api.live.published import Published

T = TypeVar("T")
Kept = dict[object, tuple[tuple[object, ...], Any]]

BATCH = 100
"""How many entities Python describes before it looks whether a tick is due."""
_SELECTIONS = 4


class Encoder:
    """Keeps, from one state to the next, the text of what has not changed. One thread at a time, under `lock`."""

    def __init__(self, give_way: Callable[[], None]) -> None:
        texts.prepare()
        self.lock = threading.Lock()
        self.give_way = give_way
        self._labels: Labels | None = None
        self._selections: dict[bytes, Kept] = {}

    def encode(self, state: Published, rows: Rows, fields: frozenset[str]) -> bytes:
        """Return the JSON array of the entities at `rows`."""
        if self._labels is None or state.roster is not self._labels.roster:
            self._labels, self._selections = Labels(state.roster, self._labels, self.give_way), {}
        key = rows.tobytes()
        kept = self._selections[key] = self._selections.pop(key, {})
        if len(self._selections) > _SELECTIONS:
            del self._selections[next(iter(self._selections))]
        sheet, parts = _Sheet(state, rows, self._labels, kept), list[Part]()
        for name in EntitySnapshot.__struct_fields__:
            if name == "id" or name in fields:
                self.give_way()
                parts += sheet.field(name)
        self.give_way()
        return texts.array(join([*parts, b"},"], len(rows)))


class _Sheet:
    """Some rows of one state. Each field is a list of parts, which start with its comma and its key."""

    def __init__(self, state: Published, rows: Rows, labels: Labels, kept: Kept) -> None:
        self._state, self._rows, self._labels, self._kept = state, rows, labels, kept
        self._handles = state.roster.handles[rows]
        self._count = len(rows)
        self._give_way = state.encoder.give_way

    def field(self, name: str) -> list[Part]:
        key, components = _key(name), self._state.components
        match name:
            case "id":
                return [b'{"id":', self._labels.ids.take(self._rows)]
            case "name":
                return [key, self._labels.names.take(self._rows)]
            case "tags":
                return [key, self._keep(name, [components[Tags]], lambda: self._shared(Tags, "names", lambda x: x))]
            case "position" | "rotation" | "scale":
                inputs = [components[cls].columns[name] for cls in (Transform, WorldTransform)]
                return [key + b"[", self._keep(name, inputs, partial(self._pose, name)), b"]"]
            case "parent":
                return self._keep(name, [components[Parent]], lambda: enclosed(key, self._parents()))
            case "static":
                return [key, self._keep(name, [components[Static]], self._static)]
            case "velocity":
                return self._velocity()
            case "components":
                return self._components()
            case "live":
                return self._live()
            case "frame":
                return [b"%s%d" % (key, self._state.stamp.frame)]
            case "script" | "scripts":
                return self._described(name, self._scripted)
            case _:
                return self._described(name, self._has(Overrides if name == "overrides" else EXTRAS[name].component))

    def _keep(self, what: object, inputs: Iterable[object], make: Callable[[], T]) -> T:
        """Return what was made last time if `inputs`, which never change, are the very same objects."""
        inputs, kept = tuple(inputs), self._kept.get(what)
        if kept is None or not all(map(operator.is_, inputs, kept[0])):
            kept = self._kept[what] = inputs, make()
        made: T = kept[1]
        return made

    def _places(self, cls: type) -> Rows:
        """Return each entity's row in a component's columns, or ABSENT."""
        if (frozen := self._state.components.get(cls)) is None:
            return np.full(self._count, ABSENT)
        return self._keep(cls, [frozen.members], partial(frozen.members.rows_of, self._handles))

    def _has(self, cls: type) -> Mask:
        return self._places(cls) > ABSENT

    def _gather(self, cls: type, field: str) -> Any:
        return self._state.components[cls].gather(field, self._places(cls))

    @cached_property
    def _scripted(self) -> Mask:
        return Members(np.fromiter(self._state.scripts, np.int64)).hold(self._handles)

    def _shared(self, cls: type, field: str, show: Callable[[Any], object]) -> Texts:
        symbols, which = np.unique(self._gather(cls, field), return_inverse=True)
        return Texts.of([show(value_of(symbol)) for symbol in symbols.tolist()]).take(which)

    def _pose(self, name: str) -> Texts:
        cells, children = self._gather(Transform, name), self._has(WorldTransform)
        if children.any():
            cells[children] = self._gather(WorldTransform, name)[children]
        return texts.floats(cells, self._state.scrubber)

    def _parents(self) -> Texts:
        children = np.flatnonzero(self._has(Parent))
        ids = self._state.roster.ids_of(self._gather(Parent, "handle")[children])
        return _present(ids).spread(children, self._count)

    def _static(self) -> Texts:
        return Texts.where(self._has(Static), b"true", b"false")

    def _velocity(self) -> list[Part]:
        bodies = np.flatnonzero(self._has(RigidBody) | self._has(Controller))
        frozen, places = self._state.components[Velocity], self._places(Velocity)[bodies]
        linear, angular = (frozen.gather(way, places) for way in ("linear", "angular"))
        return [texts.velocities(linear, angular, self._state.scrubber).spread(bodies, self._count)]

    def _components(self) -> list[Part]:
        written = self._keep("authored", [self._state.components[Authored]], self._authored)
        from_code = ~self._has(Authored)
        if not from_code.any():
            return [_key("components"), written]
        odd = from_code & (self._has(Objects) | self._scripted)
        plain, listed = from_code & ~odd, list[Part]()
        for frozen in filter(is_shown, self._state.components.values()):
            opening = b',{"type":%s,"props":' % msgspec.json.encode(frozen.schema.name)
            listed += enclosed(opening, self._props(frozen, plain, runtime=False), b"}")
        return [
            *enclosed(_key("components"), written._replace(sizes=np.where(from_code, 0, written.sizes))),
            Texts.where(plain, _key("components") + b"["),
            join(listed, self._count).trimmed(),
            Texts.where(plain, b"]"),
            *self._described("components", odd),
        ]

    def _authored(self) -> Texts:
        return self._shared(Authored, "json", authored)

    def _live(self) -> list[Part]:
        odd, listed = self._has(Objects), list[Part]()
        for frozen in filter(is_own, self._state.components.values()):
            listed += enclosed(_key(frozen.schema.name), self._props(frozen, ~odd, runtime=True))
        plain = enclosed(b',"live":{', join(listed, self._count).trimmed(), b"}") if listed else []
        return [*plain, *self._described("live", odd)]

    def _props(self, frozen: Frozen, among: Mask, runtime: bool) -> Texts:
        """Return a component as a JSON object, for those `among` that have it."""
        places = self._places(frozen.schema.cls)
        holders = np.flatnonzero(among & (places > ABSENT))
        rows, listed = places[holders], list[Part]()
        for field in published_fields(frozen, runtime) if len(holders) else ():
            column, what = frozen.columns[field.name], (field, runtime)
            make = partial(self._cells, field, column, rows)
            # The holders can change while the column stays, as when one of them is given a behaviour.
            listed += self._keep(what, [column, self._same(what, holders)], make)
        inner = join(listed, len(holders)).trimmed()
        return join([b"{", inner, b"}"], len(holders)).spread(holders, self._count)

    def _same(self, what: object, rows: Rows) -> Rows:
        """Return `rows`, or last time's array if that is equal."""
        kept = self._kept.get((what, "rows"))
        if kept is None or not np.array_equal(kept[1], rows):
            kept = self._kept[what, "rows"] = (), rows
        same: Rows = kept[1]
        return same

    def _cells(self, field: Field, column: Any, rows: Rows) -> list[Part]:
        self._give_way()
        cells, key = column.take(rows, axis=0), _key(field.json_name)
        if cells.dtype == np.float32:
            numbers = texts.floats(cells, self._state.scrubber)
            return [key + b"[", numbers, b"]"] if field.shape else [key, numbers]
        if not field.numeric:
            return enclosed(key, self._in_batches(cells, partial(field_json, self._state, field)))
        distinct, which = np.unique(cells, return_inverse=True)
        return enclosed(key, _present(field_json(self._state, field, distinct)).take(which))

    def _described(self, name: str, holders: Mask) -> list[Part]:
        """Leave to `Describer` a field that is made of Python objects."""
        if not holders.any():
            return []
        shown = self._in_batches(self._rows[holders], lambda rows: Describer(self._state, rows).column(name))
        return enclosed(_key(name), shown.spread(np.flatnonzero(holders), self._count))

    def _in_batches(self, items: Any, show: Callable[[Any], Iterable[object]]) -> Texts:
        batches = []
        for start in range(0, len(items), BATCH):
            self._give_way()
            batches.append(_present(show(items[start : start + BATCH])))
        return texts.stack(batches)


def _key(name: str) -> bytes:
    return b",%s:" % msgspec.json.encode(name)


def _present(values: Iterable[object]) -> Texts:
    """Encode each value, leaving a row empty for None or UNSET."""
    values = list(values)
    given = [row for row, value in enumerate(values) if value is not None and value is not UNSET]
    return Texts.of([values[row] for row in given]).spread(np.array(given, np.intp), len(values))
