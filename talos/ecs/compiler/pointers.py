"""`talos.ecs.memory` in compiled code."""

from typing import Any

from numba import types
from numba.core import cgutils

from talos.ecs import memory
from talos.ecs.compiler.emitter import I64, Action, Emitter, procedure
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


def _words(out: Emitter, values: Any, kinds: Any) -> list[Any]:
    return [out.cast(value, kind, types.int64) for value, kind in zip(values, kinds, strict=True)]


def _copy_bytes(*kinds: Any) -> Action:
    def emit(out: Emitter, *values: Any) -> None:
        target, source, count = _words(out, values, kinds)
        cgutils.raw_memmove(out.builder, out.pointer(target), out.pointer(source), count, 1)

    return procedure(emit)


def _call_python(name: Any, *kinds: Any) -> Action:
    return Action(
        types.int64, lambda out, _, *values: out.external(name.literal_value, I64, _words(out, values, kinds))
    )


INTRINSICS = {
    memory.words: _pointer_to(types.int64),
    memory.singles: _pointer_to(types.float32),
    memory.octets: _pointer_to(types.uint8),
    memory.copy_bytes: Callee("copy_bytes", _copy_bytes),
    memory.call_python: Callee("call_python", _call_python),
}
