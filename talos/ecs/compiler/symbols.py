"""Shared values and enums in compiled code: numbers that can be copied and compared."""

import enum
import operator
from functools import cache
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_cast
from numba.core.typeconv import Conversion

from talos.ecs.compiler.emitter import I8, I32, I64, Action, Emitter
from talos.ecs.compiler.objects import Callee, Object, describe, is_whole, refusal
from talos.ecs.fields import is_numbered
from talos.ecs.symbols import FNV_PRIME, FNV_START, symbol_of


def _hash_text(out: Emitter, value: Any) -> Any:
    """Emit `symbol_of` for a string that is only known when the code runs."""
    builder, text = out.builder, cgutils.create_struct_proxy(types.unicode_type)(out.context, out.builder, value=value)
    width, digest = builder.zext(text.kind, I64), out.variable(I64(FNV_START))
    with cgutils.for_range(builder, text.length) as characters:
        point = out.variable(I32(0))
        start = builder.gep(text.data, [builder.mul(characters.index, width)])
        cgutils.raw_memcpy(builder, builder.bitcast(point, I8.as_pointer()), start, width, 1)
        mixed = builder.xor(builder.load(digest), builder.zext(builder.load(point), I64))
        builder.store(builder.mul(mixed, I64(FNV_PRIME)), digest)
    return builder.load(digest)


class Symbol(Object):
    """A member of one enum or, with no enum, any shared value."""

    def __init__(self, members: type[enum.Enum] | None) -> None:
        super().__init__(members.__name__ if members else "shared value", [types.int64])
        self.enum = members

    def fits(self, kind: Any) -> bool:
        """Return whether a value of some type can stand for one of these."""
        return kind is self or (self.enum is None and isinstance(kind, types.StringLiteral | types.UnicodeType))

    def number(self, out: Emitter, value: Any, kind: Any) -> Any:
        """Return the number of one of these, or of a string."""
        if isinstance(kind, types.StringLiteral):
            return I64(symbol_of(kind.literal_value))
        return out.unpack(value)[0] if kind is self else _hash_text(out, value)

    def can_convert_from(self, _: object, other: Any) -> Any:
        """Tell numba that a string will do."""
        return Conversion.safe if self.fits(other) else None

    def constant(self, out: Emitter, value: int) -> Any:
        return out.pack(self, [I64(value)])

    def attribute(self, name: str) -> Action:
        if name == "value" and self.enum and is_numbered(self.enum):
            return Action(types.int64, lambda out, value: out.unpack(value)[0])
        raise refusal(f"a {self.label} can only be compared and assigned inside a system")

    def operate(self, op: Any, *operands: Any) -> Action | None:
        if op not in (operator.eq, operator.ne) or not all(map(self.fits, operands)):
            return None
        test, (left, right) = "==" if op is operator.eq else "!=", operands
        return Action(
            types.boolean,
            lambda out, a, b: out.builder.icmp_signed(test, self.number(out, a, left), self.number(out, b, right)),
        )


SHARED = Symbol(None)


@cache
def enum_type(members: type[enum.Enum]) -> Any:
    """Return the type of an enum's members: plain ints for an IntEnum or an IntFlag, which Python treats so too."""
    return types.int64 if issubclass(members, int) else Symbol(members)


def enum_constructor(members: type[enum.Enum]) -> Callee:
    """Return `Mode(number)`, for an enum whose values are ints."""

    def resolve(value: Any) -> Action:
        kind = enum_type(members)
        if not (is_whole(value) and is_numbered(members)):
            raise refusal(f"{members.__name__}() takes one of its int values inside a system")

        def emit(out: Emitter, number: Any) -> Any:
            number, known = out.cast(number, value, types.int64), cgutils.true_bit
            if not issubclass(members, enum.Flag):
                known = cgutils.false_bit
                for member in members:
                    known = out.builder.or_(known, out.builder.icmp_signed("==", number, I64(member.value)))
            out.raise_if(out.builder.not_(known), ValueError, f"no {members.__name__} has that value")
            return number if kind is types.int64 else out.pack(kind, [number])

        return Action(kind, emit)

    return Callee(members.__name__, resolve)


def _symbol_of(value: Any) -> Action:
    if not SHARED.fits(value):
        raise refusal(f"expected a name, not {describe(value)}")
    return Action(types.int64, lambda out, text: SHARED.number(out, text, value))


SYMBOL_OF = Callee("symbol_of", _symbol_of)


@lower_cast(types.StringLiteral, Symbol)  # type: ignore[untyped-decorator]
@lower_cast(types.UnicodeType, Symbol)  # type: ignore[untyped-decorator]
def _from_text(context: Any, builder: Any, source: Any, target: Symbol, value: Any) -> Any:
    out = Emitter(context, builder)
    return out.pack(target, [target.number(out, value, source)])
