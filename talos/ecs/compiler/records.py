"""Components, resources and events in compiled code: a Row of a table, or a Value that the code made."""

import inspect
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from talos.ecs.compiler.cells import Cell
from talos.ecs.compiler.emitter import I32, I64, Action, Emitter, procedure
from talos.ecs.compiler.objects import Callee, Object, refusal
from talos.ecs.compiler.spans import Span
from talos.ecs.compiler.toolchain import TYPING
from talos.ecs.fields import ArrayField, Field
from talos.ecs.jit.program import UNDEFINED, class_constant, member_of
from talos.ecs.layout import Col
from talos.ecs.schema import Schema
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.ecs.compiler.unit import Unit


class Record(Object):
    """Has the fields, the methods and the properties of a declared class."""

    def __init__(self, unit: "Unit", schema: Schema, members: list[Any]) -> None:
        super().__init__(schema.cls.__name__, members)
        self.unit, self.schema = unit, schema

    parts: Any
    """`parts(out, value, field)` returns the stored numbers of a field."""

    def note_read(self, field: Field) -> None:
        """Record that the code reads a field."""

    def attribute(self, name: str) -> Action:
        member = None if name in self.schema.by_name else member_of(self.schema.cls, name)
        if isinstance(member, property):
            return self.unit.helper(member.fget).resolve(self)
        if member:
            return self.unit.helper(member).bound_to(self)
        if name not in self.schema.by_name and (value := class_constant(self.schema.cls, name)) is not UNDEFINED:
            return self._class_constant(name, value)
        field = self.field(name)
        cell = self.unit.cell(field)
        self.note_read(field)
        return Action(cell.type, lambda out, value: cell.value_of(out, self.parts(out, value, field)))

    def _class_constant(self, name: str, value: Any) -> Action:
        try:
            value = self.unit.constant(value)
        except TalosError as error:
            raise refusal(f"{self.label}.{name} {error}") from None
        kind = TYPING.resolve_value_type_prefer_literal(value)
        return Action(kind, lambda out, _: out.context.get_constant_generic(out.builder, kind, value))

    def field(self, name: str) -> Field:
        """Return a field that compiled code can use."""
        field = self.schema.by_name.get(name)
        if field is None:
            raise refusal(self.schema.no_such_field(name))
        if not field.numeric:
            raise refusal(
                f"{field} holds Python objects, which a compiled system cannot reach; use it from a plain function "
                "or a behaviour, or, if it is a name, declare it `Annotated[str, talos.Shared]`"
            )
        return field


class Row(Record):
    """A pointer to each field's cell. `member` says which of the system's parameters it came from."""

    def __init__(self, unit: "Unit", schema: Schema, member: int, frozen: str = "") -> None:
        super().__init__(unit, schema, [types.voidptr] * len(schema.fields))
        self._member, self._frozen = member, frozen

    def first(self, out: Emitter, columns: Any) -> list[Any]:
        """Return the start of each field's column, from the address of the first `Col`."""
        return [out.pointer(out.word(columns, at * Col.SIZE + Col.CELLS)) for at in range(len(self.members))]

    def at(self, out: Emitter, starts: list[Any], row: Any) -> Any:
        """Return one row of the columns that start there."""
        fields = zip(starts, self.schema.fields, strict=True)
        return out.pack(self, [out.offset(start, row, field.size) for start, field in fields])

    def parts(self, out: Emitter, value: Any, field: Field) -> list[Any]:
        """Load the stored numbers of a field."""
        return self.unit.cell(field).load(out, self._pointer(out, value, field), self._column(field))

    def prefetch(self, out: Emitter, value: Any) -> None:
        """Ask the processor for the cells of a row that the code reads or writes."""
        for member, at in sorted(self.unit.reads | self.unit.writes):
            if member == self._member:
                cell = out.builder.extract_value(value, at)
                shape = ir.FunctionType(ir.VoidType(), [cell.type, I32, I32, I32])
                function = cgutils.get_or_insert_function(out.builder.module, shape, "llvm.prefetch.p0")
                out.builder.call(function, [cell, I32(0), I32(3), I32(1)])  # to read, into every cache, as data

    def note_read(self, field: Field) -> None:
        self.unit.reads.add((self._member, self.schema.fields.index(field)))

    def attribute(self, name: str) -> Action:
        field = self.schema.by_name.get(name)
        if not isinstance(field, ArrayField):
            return super().attribute(name)
        span = Span(self.unit.cell(field.element), written=lambda: self._note_write(field))

        def emit(out: Emitter, value: Any) -> Any:
            header = out.builder.ptrtoint(self._pointer(out, value, field), I64)
            return out.pack(span, [out.pointer(out.word(header, 0)), out.word(header, 1)])

        return Action(span, emit)

    def assign(self, name: str, value: Any) -> Action:
        if isinstance(self.schema.by_name.get(name), ArrayField):
            raise refusal("a system can assign to an Array's items, but not replace it")
        if name not in self.schema.by_name and isinstance(member := member_of(self.schema.cls, name), property):
            if member.fset is None:
                raise refusal(f"{self.label}.{name} is a property with no setter")
            return self.unit.helper(member.fset).resolve(self, value)
        field = self.field(name)
        cell = self.unit.cell(field)
        cell.require(value)
        self._note_write(field)
        return procedure(
            lambda out, row, new: cell.store(
                out, self._pointer(out, row, field), cell.parts_of(out, new, value), self._column(field)
            )
        )

    def _note_write(self, field: Field) -> None:
        if self._frozen:
            raise refusal(self._frozen)
        self.unit.writes.add((self._member, self.schema.fields.index(field)))

    def _pointer(self, out: Emitter, value: Any, field: Field) -> Any:
        return out.builder.extract_value(value, self.schema.fields.index(field))

    def _column(self, field: Field) -> str:
        return f"{self.schema.role} {self.schema.name}.{field.name}"


class Value(Record):
    """An instance that the code made, or took from outside: the stored numbers of every field."""

    def __init__(self, unit: "Unit", schema: Schema) -> None:
        self._cells: dict[Field, Cell] = {field: unit.cell(field) for field in schema.numeric}
        super().__init__(unit, schema, [part for cell in self._cells.values() for part in cell.stored])
        parameters = [
            inspect.Parameter(field.name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None)
            for field in schema.fields
        ]
        self.constructor = Callee(self.label, self._construct, inspect.Signature(parameters))
        self.constructor.schema = schema

    def parts(self, out: Emitter, value: Any, field: Field) -> list[Any]:
        """Return the stored numbers of a field."""
        earlier = self.schema.numeric[: self.schema.numeric.index(field)]
        start = sum(len(self._cells[other].stored) for other in earlier)
        return out.unpack(value)[start : start + len(self._cells[field].stored)]

    def constant(self, out: Emitter, value: tuple[Any, ...]) -> Any:
        cells = zip(self._cells.values(), value, strict=True)
        return out.pack(self, [part for cell, item in cells for part in cell.constant_parts(item)])

    def assign(self, name: str, value: Any) -> Action:
        raise refusal(f"a {self.label} that was made in a system cannot be changed; pass `{name}=` when making it")

    def _construct(self, *kinds: Any) -> Action:
        given = {field: kind for field, kind in zip(self.schema.fields, kinds, strict=True) if kind is not types.none}
        for field in self.schema.fields:
            if field in given:
                self._cells[self.field(field.name)].require(given[field])
            elif field.required:
                raise refusal(f'{self.label}() needs "{field.name}"')

        def emit(out: Emitter, *values: Any) -> Any:
            parts = []
            for field, cell in self._cells.items():
                value = values[self.schema.fields.index(field)]
                parts += (
                    cell.parts_of(out, value, given[field]) if field in given else cell.constant_parts(field.default())
                )
            return out.pack(self, parts)

        return Action(self, emit)
