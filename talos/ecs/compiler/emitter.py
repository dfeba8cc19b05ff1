"""Emitter: writes LLVM instructions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from talos.ecs.layout import WORD

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
F32, F64 = ir.FloatType(), ir.DoubleType()
BYTES = I8.as_pointer()


class Emitter:
    """numba's context and builder, with short names for what the compiler does most."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def cast(self, value: Any, source: Any, target: Any) -> Any:
        """Convert a value between two numba types."""
        return self.context.cast(self.builder, value, source, target)

    def pack(self, kind: Any, members: Sequence[Any]) -> Any:
        """Return a value of a struct or tuple type."""
        value = self.context.get_value_type(kind)(ir.Undefined)
        for index, member in enumerate(members):
            value = self.builder.insert_value(value, member, index)
        return value

    def unpack(self, value: Any) -> list[Any]:
        """Return the members of a struct or a tuple."""
        return [self.builder.extract_value(value, index) for index in range(len(value.type.elements))]

    def word(self, address: Any, index: Any) -> Any:
        """Load word number `index` of the block at an address, which is an integer."""
        words = self.builder.inttoptr(address, I64.as_pointer())
        return self.builder.load(self.builder.gep(words, [I64(index) if isinstance(index, int) else index]))

    def pointer(self, address: Any) -> Any:
        """Turn an integer into a pointer to bytes."""
        return self.builder.inttoptr(address, BYTES)

    def offset(self, pointer: Any, index: Any, size: int) -> Any:
        """Return a pointer to item `index` of an array of `size`-byte items."""
        items = self.builder.bitcast(pointer, ir.ArrayType(I8, size).as_pointer())
        return self.builder.bitcast(self.builder.gep(items, [index], inbounds=True), BYTES)

    def store_words(self, address: Any, values: Sequence[Any]) -> Any:
        """Store words one after another, and return the address past them."""
        words = self.builder.inttoptr(address, I64.as_pointer())
        for index, value in enumerate(values):
            self.builder.store(value, self.builder.gep(words, [I64(index)]))
        return self.builder.add(address, I64(len(values) * WORD))

    def variable(self, value: Any) -> Any:
        """Return a pointer to a new local that holds `value`."""
        return cgutils.alloca_once_value(self.builder, value)

    def external(self, name: str, result: Any, args: Sequence[Any]) -> Any:
        """Call a C function of the process."""
        prototype = ir.FunctionType(result, [arg.type for arg in args])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, prototype, name), args)

    def raise_if(self, condition: Any, error: type[BaseException], message: str) -> None:
        """Leave the function with an exception if `condition` holds."""
        with cgutils.if_unlikely(self.builder, condition):
            self.context.call_conv.return_user_exc(self.builder, error, (message,))


class Action(NamedTuple):
    """What an operation gives, and the function that emits it from an emitter and the operands' values."""

    type: Any
    emit: Callable[..., Any]


def procedure(emit: Callable[..., Any]) -> Action:
    """Return an action that gives None."""

    def emit_none(out: Emitter, *values: Any) -> Any:
        emit(out, *values)
        return out.context.get_dummy_value()

    return Action(types.none, emit_none)
