"""`Self` in compiled code: it appends commands to its job's buffer."""

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from numba import types

from talos.ecs import params
from talos.ecs.chance import draw
from talos.ecs.channels import Signal
from talos.ecs.compiler.emitter import I64, Action, Emitter, procedure
from talos.ecs.compiler.objects import Callee, Object, describe, is_whole, refusal
from talos.ecs.compiler.records import Record, Row
from talos.ecs.compiler.symbols import SHARED
from talos.ecs.layout import WORD, Command, Job, Op, Root
from talos.ecs.memory import call_python, words
from talos.ecs.schema import Role, Schema, schema_of
from talos.errors import TalosError, suggest

if TYPE_CHECKING:
    from talos.ecs.compiler.unit import Unit

_WORD = types.int64
_MOST_BYTES = 1 << 30
_NAMES = ("handle", "despawn", "spawn", "add", "remove", "emit", "random", "uniform", "randint")


def _reserve(job: int, size: int) -> int:
    """Return the address of `size` more bytes of commands."""
    state = words(job)
    used: int = state[Job.USED]
    if used + size > state[Job.ROOM]:
        room = 2 * (used + size)
        buffer = call_python("PyMem_RawRealloc", state[Job.BUFFER], room) if used < _MOST_BYTES else 0
        if not buffer:
            raise TalosError("it asked for over 1 GiB of changes in one run; look for a loop that does not end")
        state[Job.BUFFER], state[Job.ROOM] = buffer, room
    state[Job.USED] = used + size
    return state[Job.BUFFER] + used  # type: ignore[no-any-return]


def _random(job: int, handle: int, count: int) -> float:
    return draw(words(words(job)[Job.ROOT])[Root.SEED], words(job)[Job.RUN], handle, count)


def _padded(size: int) -> int:
    return -(-size // WORD) * WORD


class Self(Object):
    """The entity's handle, the job's address, and a pointer to how many numbers it has drawn."""

    def __init__(self, unit: "Unit") -> None:
        super().__init__("Self", [_WORD, _WORD, types.CPointer(_WORD)])
        self._unit = unit

    def attribute(self, name: str) -> Action:
        if name not in _NAMES:
            raise refusal(f'talos.Self has no "{name}"{suggest(name, _NAMES)}')
        if name == "handle":
            return Action(_WORD, lambda out, me: out.unpack(me)[0])
        if name in ("uniform", "randint"):
            return self._unit.helper(getattr(params.Self, name)).bound_to(self)
        return Callee(f"me.{name}", getattr(self, f"_{name}"), inspect.signature(getattr(params.Self, name))).bound_to(
            self
        )

    def _random(self, _: Any) -> Action:
        def emit(out: Emitter, me: Any) -> Any:
            handle, job, counter = out.unpack(me)
            count = out.builder.load(counter)
            out.builder.store(out.builder.add(count, I64(1)), counter)
            return self._unit.helper(_random).call(out, types.float64, (_WORD, job), (_WORD, handle), (_WORD, count))

        return Action(types.float64, emit)

    def _despawn(self, _: Any, other: Any) -> Action:
        target = self._target(other)
        return procedure(lambda out, me, handle: self._command(out, me, Op.DESPAWN, target(out, me, handle), []))

    def _spawn(self, _: Any, *kinds: Any) -> Action:
        schemas = [self._record(kind, "component") for kind in kinds]
        if twice := next((schema for schema in schemas if schemas.count(schema) > 1), None):
            raise refusal(f"an entity has one of each component, and {twice.cls.__name__} is given twice")
        return procedure(lambda out, me, *values: self._send(out, me, Op.SPAWN, I64(0), kinds, values))

    def _add(self, _: Any, to: Any, *kinds: Any) -> Action:
        target = self._target(to)
        for kind in kinds:
            self._record(kind, "component")

        def emit(out: Emitter, me: Any, handle: Any, *values: Any) -> None:
            for kind, value in zip(kinds, values, strict=True):
                self._send(out, me, Op.ADD, target(out, me, handle), [kind], [value])

        return procedure(emit)

    def _remove(self, _: Any, of: Any, *kinds: Any) -> Action:
        target = self._target(of)
        for kind in kinds:
            if not (isinstance(kind, Callee) and kind.schema and kind.schema.role == "component"):
                raise refusal("me.remove() takes component classes: me.remove(Frozen)")

        def emit(out: Emitter, me: Any, handle: Any, *_: Any) -> None:
            for kind in kinds:
                part = self._command(out, me, Op.REMOVE, target(out, me, handle), [0])
                out.store_words(part, [self._mention(kind.schema)])

        return procedure(emit)

    def _emit(self, _: Any, kind: Any) -> Action:
        signal = self._unit.value_type(schema_of(Signal)) if SHARED.fits(kind) else None
        if signal is None:
            self._record(kind, "event")

        def emit(out: Emitter, me: Any, event: Any) -> None:
            if signal:
                event = signal.constructor.call(out, signal, (kind, event))
            self._send(out, me, Op.EMIT, out.unpack(me)[0], [signal or kind], [event])

        return procedure(emit)

    @staticmethod
    def _target(kind: Any) -> Any:
        if kind is not types.none and not is_whole(kind):
            raise refusal(f"expected another entity's handle, not {describe(kind)}")
        return lambda out, me, handle: out.unpack(me)[0] if kind is types.none else out.cast(handle, kind, _WORD)

    @staticmethod
    def _record(kind: Any, role: Role) -> Schema:
        if isinstance(kind, Callee) and kind.schema:
            raise refusal(f"pass an instance here, not the class: {kind.label}()")
        if not isinstance(kind, Record) or kind.schema.role != role:
            raise refusal(f"expected an instance of a class declared with @talos.{role}, not {describe(kind)}")
        for field in kind.schema.fields:
            if isinstance(kind, Row):  # a copy must be whole
                kind.note_read(kind.field(field.name))
        return kind.schema

    def _mention(self, schema: Schema) -> Any:
        return I64(self._unit.program.schemas.index(schema))

    def _command(self, out: Emitter, me: Any, op: int, handle: Any, sizes: Sequence[int]) -> Any:
        """Append a command with room for parts of these sizes, and return the address of the first."""
        size = Command.SIZE * WORD + sum(WORD + _padded(part) for part in sizes)
        start = self._unit.helper(_reserve).call(out, _WORD, (_WORD, out.unpack(me)[1]), (_WORD, I64(size)))
        return out.store_words(start, [I64(op), handle, I64(len(sizes)), I64(size)])

    def _send(
        self, out: Emitter, me: Any, op: int, handle: Any, kinds: Sequence[Record], values: Sequence[Any]
    ) -> None:
        part = self._command(out, me, op, handle, [kind.schema.size for kind in kinds])
        for kind, value in zip(kinds, values, strict=True):
            cell = start = out.store_words(part, [self._mention(kind.schema)])
            for field in kind.schema.numeric:
                self._unit.cell(field).store(out, out.pointer(cell), kind.parts(out, value, field))
                cell = out.builder.add(cell, I64(field.size))
            part = out.builder.add(start, I64(_padded(kind.schema.size)))
