"""`Lookup`, `Near` and `Events` in compiled code: the ways to other entities' data."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from numba import types
from numba.core import cgutils

from talos.ecs import grid, params
from talos.ecs.compiler.emitter import BYTES, F32, F64, I64, Action, Emitter
from talos.ecs.compiler.objects import Callee, Iterable, Iterator, Object, describe, is_number, is_whole, refusal
from talos.ecs.compiler.records import Row
from talos.ecs.compiler.spans import checked_index
from talos.ecs.layout import SLOT_MASK, WORD, Head, Link
from talos.ecs.structural import link_of, place_of, table_at
from talos.errors import DeadEntityError, MissingComponentError, suggest

if TYPE_CHECKING:
    from talos.ecs.compiler.unit import Unit

_WORD = types.int64
_SPHERE, _BOX, _CURSOR = types.UniTuple(types.float64, 4), types.UniTuple(_WORD, 6), types.UniTuple(_WORD, 4)
_PROGRESS = types.Tuple(
    [_WORD, _WORD, _CURSOR]
)  # how many of those collected were given, how many there are, where next
_FOUND = types.CPointer(_WORD)


def _find(root: int, component: int, handle: int) -> tuple[int, int]:
    """Return the address of an entity's columns and its row. The address is -1 if it is dead, 0 if it lacks them."""
    place = place_of(root, handle)
    return (-1, 0) if place < 0 else (link_of(table_at(root, place), component, Link.COLUMNS), place & SLOT_MASK)


class Lookup(Object):
    """The world's address and a component's number."""

    def __init__(self, unit: "Unit", row: Row, name: str) -> None:
        super().__init__(f"Lookup[{row.label}]", [_WORD, _WORD])
        self._find, self._row, self._parameter = unit.helper(_find), row, name

    def operate(self, op: Any, *operands: Any) -> Action | None:
        if op not in (operator.getitem, operator.contains) or operands[0] is not self:
            return None
        kind = operands[1]
        if not is_whole(kind):
            raise refusal(f"a {self.label} takes a handle, not {describe(kind)}; declare the field as talos.Handle")

        def find(out: Emitter, lookup: Any, handle: Any) -> list[Any]:
            words = [*out.unpack(lookup), out.cast(handle, kind, _WORD)]
            return out.unpack(self._find.call(out, types.UniTuple(_WORD, 2), *((_WORD, word) for word in words)))

        def get(out: Emitter, lookup: Any, handle: Any) -> Any:
            (columns, row), remedy = find(out, lookup, handle), f"test `handle in {self._parameter}` first"
            dead, lacking = (out.builder.icmp_signed(test, columns, I64(0)) for test in ("<", "=="))
            out.raise_if(dead, DeadEntityError, f"that entity was despawned, or never existed; {remedy}")
            out.raise_if(lacking, MissingComponentError, f"that entity has no {self._row.label}; {remedy}")
            return self._row.at(out, self._row.first(out, columns), row)

        if op is operator.getitem:
            return Action(self._row, get)
        return Action(types.boolean, lambda out, *values: out.builder.icmp_signed(">", find(out, *values)[0], I64(0)))


class Events(Iterable):
    """The address of a channel's table, the first row to read, and how many."""

    def __init__(self, row: Row) -> None:
        super().__init__(f"Events[{row.label}]", [_WORD] * 3)
        self.item = row

    def operate(self, op: Any, *operands: Any) -> Action | None:
        if op is len:
            return Action(_WORD, lambda out, events: out.unpack(events)[2])
        if op in (bool, operator.not_):
            test = ">" if op is bool else "=="
            return Action(
                types.boolean, lambda out, events: out.builder.icmp_signed(test, out.unpack(events)[2], I64(0))
            )
        if op is not operator.getitem or operands[0] is not self or not is_whole(operands[1]):
            return None

        def get(out: Emitter, events: Any, index: Any) -> Any:
            table, first, count = out.unpack(events)
            row = out.builder.add(first, checked_index(out, index, operands[1], count))
            return self.item.at(out, self.item.first(out, out.builder.add(table, I64(Head.SIZE * WORD))), row)

        return Action(self.item, get)


class Near(Object):
    """The address of a grid."""

    def __init__(self, unit: "Unit", rows: list[Row]) -> None:
        super().__init__("Near", [_WORD])
        self._unit, self._search = unit, _Search(unit, rows)
        self._point = unit.cell(rows[0].schema.field("position")).type

    def attribute(self, name: str) -> Action:
        if name == "within":
            return Callee(name, self._within).bound_to(self)
        if name == "nearest":
            return self._unit.helper(params.Near.nearest).bound_to(self)
        raise refusal(f'a Near has no "{name}"{suggest(name, ["within", "nearest"])}')

    def _within(self, _: Any, point: Any, radius: Any) -> Action:
        if not (self._point.fits(point) and is_number(radius)):
            raise refusal(
                f"within() takes a {self._point.label} and a radius, not {describe(point)} and {describe(radius)}"
            )

        def emit(out: Emitter, near: Any, centre: Any, reach: Any) -> Any:
            axes = [out.builder.fpext(axis, F64) for axis in (*self._point.axes(out, centre, point), F32(0))[:3]]
            sphere, address = [*axes, out.cast(reach, radius, types.float64)], out.unpack(near)[0]
            box = self._unit.helper(grid.cover).call(out, _BOX, (_WORD, address), *((types.float64, x) for x in sphere))
            cursor = self._unit.helper(grid.begin).call(out, _CURSOR, (_BOX, box))
            progress = out.builder.bitcast(out.variable(out.pack(_PROGRESS, [I64(0), I64(0), cursor])), BYTES)
            found = cgutils.alloca_once(out.builder, I64, grid.FOUND)
            return out.pack(self._search, [address, out.pack(_SPHERE, sphere), box, progress, found])

        return Action(self._search, emit)


class _Search(Iterator):
    def __init__(self, unit: "Unit", rows: list[Row]) -> None:
        super().__init__("neighbours", [_WORD, _SPHERE, _BOX, types.voidptr, _FOUND], types.Tuple([_WORD, *rows]))
        self._collect, self._rows = unit.helper(grid.collect), rows

    def step(self, out: Emitter, value: Any, give: Callable[[Any], None]) -> Any:
        builder, (address, sphere, box, progress, found) = out.builder, out.unpack(value)
        progress = builder.bitcast(progress, out.context.get_value_type(_PROGRESS).as_pointer())
        given, count, cursor = out.unpack(builder.load(progress))
        with builder.if_then(builder.icmp_signed(">=", given, count)):
            arguments = zip((_WORD, _SPHERE, _BOX, _CURSOR, _FOUND), (address, sphere, box, cursor, found), strict=True)
            collected = self._collect.call(out, types.Tuple([_WORD, _CURSOR]), *arguments)
            builder.store(out.pack(_PROGRESS, [I64(0), *out.unpack(collected)]), progress)
        given, count, cursor = out.unpack(builder.load(progress))
        more = builder.icmp_signed("<", given, count)
        with builder.if_then(more):
            builder.store(builder.insert_value(builder.load(progress), builder.add(given, I64(1)), 0), progress)
            at = builder.load(builder.gep(found, [given]))
            items, word = [out.word(out.word(address, grid.Cells.HANDLES), at)], grid.Cells.SIZE
            for row in self._rows:
                starts = [out.pointer(out.word(address, word + offset)) for offset in range(len(row.members))]
                items.append(row.at(out, starts, at))
                word += len(starts)
            give(out.pack(self.yield_type, items))
        return more
