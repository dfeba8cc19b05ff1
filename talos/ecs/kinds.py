"""Kind: what one world knows of a declared class."""

import struct
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from talos.ecs.declare import component
from talos.ecs.fields import Field, VectorField
from talos.ecs.memory import address_of
from talos.ecs.schema import Schema
from talos.errors import TalosError


@component(internal=True)
class Unborn:
    """Hides an entity from queries until the loop that spawned it ends."""


class Kind:
    """A class's number in one world, and the staging area from which kernels copy its values into new rows."""

    def __init__(self, schema: Schema, number: int) -> None:
        self.schema, self.number = schema, number
        self.view: type[Any] = object  # set by whoever knows where the values live
        self.staging = np.zeros(max(1, schema.size), np.uint8)
        self.staged: dict[Field, int] = {}
        self._writers = []
        offset = 0
        for field in schema.numeric:
            self.staged[field] = address_of(self.staging) + offset
            self._writers.append((field, partial(field.cell.pack_into, self.staging.data, offset)))
            offset += field.size
        self.stage = self._fast_stager()

    def _stage_checked(self, value: Any) -> None:
        for field, write in self._writers:
            cell = field.encode(field.check(getattr(value, field.name)))
            write(*cell) if field.shape else write(cell)

    def _fast_stager(self) -> Callable[[Any], None]:
        """Return a function that stages a value, and that raises TalosError if a field does not fit."""
        fields, checked = self.schema.numeric, self._stage_checked
        if not fields or any(field.bounds or not (field.plain or isinstance(field, VectorField)) for field in fields):
            return checked
        layout = struct.Struct("=" + "".join(field.cell.format[1:] for field in fields))
        write, read = partial(layout.pack_into, self.staging.data, 0), attrgetter(*(field.name for field in fields))
        alone, vectors = len(fields) == 1, sum(bool(field.shape) for field in fields)
        if 0 < vectors < len(fields):
            return checked

        def stage(value: Any) -> None:
            try:
                if alone:
                    write(*read(value)) if vectors else write(read(value))
                else:
                    write(*sum(map(tuple, read(value)), ())) if vectors else write(*read(value))
            except (struct.error, TypeError, OverflowError):
                checked(value)

        return stage

    def unpack(self, data: bytes) -> Any:
        """Return the value that some staged bytes hold; its object fields take their defaults."""
        values, offset = {}, 0
        for field in self.schema.numeric:
            cell = np.frombuffer(data, np.dtype((field.dtype, field.shape)), 1, offset)[0]
            values[field.name] = field.decode(cell)
            offset += field.size
        return detached(self.schema, values | {field.name: field.default() for field in self.schema.objects})


def detached(schema: Schema, values: dict[str, Any]) -> Any:
    """Return an instance that holds `values` as they are. They come from a world, so its constructor has no say."""
    value = object.__new__(schema.cls)
    for name, item in values.items():
        object.__setattr__(value, name, item)
    return value


def name_clash(first: Schema, second: Schema) -> TalosError:
    """Return the error for two classes that go by one name."""
    one, other = (f"{schema.cls.__module__.rpartition('.')[2]}.{schema.cls.__qualname__}" for schema in (first, second))
    return TalosError(
        f'{one} and {other} are both called "{first.name}" in this world; '
        f'rename one, or declare it with @talos.{second.role}(name="...")'
    )
