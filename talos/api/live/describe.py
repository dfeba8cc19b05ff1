"""Turns a few rows of a published state into the entities of the wire, a column at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from msgspec import UNSET

from talos.api.live.extras import EXTRAS
from talos.api.live.frozen import ABSENT, Frozen, Rows
from talos.core.hierarchy import Parent, WorldTransform
from talos.core.identity import Tags
from talos.core.transform import Static, Transform, Velocity
from talos.ecs import value_of
from talos.ecs.fields import Field
from talos.game.objects import Objects
from talos.game.overrides import Authored, Overrides
from talos.physics.components import Controller, RigidBody
from talos.wire import ComponentView, EntitySnapshot, VelocityView
from talos.wire.entities import Props

if TYPE_CHECKING:
    from talos.api.live.published import Published

Column = Sequence[Any]


@lru_cache(maxsize=16_384)
def authored(json: str) -> tuple[ComponentView, ...]:
    """Read what `Authored` holds, once for all the copies of a prefab."""
    return msgspec.json.decode(json, type=tuple[ComponentView, ...])


def is_shown(frozen: Frozen) -> bool:
    """Return whether a component is listed in the `components` of an entity that code spawned."""
    return not frozen.schema.internal and frozen.schema.cls not in (Transform, Velocity)


def is_own(frozen: Frozen) -> bool:
    """Return whether the game declared a component, and not the engine."""
    return not frozen.schema.internal and not frozen.schema.cls.__module__.startswith("talos.")


def published_fields(frozen: Frozen, runtime: bool) -> list[Field]:
    """Return the fields that have been copied, with those that no scene can write only if `runtime`."""
    return [each for each in frozen.schema.fields if each.name in frozen.columns and (runtime or not each.runtime)]


def field_json(state: Published, field: Field, cells: Any) -> Column:
    """Return cells of one field as JSON values. None is a value to leave out."""
    scrub = state.scrubber
    if field.kind == "handle":  # no handle crosses the wire
        return state.roster.ids_of(cells)
    if field.kind in ("enum", "shared"):
        shown = {cell.item(): scrub.value(field.to_json(field.decode(cell))) for cell in np.unique(cells)}
        return [shown[cell] for cell in cells.tolist()]
    if cells.dtype == np.float32:
        return scrub.rows(cells)
    return list(cells.tolist() if field.numeric else map(scrub.unchanging, cells))


class Describer:
    """Each field of `EntitySnapshot` is a method of the same name, or a row of `EXTRAS`."""

    def __init__(self, state: Published, rows: Rows) -> None:
        self._state = state
        self._rows = rows
        self._handles = state.roster.handles[rows]
        self._scrub = state.scrubber

    def describe(self, fields: frozenset[str]) -> list[EntitySnapshot]:
        names = EntitySnapshot.__struct_fields__[1:]
        columns = [self.column(name) if name in fields else repeat(UNSET) for name in names]
        return list(map(EntitySnapshot, self._ids, *columns))

    def column(self, name: str) -> Column:
        """Return one field's value, or UNSET, for every row."""
        if name not in EXTRAS:
            column: Column = getattr(self, name)()
            return column
        views, holders = self._unset(), self._has(EXTRAS[name].component).nonzero()[0]
        if len(holders):
            for index, view in zip(holders, EXTRAS[name].views(self._state, self._handles[holders]), strict=True):
                views[index] = UNSET if view is None else view
        return views

    def name(self) -> Column:
        return self._state.roster.names(self._rows, self._ids)

    def tags(self) -> Column:
        return list(map(value_of, self._gather(Tags, "names").tolist()))

    def position(self) -> Column:
        return self._pose("position")

    def rotation(self) -> Column:
        return self._pose("rotation")

    def scale(self) -> Column:
        return self._pose("scale")

    def parent(self) -> Column:
        if not np.count_nonzero(self._has(Parent)):
            return self._unset()
        return [id or UNSET for id in self._state.roster.ids_of(self._gather(Parent, "handle"))]

    def static(self) -> Column:
        return list(self._has(Static).tolist())

    def velocity(self) -> Column:
        column, bodies = self._unset(), (self._has(RigidBody) | self._has(Controller)).nonzero()[0]
        if len(bodies):
            linear, angular = (self._scrub.rows(self._gather(Velocity, way)[bodies]) for way in ("linear", "angular"))
            for index, view in zip(bodies.tolist(), map(VelocityView, linear, angular), strict=True):
                column[index] = view
        return column

    def components(self) -> Column:
        column = [authored(value_of(json)) for json in self._gather(Authored, "json").tolist()]
        # An entity that code spawned was never authored, so it shows what it has.
        from_code = (~self._has(Authored)).nonzero()[0]
        for frozen in self._state.components.values() if len(from_code) else ():
            if is_shown(frozen):
                for index, props in self._props(frozen, from_code, runtime=False):
                    column[index] += (ComponentView(frozen.schema.name, props),)
        for index, props in self._props(self._state.components[Objects], from_code, runtime=True):
            column[index] += tuple(ComponentView(*item) for item in props.get("bag", {}).items())
        for index in from_code.tolist() if self._state.scripts else ():
            column[index] += tuple(ComponentView("script", {"module": each.module}) for each in self._scripts[index])
        return column

    def overrides(self) -> Column:
        column = self._unset()
        for index, props in self._props(self._state.components[Overrides], np.arange(len(column)), runtime=True):
            column[index] = props.get("written") or UNSET
        return column

    def script(self) -> Column:
        return [scripts[0] if scripts else UNSET for scripts in self._scripts]

    def scripts(self) -> Column:
        return [scripts if len(scripts) > 1 else UNSET for scripts in self._scripts]

    def live(self) -> Column:
        column: list[dict[str, Props]] = [{} for _ in self._rows]
        for frozen in self._state.components.values():
            if is_own(frozen):
                for index, props in self._props(frozen, np.arange(len(column)), runtime=True):
                    column[index][frozen.schema.name] = props
        for index, props in self._props(self._state.components[Objects], np.arange(len(column)), runtime=True):
            column[index] = props.get("bag", {}) | column[index]
        return [components or UNSET for components in column]

    def frame(self) -> Column:
        return [self._state.stamp.frame] * len(self._rows)

    @cached_property
    def _ids(self) -> list[str]:
        return self._state.roster.ids(self._rows)

    @cached_property
    def _scripts(self) -> Column:
        scripts = self._state.scripts
        column: Column = self._scrub.unchanging([scripts.get(handle, ()) for handle in self._handles.tolist()])
        return column

    def _unset(self) -> list[Any]:
        return [UNSET] * len(self._rows)

    def _has(self, cls: type) -> Any:
        return self._places(cls) > ABSENT if cls in self._state.components else np.zeros(len(self._rows), bool)

    def _places(self, cls: type) -> Rows:
        members, handles = self._state.components[cls].members, self._handles
        return members.rows_of_one(handles.item()) if len(handles) == 1 else members.rows_of(handles)

    def _pose(self, field: str) -> Column:
        if np.count_nonzero(self._has(WorldTransform)):
            return self._scrub.rows(self._state.pose(field, self._handles))
        return self._scrub.rows(self._gather(Transform, field))

    def _gather(self, cls: type, field: str) -> Any:
        return self._state.components[cls].gather(field, self._places(cls))

    def _props(self, frozen: Frozen, among: Rows, runtime: bool) -> Iterator[tuple[int, Props]]:
        """Yield each index in `among` whose entity has the component, with its fields as JSON."""
        if not len(among) or not len(frozen.members.handles):
            return
        rows = self._places(frozen.schema.cls)[among]
        indices, rows = among[rows != ABSENT].tolist(), rows[rows != ABSENT]
        if not indices:
            return
        fields = published_fields(frozen, runtime)
        keys = [field.json_name for field in fields]
        columns = [field_json(self._state, field, frozen.columns[field.name][rows]) for field in fields]
        for index, *values in zip(indices, *columns, strict=True):
            yield index, {key: value for key, value in zip(keys, values, strict=True) if value is not None}
