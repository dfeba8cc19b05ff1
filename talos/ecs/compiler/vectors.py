"""Vec2, Vec3 and Quat in compiled code. The operators are emitted here; the methods are `talos.math`'s own."""

import inspect
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from numba import types
from numba.core.imputils import lower_cast
from numba.core.typeconv import Conversion

from talos.ecs.compiler.emitter import F32, F64, I64, Action, Emitter
from talos.ecs.compiler.objects import ARITHMETIC, Callee, Iterable, describe, is_number, is_whole, refusal
from talos.ecs.jit.program import member_of
from talos.errors import suggest
from talos.math import Quat, Vec2, Vec3
from talos.math.floats import Floats


def _single(out: Emitter, value: Any, kind: Any) -> Any:
    # Through float64, as Python goes: a large int would round differently in one step.
    return out.builder.fptrunc(out.cast(value, kind, types.float64), F32)


class Vector(Iterable):
    """One of the maths types: float32 inside, and float64, like any Python float, when an axis is read."""

    item = types.float64

    def __init__(self, cls: type[Floats], helper: Callable[[Any], Callee]) -> None:
        super().__init__(cls.__name__, [types.float32] * len(cls._AXES))
        self.cls = cls
        self._helper: Callable[[Any], Callee] = helper
        self.constructor = Callee(cls.__name__, self._construct, inspect.signature(cls))

    def fits(self, kind: Any) -> bool:
        """Return whether a value of some type can stand for one of these."""
        numbers = isinstance(kind, types.BaseTuple) and len(kind) == len(self.members) and all(map(is_number, kind))
        return kind is self or numbers

    def axes(self, out: Emitter, value: Any, kind: Any) -> list[Any]:
        """Return the float32 axes of one of these, of a tuple, or of a number that stands for every axis."""
        if kind is self:
            return out.unpack(value)
        if is_number(kind):
            return [_single(out, value, kind)] * len(self.members)
        return [_single(out, out.builder.extract_value(value, at), member) for at, member in enumerate(kind)]

    def can_convert_from(self, _: object, other: Any) -> Any:
        """Tell numba that a tuple of numbers will do."""
        return Conversion.safe if self.fits(other) else None

    def constant(self, out: Emitter, value: Floats) -> Any:
        return out.pack(self, [F32(axis) for axis in value])

    def attribute(self, name: str) -> Action:
        if len(name) == 1 and name in self.cls._AXES:
            axis = self.cls._AXES.index(name)
            return Action(types.float64, lambda out, value: out.builder.fpext(out.unpack(value)[axis], F64))
        methods = [known for known in dir(self.cls) if known[0] != "_" and member_of(self.cls, known)]
        if name not in methods:
            raise refusal(f'a {self.label} has no "{name}"{suggest(name, methods)}')
        return self._helper(member_of(self.cls, name)).bound_to(self)

    def assign(self, name: str, value: Any) -> Action:
        raise refusal(f"a {self.label} cannot be changed; assign a whole new one, such as `v = v.with_x(1)`")

    def operate(self, op: Any, *operands: Any) -> Action | None:
        first, last = operands[0], operands[-1]
        if op is len:
            return Action(types.int64, lambda *_: I64(len(self.members)))
        if op is operator.getitem and first is self and is_whole(last):
            return Action(types.float64, lambda out, value, index: self._index(out, value, index, last))
        if op in (operator.eq, operator.ne) and self.fits(first) and self.fits(last):
            return self._compare(op is operator.eq, first, last)
        if self.cls is Quat:
            return self._turn(last) if op in (operator.mul, operator.imul) and first is self else None
        if op is operator.neg:
            return Action(self, lambda out, value: out.pack(self, [out.builder.fneg(x) for x in out.unpack(value)]))
        return self._arithmetic(ARITHMETIC[op], first, last) if op in ARITHMETIC else None

    def _construct(self, *kinds: Any) -> Action:
        if not all(map(is_number, kinds)):
            raise refusal(f"{self.label}() takes numbers, not ({', '.join(map(describe, kinds))})")
        return Action(
            self, lambda out, *values: out.pack(self, [_single(out, *pair) for pair in zip(values, kinds, strict=True)])
        )

    def _index(self, out: Emitter, value: Any, index: Any, kind: Any) -> Any:
        builder, count, index = out.builder, len(self.members), out.cast(index, kind, types.int64)
        index = builder.select(builder.icmp_signed("<", index, I64(0)), builder.add(index, I64(count)), index)
        out.raise_if(builder.icmp_unsigned(">=", index, I64(count)), IndexError, f"a {self.label} has {count} axes")
        chosen, *others = out.unpack(value)
        for at, axis in enumerate(others, 1):
            chosen = builder.select(builder.icmp_signed("==", index, I64(at)), axis, chosen)
        return builder.fpext(chosen, F64)

    def _compare(self, equal: bool, left: Any, right: Any) -> Action:
        def wide(out: Emitter, value: Any, kind: Any) -> list[Any]:
            members = self.members if kind is self else kind
            return [out.cast(out.builder.extract_value(value, at), m, types.float64) for at, m in enumerate(members)]

        def emit(out: Emitter, a: Any, b: Any) -> Any:
            pairs = zip(wide(out, a, left), wide(out, b, right), strict=True)
            same = reduce(out.builder.and_, [out.builder.fcmp_ordered("==", *pair) for pair in pairs])
            return same if equal else out.builder.not_(same)

        return Action(types.boolean, emit)

    def _turn(self, other: Any) -> Action | None:
        if other is self:
            method: Callee = self._helper(Quat.after)
            return method.resolve(self, other)
        if getattr(other, "cls", None) is Vec3 or (
            isinstance(other, types.BaseTuple) and len(other) == len(Vec3._AXES)
        ):
            return self._helper(Quat.rotate).resolve(self, other)
        return None

    def _arithmetic(self, instruction: str, left: Any, right: Any) -> Action | None:
        left_fits = (
            left is self if instruction == "fdiv" else self.fits(left) or (instruction == "fmul" and is_number(left))
        )
        right_fits = self.fits(right) or (instruction in ("fmul", "fdiv") and is_number(right))
        if not (left_fits and right_fits):
            return None

        def emit(out: Emitter, a: Any, b: Any) -> Any:
            return out.pack(
                self, list(map(getattr(out.builder, instruction), self.axes(out, a, left), self.axes(out, b, right)))
            )

        return Action(self, emit)


def vector_types(helper: Callable[[Any], Callee]) -> dict[type, Vector]:
    """Return the three types, whose methods `helper` compiles."""
    return {cls: Vector(cls, helper) for cls in (Vec2, Vec3, Quat)}


@lower_cast(types.BaseTuple, Vector)  # type: ignore[untyped-decorator]
def _from_tuple(context: Any, builder: Any, source: Any, target: Vector, value: Any) -> Any:
    out = Emitter(context, builder)
    return out.pack(target, target.axes(out, value, source))
