"""Span: an array as a system sees it. It can be indexed, measured and looped over, and every index is checked."""

import operator
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.np.numpy_support import from_dtype

from talos.ecs.compiler.cells import Cell
from talos.ecs.compiler.emitter import BYTES, I64, Action, Emitter, procedure
from talos.ecs.compiler.objects import Iterable, describe, is_whole, refusal


def checked_index(out: Emitter, index: Any, kind: Any, length: Any) -> Any:
    """Return an index from the start, counting a negative one from the end; raise IndexError if it is outside."""
    builder, index = out.builder, out.cast(index, kind, types.int64)
    index = builder.select(builder.icmp_signed("<", index, I64(0)), builder.add(index, length), index)
    out.raise_if(builder.icmp_unsigned(">=", index, length), IndexError, "index out of range; compare it with len(...)")
    return index


class Span(Iterable):
    """A resource's array. `written` is called if the code assigns to an item."""

    def __init__(self, cell: Cell, written: Any) -> None:
        super().__init__("Array", [types.voidptr, types.int64])
        self._cell, self._written, self.item = cell, written, cell.type

    def operate(self, op: Any, *operands: Any) -> Action | None:
        if op is len:
            return Action(types.int64, lambda out, span: out.unpack(span)[1])
        if op is operator.getitem and operands[0] is self:
            cell, locate = self._cell, self._locator(operands[1])
            return Action(
                self.item, lambda out, span, index: cell.value_of(out, cell.load(out, locate(out, span, index)))
            )
        if op is operator.setitem:
            (_, index_kind, kind), cell = operands, self._cell
            locate = self._locator(index_kind)
            cell.require(kind)
            self._written()
            return procedure(
                lambda out, span, index, value: cell.store(
                    out, locate(out, span, index), cell.parts_of(out, value, kind)
                )
            )
        return None

    def _locator(self, kind: Any) -> Any:
        if not is_whole(kind):
            raise refusal(f"an Array's index is one int, not {describe(kind)}")

        def locate(out: Emitter, span: Any, index: Any) -> Any:
            data, length = out.unpack(span)
            return out.offset(data, checked_index(out, index, kind, length), self._cell.field.size)

        return locate


class ConstantArray(Iterable):
    """A numpy array from outside the function, or a row of one. Its values are built into the code."""

    def __init__(self, dtype: np.dtype[Any], shape: tuple[int, ...]) -> None:
        super().__init__("constant array", [types.voidptr])
        self._stored, self._shape = from_dtype(dtype), shape
        self._stride = dtype.itemsize * int(np.prod(shape[1:]))
        wide = {"f": types.float64, "b": types.boolean}.get(dtype.kind, types.int64)
        self.item = constant_array(dtype, shape[1:]) if shape[1:] else wide

    def constant(self, out: Emitter, value: bytes) -> Any:
        data = out.context.insert_const_bytes(out.builder.module, value + b"\0")
        return out.pack(self, [out.builder.bitcast(data, BYTES)])

    def attribute(self, name: str) -> Action:
        if name != "shape":
            raise refusal("inside a system an array can be indexed, looped over and measured, and no more")
        kind = types.UniTuple(types.int64, len(self._shape))
        return Action(kind, lambda out, _: out.pack(kind, [I64(size) for size in self._shape]))

    def operate(self, op: Any, *operands: Any) -> Action | None:
        if op is len:
            return Action(types.int64, lambda *_: I64(self._shape[0]))
        if op is operator.setitem:
            raise refusal("an array from outside a system is a constant; keep one that changes in a resource's Array")
        if op is not operator.getitem or operands[0] is not self:
            return None
        kind = operands[1]
        if is_whole(kind):
            return Action(self.item, lambda out, array, index: self._item(out, array, index, kind))
        if not (isinstance(kind, types.BaseTuple) and 0 < len(kind) <= len(self._shape) and all(map(is_whole, kind))):
            raise refusal(f"this array's index is up to {len(self._shape)} ints, not {describe(kind)}")
        levels: list[Any] = [self]
        for _ in kind:
            levels.append(levels[-1].item)

        def emit(out: Emitter, value: Any, indices: Any) -> Any:
            for level, index, index_kind in zip(levels, out.unpack(indices), kind, strict=False):
                value = level._item(out, value, index, index_kind)
            return value

        return Action(levels[-1], emit)

    def _item(self, out: Emitter, array: Any, index: Any, kind: Any) -> Any:
        at = out.offset(out.unpack(array)[0], checked_index(out, index, kind, I64(self._shape[0])), self._stride)
        if isinstance(self.item, ConstantArray):
            return out.pack(self.item, [at])
        typed = out.builder.bitcast(at, out.context.get_data_type(self._stored).as_pointer())
        return out.cast(out.context.unpack_value(out.builder, self._stored, typed, align=1), self._stored, self.item)


@cache
def constant_array(dtype: np.dtype[Any], shape: tuple[int, ...]) -> ConstantArray:
    """Return the type of the constant arrays of one shape."""
    return ConstantArray(dtype, shape)
