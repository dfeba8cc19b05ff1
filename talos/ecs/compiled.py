"""Runs a system as machine code."""

import ctypes
import weakref
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from talos.ecs.channels import Signal
from talos.ecs.commands import Commands
from talos.ecs.fields import Field, NDArray
from talos.ecs.jit.cache import Machine
from talos.ecs.jit.loader import load
from talos.ecs.jit.program import Program
from talos.ecs.layout import Head, Job, Root
from talos.ecs.memory import address_of
from talos.ecs.runner import Runner
from talos.ecs.schema import Schema, schema_of
from talos.ecs.storage import slot_of
from talos.ecs.system import Param
from talos.ecs.table import Table
from talos.ecs.threads import run_together, thread_count

_ALL_ROWS = 1 << 62
_FEWEST_ROWS_A_THREAD = 1024  # below this, waking a thread costs more than it saves
_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))


def _free_buffers(jobs: NDArray) -> None:
    for buffer in jobs[:, Job.BUFFER].tolist():
        _free(buffer)


class CompiledRunner(Runner):
    """Holds the jobs through which a compiled loop finds its tables, its arguments and its commands."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        system = self.system
        self._members = [(param, schema) for param in system.params for schema in param.schemas]
        mentioned = [schema for _, schema in self._members] + [schema_of(Signal)] * self.takes_self
        shape = [(param.sort, [mentioned.index(schema) for schema in param.schemas]) for param in system.params]
        program = Program(
            system.function, mentioned, (shape, system.parallel, bool(system.changed), bool(system.written))
        )
        self._call, machine = load(program, partial(self._compile, program))
        self._reads, self._writes = self._fields(machine.reads), self._fields(machine.writes)
        if system.parallel:
            self._refuse_races()
        self._commands = Commands(program.schemas, self.world, self.registry, self.storage) if self.takes_self else None
        self._by_cell = system.visits_by_cell
        self._kept: list[Any] = []  # whatever a job holds the address of
        self._windows: list[tuple[Any, str, NDArray]] = []
        self._reached = [
            (self.world.query(param.schemas[0].cls), field) for param, field in self._writes if param.sort == "lookup"
        ]
        self._jobs = np.zeros((thread_count() if system.parallel else 1, Job.SIZE + len(system.params)), np.int64)
        self._addresses = [address_of(job) for job in self._jobs]
        self._views = [job.data for job in self._jobs]
        self._fill_jobs()
        weakref.finalize(self, _free_buffers, self._jobs)

    @property
    def writes(self) -> list[Field]:
        """The fields that its code assigns to."""
        return [field for _, field in self._writes]

    def bind(self) -> Callable[[float], None]:
        """Return the machine code itself, if nothing has to be done around it."""
        system, run = self.system, super().bind()
        busy = self.takes_self or self.grids or self._windows or self._reached
        if busy or system.parallel or system.changed or system.written:
            return run
        return partial(self._call, self._addresses[0])

    def run(self, dt: float) -> None:
        """Run it once."""
        run = self.begin()
        for channel, reader, window in self._windows:
            rows = channel.unread(reader)
            window[1:] = rows.start, len(rows)
        if self.tracker and self.query is not None:
            flags = np.zeros(len(self.storage.slots), np.bool_)
            flags[slot_of(self.tracker.changed(self.query._matches))] = True
            self._jobs[:, Job.CHANGED] = address_of(flags)
        for job in self._views:
            job[Job.RUN] = run
        if self._by_cell:
            self._jobs[:, Job.ORDER] = self._cell_order()
        try:
            if len(self._views) > 1 and self.query is not None:
                self._run_on_threads(len(self.query), dt)
            else:
                self._call(self._addresses[0], dt)
        finally:
            self._finish()

    def _cell_order(self) -> int:
        """Return the address of the rows as a grid sorted them, or 0. Each search then finds the last one's cache."""
        tables = [table for table in self.query._matches if len(table)] if self.query is not None else []
        for grid, query in self.grids.values() if len(tables) == 1 else ():
            if [table for table in query._matches if len(table)] == tables:
                return address_of(grid.sorting.order)
        return 0

    def _run_on_threads(self, count: int, dt: float) -> None:
        # Each thread takes a stretch of the rows, and their commands are joined in order: all as on one thread.
        threads = max(1, min(len(self._views), count // _FEWEST_ROWS_A_THREAD))
        for at, job in enumerate(self._views[:threads]):
            job[Job.START], job[Job.STOP] = count * at // threads, count * (at + 1) // threads
        run_together(self._call, self._addresses[:threads], dt)

    def _finish(self) -> None:
        for query, field in self._reached:
            for table in query._matches:
                table.columns[field].touch()
        if self.tracker and self.query is not None:
            self.tracker.remember(self.query._matches)
        if self.system.written:
            since = self.storage.mark()
            for job in self._views:
                job[Job.SINCE] = since
        if self._commands:
            obey = self._commands.obey_later if self.storage.state[Root.DEFERRING] else self._commands.obey
            asked = [(job[Job.BUFFER], job[Job.USED]) for job in self._views if job[Job.USED]]
            for job in self._views:
                job[Job.USED] = 0
            for start, size in asked:
                obey(start, size)

    def _compile(self, program: Program) -> Machine:
        from talos.ecs.compiler import compile_system

        return compile_system(program, self.system)

    def _fields(self, found: Iterable[tuple[int, int]]) -> list[tuple[Param, Field]]:
        return [(self._members[member][0], self._members[member][1].fields[field]) for member, field in found]

    def _refuse_races(self) -> None:
        remedy = "so the result would depend on the threads; drop parallel=True, or"
        for param, field in self._writes:
            if param.sort != "component":
                raise self.system.error(f"it writes {field} through `{param.name}`, {remedy} emit an event instead")
        for param, field in self._reads:
            if param.sort == "lookup" and field in self.writes:
                raise self.system.error(
                    f"it writes {field} and reads other entities' through `{param.name}`, {remedy} read it with Near"
                )

    def _keep(self, values: Any) -> int:
        self._kept.append(array := np.array(values, np.int64))
        return address_of(array)

    def _columns(self, fields: Iterable[tuple[Schema, Field]]) -> int:
        pairs = [(self.registry.component(schema.cls).number, schema.fields.index(field)) for schema, field in fields]
        return self._keep([len(pairs), *(number for pair in pairs for number in pair)])

    def _fill_jobs(self) -> None:
        jobs, system = self._jobs, self.system
        if self.query is None:  # one row of a table with no columns stands for "once"
            self._kept.append(once := Table([], -1, self.storage.state))
            once.reserve(1)
            once.head[Head.COUNT] = 1
            jobs[:, Job.TABLES] = self._keep([1, self._keep([once.address])])
        else:
            jobs[:, Job.TABLES] = address_of(self.query._listing)
        jobs[:, Job.ROOT], jobs[:, Job.STOP] = self.storage.root, _ALL_ROWS
        jobs[:, Job.WRITES] = self._columns((p.schemas[0], field) for p, field in self._writes if p.sort == "component")
        jobs[:, Job.WATCHES] = self._columns((schema, field) for schema in system.written for field in schema.fields)
        jobs[:, Job.SIZE :] = [self._argument(param) for param in system.params]

    def _argument(self, param: Param) -> int:
        """Return the word from which the loop makes a parameter's value."""
        match param.sort:
            case "component" | "lookup":
                return self.registry.component(param.schemas[0].cls).number
            case "resource":
                return self.registry.resource(param.schemas[0].cls).table.address
            case "near":
                return self.add_grid(param, copied=lambda field: (param, field) in self._reads).address
            case "events":
                channel = self.registry.channel(param.schemas[0].cls)
                address = self._keep([channel.table.address, 0, 0])  # the table, the first row and how many
                self._windows.append((channel, f"{self.name}:{param.name}", self._kept[-1]))
                return address
            case _:
                return 0
