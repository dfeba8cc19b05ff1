"""Cell: how compiled code reads and writes one kind of field."""

from collections.abc import Mapping
from typing import Any

from llvmlite import ir
from numba import types

from talos.ecs.compiler.emitter import F32, F64, I8, I64, Emitter
from talos.ecs.compiler.objects import describe, is_number, is_whole, refusal
from talos.ecs.compiler.symbols import SHARED, Symbol, enum_type
from talos.ecs.compiler.vectors import Vector
from talos.ecs.fields import Field
from talos.errors import suggest

_STORED = {"f": (F32, types.float32), "q": (I64, types.int64), "?": (I8, types.uint8)}
_PLAIN = {"float": types.float64, "int": types.int64, "handle": types.int64, "bool": types.boolean, "shared": SHARED}


class Cell:
    """A field's cell is a few stored numbers, its parts. `type` is what code sees."""

    def __init__(self, field: Field, vectors: Mapping[type, Vector]) -> None:
        self.field = field
        self.type: Any = _PLAIN.get(field.kind) or (
            enum_type(field.base) if field.kind == "enum" else vectors[field.base]
        )
        self._part, stored = _STORED[field.code]
        self.stored = [stored] * (field.shape[0] if field.shape else 1)

    def require(self, kind: Any) -> None:
        """Refuse a type that the field cannot hold."""
        field, mine = self.field, self.type
        choices = getattr(field, "choices", None)
        if choices and isinstance(kind, types.StringLiteral) and kind.literal_value not in choices:
            raise refusal(f"{field} cannot be {kind.literal_value!r}{suggest(kind.literal_value, map(str, choices))}")
        if isinstance(mine, Vector | Symbol):
            fits = mine.fits(kind)
        else:
            fits = is_number(kind) if field.kind == "float" else is_whole(kind)
        if not fits:
            remedy = "; round it with int(...)" if mine is types.int64 and is_number(kind) else ""
            raise refusal(f"{field} holds {describe(mine)}, and cannot take {describe(kind)}{remedy}")

    def parts_of(self, out: Emitter, value: Any, kind: Any) -> list[Any]:
        """Return the parts that store a value."""
        if isinstance(self.type, Vector):
            return self.type.axes(out, value, kind)
        if isinstance(self.type, Symbol):
            return [self.type.number(out, value, kind)]
        value = out.cast(value, kind, self.type)
        if self.type is types.float64:
            return [out.builder.fptrunc(value, F32)]
        return [out.builder.zext(value, I8) if self.type is types.boolean else value]

    def constant_parts(self, value: Any) -> list[Any]:
        """Return the parts that store a Python value."""
        cell = self.field.encode(self.field.check(value))
        return [self._part(part if self._part is F32 else int(part)) for part in (cell if self.field.shape else [cell])]

    def value_of(self, out: Emitter, parts: list[Any]) -> Any:
        """Return the value that some parts store."""
        if isinstance(self.type, Vector | Symbol):
            return out.pack(self.type, parts)
        if self.type is types.float64:
            return out.builder.fpext(parts[0], F64)
        return out.builder.icmp_unsigned("!=", parts[0], I8(0)) if self.type is types.boolean else parts[0]

    def load(self, out: Emitter, pointer: Any, column: str | None = None) -> list[Any]:
        """Return the parts at a pointer."""
        return [_tag(out.builder.load(at, align=1), column) for at in self._pointers(out, pointer)]

    def store(self, out: Emitter, pointer: Any, parts: list[Any], column: str | None = None) -> None:
        """Put parts at a pointer."""
        for part, at in zip(parts, self._pointers(out, pointer), strict=True):
            _tag(out.builder.store(part, at, align=1), column)

    def _pointers(self, out: Emitter, pointer: Any) -> list[Any]:
        first = out.builder.bitcast(pointer, self._part.as_pointer())
        return [out.builder.gep(first, [I64(index)], inbounds=True) for index in range(len(self.stored))]


def _tag(access: Any, column: str | None) -> Any:
    """Tell LLVM which column an access is to. Knowing that no two overlap, it vectorises without checking."""
    if column:
        module = access.module
        root = module.add_metadata([ir.MetaDataString(module, "talos columns")])
        node = module.add_metadata([ir.MetaDataString(module, column), root, I64(0)])
        access.set_metadata("tbaa", module.add_metadata([node, node, I64(0)]))
    return access
