"""Object: the base of the compiler's own types. Each answers for itself, and this module asks on numba's behalf."""

import inspect
import itertools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from numba import types
from numba.core import errors
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_constant, lower_getattr_generic
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import models, register_model, typeof_impl

from talos.ecs.compiler.emitter import Action, Emitter
from talos.ecs.schema import Schema

MARK = "\x1f"  # brackets our own words inside numba's messages
ARITHMETIC = {
    operator.add: "fadd", operator.iadd: "fadd", operator.sub: "fsub", operator.isub: "fsub",
    operator.mul: "fmul", operator.imul: "fmul", operator.truediv: "fdiv", operator.itruediv: "fdiv",
}  # fmt: skip
_BINARY = (*ARITHMETIC, operator.eq, operator.ne, operator.getitem, operator.contains)
_UNARY = (operator.neg, operator.not_, len, bool)
_serial = itertools.count()


def refusal(message: str) -> Exception:
    """Return the error that makes type inference fail, at the line that it is on, in our words."""
    return errors.TypingError(f"{MARK}{message}{MARK}")  # type: ignore[no-any-return]


def describe(kind: Any) -> str:
    """Return a type as a Python programmer would say it."""
    kind = types.unliteral(kind)
    if isinstance(kind, Object):
        return kind.label
    if isinstance(kind, types.BaseTuple):
        return f"({', '.join(map(describe, kind))})"
    names = {types.Boolean: "bool", types.Integer: "int", types.Float: "float", types.UnicodeType: "str"}
    return next((name for base, name in names.items() if isinstance(kind, base)), str(kind).replace("none", "None"))


def is_number(kind: Any) -> bool:
    """Return whether a type is an int, a float or a bool."""
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def is_whole(kind: Any) -> bool:
    """Return whether a type is an int or a bool."""
    return isinstance(kind, types.Integer | types.Boolean)


class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: "Object") -> None:
        super().__init__(manager, kind, [(f"m{index}", member) for index, member in enumerate(kind.members)])


class Object(types.Type):  # type: ignore[misc]
    """A type whose values are structs of `members`. No two instances are the same type."""

    def __init__(self, label: str, members: Sequence[Any] = ()) -> None:
        self.label, self.members = label, tuple(members)
        self.attributes: dict[str, Action] = {}
        super().__init__(f"{label}#{next(_serial)}")

    def __init_subclass__(cls) -> None:
        register_model(cls)(_Model)

    def attribute(self, name: str) -> Action:
        """Return how to read an attribute."""
        raise refusal(f'a {self.label} has no "{name}" inside a system')

    def assign(self, name: str, value: Any) -> Action:
        """Return how to set an attribute to a value of some type."""
        raise refusal(f"a {self.label} cannot be changed")

    def operate(self, op: Any, *operands: Any) -> Action | None:
        """Return how to apply an operator of which this is an operand, or None if it does not apply."""
        return None

    def constant(self, out: Emitter, value: Any) -> Any:
        """Emit a constant of this type."""
        return out.pack(self, [])


@dataclass(frozen=True)
class Constant:
    """A Python value, as a constant of one of our types."""

    type: Object
    value: Any = None


class Callee(Object, types.Callable):  # type: ignore[misc]
    """Something that can be called: `resolve` takes the arguments' types, in the order of its `shape`.

    A method's value is its receiver, which `resolve` gets first. `*args` arrive one by one, after the rest.
    """

    schema: Schema | None = None  # what it constructs, if it is a declared class

    def __init__(
        self,
        label: str,
        resolve: Callable[..., Action],
        shape: inspect.Signature | None = None,
        receiver: Any = None,
        adapt: Callable[[Any], Any] = lambda value: value,
    ) -> None:
        super().__init__(label, [] if receiver is None else [receiver])
        self.resolve, self.receiver, self.adapt = resolve, receiver, adapt
        self.shape = shape or inspect.signature(resolve)

    def bound_to(self, receiver: Any) -> Action:
        """Return the action that takes this as a method of some type."""
        method = Callee(self.label, self.resolve, self.shape, receiver, self.adapt)
        return Action(method, lambda out, value: out.pack(method, [value]))

    def arrange(self, args: Sequence[Any], keywords: dict[str, Any], default: Callable[[Any], Any]) -> list[Any]:
        """Put a call's arguments in order, with `default(value)` for each that is left out."""
        try:
            given = self.shape.bind(*args, **keywords).arguments
        except TypeError as error:
            raise refusal(f"{self.label}(): {error}") from None
        named, rest = [], []
        for name, parameter in self.shape.parameters.items():
            if parameter.kind == parameter.VAR_POSITIONAL:
                rest += given.get(name, ())
            elif parameter.kind == parameter.VAR_KEYWORD:
                raise refusal(f"{self.label}() takes **{name}, which cannot be compiled; name each parameter")
            else:
                named.append(given[name] if name in given else default(self.adapt(parameter.default)))
        return named + rest

    def call(self, out: Emitter, result: Any, *arguments: tuple[Any, Any]) -> Any:
        """Emit a call, from a type and a value for each argument. Return its result as a value of type `result`."""
        action = self.resolve(*(kind for kind, _ in arguments))
        return out.cast(action.emit(out, *(value for _, value in arguments)), action.type, result)

    def get_call_type(self, context: Any, args: Sequence[Any], kws: dict[str, Any]) -> Any:
        """Answer type inference."""
        arranged = self.arrange([*self.members, *args], dict(kws), context.resolve_value_type_prefer_literal)
        return signature(self.resolve(*arranged).type, *args, *dict(kws).values())

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        """Tell numba that it takes many types."""
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        """Give numba a key that it never uses, since the pipeline emits these calls itself."""
        return self


class Iterable(Object, types.IterableType):  # type: ignore[misc]
    """An object that a `for` can go over, from `len` and indexing."""

    item: Any
    _iterator: "Iterator | None" = None

    @property
    def iterator_type(self) -> "Iterator":
        """The type of `iter(self)`."""
        self._iterator = self._iterator or _Counting(self)
        return self._iterator


class Iterator(Object, types.IteratorType):  # type: ignore[misc]
    """An iterator, whose state is in the locals of the function that made it."""

    def __init__(self, label: str, members: Sequence[Any], item: Any) -> None:
        Object.__init__(self, label, members)
        self._item = item

    @property
    def yield_type(self) -> Any:
        """The type of what it gives."""
        return self._item

    step: Callable[[Emitter, Any, Callable[[Any], None]], Any]
    """Advance, and return whether there was an item; if so, pass it to the function."""


class _Counting(Iterator):
    def __init__(self, source: Iterable) -> None:
        super().__init__(f"iterator over {source.label}", [source, types.CPointer(types.int64)], source.item)
        self._source = source

    def step(self, out: Emitter, value: Any, give: Callable[[Any], None]) -> Any:
        (items, counter), builder, source = out.unpack(value), out.builder, self._source
        index = builder.load(counter)
        more = builder.icmp_signed("<", index, _operation(len, [source]).emit(out, items))
        with builder.if_then(more):
            give(_operation(operator.getitem, [source, types.int64]).emit(out, items, index))
            builder.store(builder.add(index, index.type(1)), counter)
        return more


def _operation(op: Any, operands: Sequence[Any]) -> Any:
    actions = (kind.operate(op, *operands) for kind in operands if isinstance(kind, Object))
    return next(filter(None, actions), None)


def _install_operator(op: Any, arity: int) -> None:
    @infer_global(op)
    class _Typing(AbstractTemplate):  # type: ignore[misc]
        prefer_literal = True

        def generic(self, args: Sequence[Any], _: object) -> Any:
            action = _operation(op, args)
            return action and signature(action.type, *args)

    def lower(context: Any, builder: Any, sig: Any, values: Sequence[Any]) -> Any:
        return _operation(op, sig.args).emit(Emitter(context, builder), *values)

    others = (types.Number, types.Boolean, types.BaseTuple, types.StringLiteral, types.UnicodeType)
    patterns = [(Object,) * arity]
    if arity > 1:
        patterns += [(Object, other) for other in others]
    if op not in (operator.getitem, operator.contains) and arity > 1:
        patterns += [(other, Object) for other in others]
    for pattern in patterns:
        lower_builtin(op, *pattern)(lower)


for _op in (*_BINARY, *_UNARY):
    _install_operator(_op, 1 if _op in _UNARY else 2)


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = Object

    def generic_resolve(self, kind: Object, name: str) -> Any:
        return None if name == "__call__" else attribute_of(kind, name).type


def attribute_of(kind: Object, name: str) -> Action:
    """Return `kind.attribute(name)`, the same each time: inference asks again and again, and expects one answer."""
    known = kind.attributes
    if name not in known:
        known[name] = kind.attribute(name)
    return known[name]


@lower_getattr_generic(Object)  # type: ignore[untyped-decorator]
def _read_attribute(context: Any, builder: Any, kind: Object, value: Any, name: str) -> Any:
    return attribute_of(kind, name).emit(Emitter(context, builder), value)


@lower_constant(Object)  # type: ignore[untyped-decorator]
def _constant(context: Any, builder: Any, kind: Object, value: Constant) -> Any:
    return kind.constant(Emitter(context, builder), value.value)


@typeof_impl.register(Constant)  # type: ignore[untyped-decorator]
def _type_of_constant(value: Constant, _: object) -> Object:
    return value.type


@lower_builtin("getiter", Iterable)  # type: ignore[untyped-decorator]
def _begin(context: Any, builder: Any, sig: Any, values: Sequence[Any]) -> Any:
    out = Emitter(context, builder)
    return out.pack(sig.return_type, [values[0], out.variable(context.get_constant(types.int64, 0))])


@lower_builtin("iternext", Iterator)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, sig: Any, values: Sequence[Any], result: Any) -> None:
    result.set_valid(sig.args[0].step(Emitter(context, builder), values[0], result.yield_))
