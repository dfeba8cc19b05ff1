"""Kind: what one world knows of a declared class."""

import sys
from functools import partial
from typing import Any

import numpy as np

from talos.ecs import shortcuts
from talos.ecs.declare import component
from talos.ecs.fields import Field, SharedField
from talos.ecs.memory import Slab, address_of
from talos.ecs.schema import Schema
from talos.ecs.shortcuts import Access, Class, Way
from talos.errors import TalosError

_WAYS = {
    "float": Way.FLOAT, "int": Way.INT, "handle": Way.INT, "bool": Way.BOOL, "vec2": Way.VECTOR, "vec3": Way.VECTOR,
    "quat": Way.VECTOR, "shared": Way.CODED, "object": Way.OBJECT,
}  # fmt: skip


@component(name="talos.unborn", internal=True)
class Unborn:
    """Hides an entity from queries until the loop that spawned it ends."""


class Kind:
    """A class's number in one world, and the staging area from which kernels copy its values into new rows."""

    def __init__(self, schema: Schema, number: int, root: int) -> None:
        self.schema, self.number = schema, number
        self.view: type[Any] = object  # set by whoever knows where the values live
        self.staging = np.zeros(max(1, schema.size), np.uint8)
        self.slabs = {field: Slab() for field in schema.fields}
        self.kept: list[object] = []  # whatever the words below point to
        self._offsets = dict(
            zip(schema.numeric, np.cumsum([0, *(f.size for f in schema.numeric)]).tolist(), strict=False)
        )
        self.staged = {field: address_of(self.staging) + offset for field, offset in self._offsets.items()}
        # The fields that machine code can stage come first, so that it can take them in one run.
        fields = sorted(schema.fields, key=lambda field: self._write_way(field) == Way.SLOW)
        blocks = np.zeros((len(fields), Access.SIZE), np.int64)
        self.access = dict(zip(fields, blocks, strict=True))
        for field in fields:
            self._describe(field, root)
        quick = sum(self._write_way(field) != Way.SLOW for field in fields)
        self._slow = [field for field in fields[quick:] if field.numeric]
        self._stage_quickly = partial(shortcuts.stage.prepare(), address_of(blocks), quick)
        self.block = np.zeros(Class.SIZE, np.int64)
        self.block[[Class.COMPONENT, Class.ACCESS, Class.STAGEABLE]] = number, address_of(blocks), quick
        self.block[Class.PLAIN] = quick == len(fields)

    def stage(self, value: Any) -> None:
        """Put a value's numbers in the staging area; raises TalosError if a field does not fit."""
        for field in self._slow if self._stage_quickly(value) else self.schema.numeric:
            cell = field.encode(field.check(getattr(value, field.name)))
            field.cell.pack_into(self.staging.data, self._offsets[field], *(cell if field.shape else (cell,)))

    def unpack(self, data: bytes) -> Any:
        """Return the value that some staged bytes hold; its object fields take their defaults."""
        values = {field.name: field.default() for field in self.schema.objects}
        for field, offset in self._offsets.items():
            values[field.name] = field.decode(np.frombuffer(data, np.dtype((field.dtype, field.shape)), 1, offset)[0])
        return detached(self.schema, values)

    def pointer_to(self, item: object) -> int:
        """Return an object's address, which stays good for as long as this kind lives."""
        self.kept.append(item)
        return id(item)

    @staticmethod
    def _write_way(field: Field) -> int:
        way = _WAYS.get(field.kind, Way.SLOW)
        return Way.SLOW if field.bounds or way in (Way.CODED, Way.OBJECT) else way

    def _describe(self, field: Field, root: int) -> None:
        access = self.access[field]
        access[[Access.ROOT, Access.COMPONENT, Access.FIELD]] = root, self.number, self.schema.fields.index(field)
        access[[Access.READ, Access.WRITE]] = _WAYS.get(field.kind, Way.SLOW), self._write_way(field)
        access[[Access.BYTES, Access.STAGED]] = field.size, self.staged.get(field, 0)
        make = field.value_of if isinstance(field, SharedField) else partial(tuple.__new__, field.base)
        objects = {Access.NAME: sys.intern(field.name), Access.MAKE: make, Access.TRUE: True, Access.FALSE: False}
        access[list(objects)] = [self.pointer_to(item) for item in objects.values()]


def detached(schema: Schema, values: dict[str, Any]) -> Any:
    """Return an instance that holds `values` as they are. They come from a world, so its constructor has no say."""
    value = object.__new__(schema.cls)
    for name, item in values.items():
        object.__setattr__(value, name, item)
    return value


def name_clash(first: Schema, second: Schema) -> TalosError:
    """Return the error for two classes that go by one name."""
    remedy = f'declare it with @talos.{second.role}(name="...")'
    for own, other in ((first, second), (second, first)):
        if own.cls.__module__.startswith("talos."):
            return TalosError(
                f'Talos has its own {own.role} "{own.name}"; rename your {other.cls.__name__}, or {remedy}'
            )
    one, two = (f"{schema.cls.__module__.rpartition('.')[2]}.{schema.cls.__qualname__}" for schema in (first, second))
    return TalosError(f'{one} and {two} are both called "{first.name}" in this world; rename one, or {remedy}')
