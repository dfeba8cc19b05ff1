"""The loop that calls a system for each row of each matching table."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils

from talos.ecs.compiler import lookups
from talos.ecs.compiler.emitter import I8, I64, Action, Emitter, procedure
from talos.ecs.compiler.me import Self
from talos.ecs.compiler.objects import Callee
from talos.ecs.compiler.records import Row
from talos.ecs.compiler.unit import Unit
from talos.ecs.layout import SLOT_MASK, WORD, Col, Head, Job, Link, Root
from talos.ecs.memory import words
from talos.ecs.system import Param, System

_AHEAD = 8  # rows; enough for a cell to arrive from memory before it is wanted
_FROZEN = {
    "near": "a neighbour is a copy; change the entity through a Lookup, with the handle that came with it",
    "events": "an event cannot be changed; emit another",
}


def _column(table: int, listed: int, index: int) -> Any:
    """Return the `Col` that an entry of a job's list of columns names."""
    component, field = words(listed)[1 + 2 * index], words(listed)[2 + 2 * index]
    first = words(words(table)[Head.LINKS])[component * Link.SIZE + Link.COLUMNS]
    return words(first + field * Col.SIZE * WORD)


def _was_written(job: Any, table: int) -> bool:
    written = words(table)[Head.SHAPED] >= job[Job.SINCE]
    for index in range(words(job[Job.WATCHES])[0]):
        written |= _column(table, job[Job.WATCHES], index)[Col.WRITTEN] >= job[Job.SINCE]
    return written  # type: ignore[no-any-return]


def _over_tables(visit: Any, watching: bool) -> Callable[[int, float], None]:
    def loop(address: int, dt: float) -> None:
        job, passed = words(address), 0
        listing = words(job[Job.TABLES])
        for at in range(listing[0]):
            table = words(listing[1])[at]
            count, start, stop = words(table)[Head.COUNT], job[Job.START] - passed, job[Job.STOP] - passed
            passed += count
            start, stop = start if start > 0 else 0, stop if stop < count else count  # noqa: FURB136 - compiles faster
            if start >= stop or (watching and not _was_written(job, table)):
                continue
            for index in range(words(job[Job.WRITES])[0]):
                _column(table, job[Job.WRITES], index)[Col.WRITTEN] = words(job[Job.ROOT])[Root.CLOCK]
            visit(address, table, start, stop, dt)

    return loop


def _types(unit: Unit, system: System) -> list[Any]:
    kinds: list[Any] = []
    member = 0
    for param in system.params:
        rows = [Row(unit, schema, member + at, _FROZEN.get(param.sort, "")) for at, schema in enumerate(param.schemas)]
        member += len(rows)
        match param.sort:
            case "component" | "resource":
                kinds.append(rows[0])
            case "lookup":
                kinds.append(lookups.Lookup(unit, rows[0], param.name))
            case "near":
                kinds.append(lookups.Near(unit, rows))
            case "events":
                kinds.append(lookups.Events(rows[0]))
            case "self":
                kinds.append(Self(unit))
            case "dt":
                kinds.append(types.float64)
    return kinds


def _argument(out: Emitter, param: Param, kind: Any, word: Any, job: Any, table: Any) -> Callable[[Any, Any], Any]:
    """Emit what a parameter needs once for each table. Return what emits its value from a row and a handle."""
    builder = out.builder
    match param.sort:
        case "component":
            link = builder.add(builder.mul(word, I64(Link.SIZE)), I64(Link.COLUMNS))
            starts = kind.first(out, out.word(out.word(table, Head.LINKS), link))
            return lambda row, _: kind.at(out, starts, row)
        case "self":
            return lambda _, handle: out.pack(kind, [handle, job, out.variable(I64(0))])
        case "resource":
            members = kind.first(out, builder.add(word, I64(Head.SIZE * WORD)))
        case "lookup":
            members = [out.word(job, Job.ROOT), word]
        case "events":
            members = [out.word(word, at) for at in range(len(kind.members))]
        case _:
            members = [word]
    value = word if param.sort == "dt" else out.pack(kind, members)
    return lambda *_: value


def _ordered(out: Emitter, job: Any, index: Any) -> Any:
    """Return the row that is visited at some index."""
    order, row = out.word(job, Job.ORDER), out.variable(index)
    with out.builder.if_then(out.builder.icmp_unsigned("!=", order, I64(0))):
        out.builder.store(out.word(order, index), row)
    return out.builder.load(row)


def system_loop(unit: Unit, system: System) -> Callee:
    """Return the function that runs a system, from a job's address and dt."""
    kinds = _types(unit, system)
    body: Action = unit.helper(system.function).resolve(*kinds)

    def visit(out: Emitter, job: Any, table: Any, start: Any, stop: Any, dt: Any) -> None:
        builder = out.builder
        given = [dt if param.sort == "dt" else out.word(job, Job.SIZE + at) for at, param in enumerate(system.params)]
        makers = [_argument(out, *parts, job, table) for parts in zip(system.params, kinds, given, strict=True)]
        handles, flags = out.word(table, Head.HANDLES), out.pointer(out.word(job, Job.CHANGED))
        with cgutils.for_range(builder, stop, start=start) as rows:
            row = rows.index
            if system.visits_by_cell:
                ahead = builder.add(row, I64(_AHEAD))
                ahead = _ordered(out, job, builder.select(builder.icmp_signed("<", ahead, stop), ahead, row))
                for param, kind, make in zip(system.params, kinds, makers, strict=True):
                    if param.sort == "component":
                        kind.prefetch(out, make(ahead, None))
                row = _ordered(out, job, row)
            handle, wanted = out.word(handles, row), cgutils.true_bit
            if system.changed:
                flag = builder.load(builder.gep(flags, [builder.and_(handle, I64(SLOT_MASK))]))
                wanted = builder.icmp_unsigned("!=", flag, I8(0))
            with builder.if_then(wanted):
                body.emit(out, *(make(row, handle) for make in makers))

    return unit.helper(_over_tables(Callee("visit", lambda *_: procedure(visit)), bool(system.written)))
