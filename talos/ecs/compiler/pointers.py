"""`talos.ecs.memory` in compiled code."""

from typing import Any

from numba import types
from numba.core import cgutils

from talos.ecs import memory
from talos.ecs.compiler.emitter import F64, I32, I64, Action, Emitter, procedure
from talos.ecs.compiler.objects import Callee


def _pointer_to(item: Any) -> Callee:
    kind = types.CPointer(item)

    def resolve(address: Any) -> Action:
        return Action(
            kind,
            lambda out, value: out.builder.inttoptr(
                out.cast(value, address, types.int64), out.context.get_value_type(kind)
            ),
        )

    return Callee(f"{item} pointer", resolve)


def _widen(out: Emitter, values: Any, kinds: Any) -> list[Any]:
    wide = [types.float64 if isinstance(kind, types.Float) else types.int64 for kind in kinds]
    return list(map(out.cast, values, kinds, wide))


def _copy_bytes(*kinds: Any) -> Action:
    def emit(out: Emitter, *values: Any) -> None:
        target, source, count = _widen(out, values, kinds)
        cgutils.raw_memmove(out.builder, out.pointer(target), out.pointer(source), count, 1)

    return procedure(emit)


def _call_python(name: Any, *kinds: Any) -> Action:
    return Action(
        types.int64, lambda out, _, *values: out.external(name.literal_value, I64, _widen(out, values, kinds))
    )


def _float_of(kind: Any) -> Action:
    return Action(types.float64, lambda out, value: out.external("PyFloat_AsDouble", F64, _widen(out, [value], [kind])))


def int_of(out: Emitter, boxed: Any) -> Any:
    """Emit `PyLong_AsLongLong`, by way of its sibling, which is three times as quick for a handle or an address."""
    overflow = out.variable(I32(0))
    value = out.external("PyLong_AsLongLongAndOverflow", I64, [boxed, overflow])
    with cgutils.if_unlikely(out.builder, out.builder.icmp_signed("!=", out.builder.load(overflow), I32(0))):
        out.external("PyLong_AsLongLong", I64, [boxed])  # for its OverflowError
    return value


def _int_of(kind: Any) -> Action:
    return Action(types.int64, lambda out, value: int_of(out, out.cast(value, kind, types.int64)))


INTRINSICS = {
    memory.int_of: Callee("int_of", _int_of),
    memory.float_of: Callee("float_of", _float_of),
    memory.words: _pointer_to(types.int64),
    memory.singles: _pointer_to(types.float32),
    memory.octets: _pointer_to(types.uint8),
    memory.copy_bytes: Callee("copy_bytes", _copy_bytes),
    memory.call_python: Callee("call_python", _call_python),
}
