"""Channel: the events of one class, kept until every system has had a tick in which to read them."""

from typing import Annotated, Any

import numpy as np

from talos.ecs.declare import event
from talos.ecs.kinds import Kind
from talos.ecs.layout import Head
from talos.ecs.markers import Shared
from talos.ecs.table import Table
from talos.ecs.views import value_at
from talos.errors import TalosError

FROM_PYTHON = -1  # in place of the sender's handle
MOST_EVENTS = 1 << 24


@event(name="talos.signal", internal=True)
class Signal:
    """An event that is only a name: `me.emit("landed")`."""

    name: Annotated[str, Shared] = ""


class Channel:
    """A table of events, and how far each reader has come."""

    def __init__(self, kind: Kind, world: memoryview) -> None:
        self.kind = kind
        self.table = Table([kind], -1, world)
        self.old = 0  # how many are from before the last `age`
        self.cursors: dict[str, int] = {}

    def append(self, value: Any, sender: int) -> None:
        """Add an event."""
        table, row = self.table, len(self.table)
        if row >= MOST_EVENTS:
            raise TalosError(f"{MOST_EVENTS:,} {self.kind.schema.name} events are waiting; call world.end_tick()")
        cells = [(field, field.check(getattr(value, field.name))) for field in self.kind.schema.fields]
        table.reserve(1)
        for field, cell in cells:
            table.columns[field].put(row, cell)
        table.handles[row] = sender
        table.head[Head.COUNT] += 1

    def unread(self, reader: str) -> range:
        """Return the rows that a reader has not had yet, and count them as read."""
        rows = range(self.cursors.get(reader, 0), len(self.table))
        if rows:
            self.cursors[reader] = rows.stop
        return rows

    def values(self, rows: range) -> list[Any]:
        """Return copies of some events."""
        return [value_at(self.kind.schema, self.table, row) for row in rows]

    def age(self) -> None:
        """Drop the events that were already there the last time."""
        table, dropped = self.table, self.old
        self.old = kept = len(table) - dropped
        if dropped:
            for cells in (table.handles, *(column.cells for column in table.columns.values())):
                cells[:kept] = cells[dropped : dropped + kept]
                if cells.dtype == np.dtype(object):
                    cells[kept : kept + dropped] = None
            table.head[Head.COUNT] = kept
            self.cursors = {reader: at - dropped for reader, at in self.cursors.items() if at > dropped}
