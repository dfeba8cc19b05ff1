"""What a name from outside a function becomes inside it: a constant, something to call, or a refusal."""

import builtins
import enum
import math
from types import ModuleType
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from talos.ecs.compiler.objects import Callee, Constant
from talos.ecs.compiler.pointers import INTRINSICS
from talos.ecs.compiler.spans import constant_array
from talos.ecs.compiler.substitutes import SUBSTITUTES
from talos.ecs.compiler.symbols import SHARED, SYMBOL_OF, enum_constructor, enum_type
from talos.ecs.fields import enum_code
from talos.ecs.jit.program import UNDEFINED, helper_in
from talos.ecs.symbols import symbol_of
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.ecs.compiler.unit import Unit

MOST_CONSTANT_BYTES = 4 << 20
MOST_CONSTANT_ITEMS = 256
_BUILT_IN = "abs bool divmod enumerate float int len max min pow range round sum zip".split()  # noqa: SIM905
_ALLOWED = {*(getattr(builtins, name) for name in _BUILT_IN), *filter(callable, vars(math).values())}
_OUTSIDE = "time datetime os sys io _io posix nt pathlib logging".split()  # noqa: SIM905


def adapt(unit: "Unit", value: Any, trusted: bool) -> Any:
    """Return what stands for a value in compiled code; raises TalosError with the remedy if nothing can."""
    if isinstance(value, enum.Enum):
        return int(value) if isinstance(value, int) else Constant(enum_type(type(value)), enum_code(value))
    if isinstance(value, np.generic) and not trusted:
        return value.item()
    if isinstance(value, bool | int | float | str | np.generic | None):
        return value
    if isinstance(value, Callee):
        return Constant(value)
    if type(value) in unit.vectors:
        return Constant(unit.vectors[type(value)], value)
    if isinstance(value, tuple | list | frozenset):
        return _sequence(unit, value, trusted)
    if isinstance(value, np.ndarray) and not trusted:
        return _array(value)
    if isinstance(value, msgspec.Struct) and value.__struct_config__.frozen:
        return Constant(SHARED, symbol_of(value))
    if hasattr(value, "__schema__"):
        return _declared(unit, value)
    if callable(value) and (callee := _callee(unit, value, trusted)):
        return Constant(callee)
    if value is not UNDEFINED and (trusted or _numba_may_have(value)):
        return value
    raise TalosError(_remedy(value))


def _sequence(unit: "Unit", items: Any, trusted: bool) -> tuple[Any, ...]:
    if len(items) > MOST_CONSTANT_ITEMS:
        raise TalosError(f"has over {MOST_CONSTANT_ITEMS} items; make it a numpy array")
    ordered = sorted(items, key=repr) if isinstance(items, frozenset) else items
    try:
        adapted = [adapt(unit, item, trusted) for item in ordered]
    except TalosError as error:
        raise TalosError(f"holds an item that {error}") from None
    if hasattr(items, "_fields"):  # as they are declared, so that all the rows of a table have one type
        hints = getattr(type(items), "__annotations__", {})
        declared = [getattr(hint, "__forward_arg__", hint) for hint in map(hints.get, items._fields)]
        pairs = zip(adapted, declared, strict=True)
        return type(items)._make(  # type: ignore[no-any-return]
            float(item) if type(item) is int and hint in (float, "float") else item for item, hint in pairs
        )
    if {type(item) for item in adapted} == {int, float}:  # a tuple can be indexed by a variable if it has one type
        adapted = [float(item) for item in adapted]
    return tuple(adapted)


def _array(array: Any) -> Constant:
    if array.dtype.kind not in "biuf" or array.dtype == np.float16 or not array.ndim or not array.dtype.isnative:
        raise TalosError("is not an array of plain numbers")
    if array.nbytes > MOST_CONSTANT_BYTES:
        raise TalosError(f"is over {MOST_CONSTANT_BYTES >> 20} MiB; keep it in a resource, as a talos.Array field")
    return Constant(constant_array(array.dtype, array.shape), array.tobytes())


def _declared(unit: "Unit", value: Any) -> Constant:
    schema = value.__schema__
    kind = unit.value_type(schema)
    if isinstance(value, type):
        return Constant(kind.constructor)
    for field in schema.objects:
        if field.required or repr(getattr(value, field.name)) != repr(field.default()):
            raise TalosError(f"sets {field}, which holds Python objects; a system can only give it its default")
    return Constant(kind, tuple(getattr(value, field.name) for field in schema.numeric))


def _callee(unit: "Unit", value: Any, trusted: bool) -> Callee | None:
    if isinstance(value, type):
        if issubclass(value, enum.Enum):
            return enum_constructor(value)
        return unit.vectors[value].constructor if value in unit.vectors else None
    if value is symbol_of:
        return SYMBOL_OF
    if trusted and getattr(value, "__module__", "") == "talos.ecs.memory":
        return INTRINSICS[value]
    substitute = None if trusted else next((ours for theirs, ours in SUBSTITUTES.items() if theirs is value), None)
    function = substitute or helper_in(value)
    return unit.helper(function) if function and function.__module__ not in _OUTSIDE else None


def _numba_may_have(value: Any) -> bool:
    """Return whether to leave a value to numba: only what can neither allocate, nor point, nor differ between runs."""
    if isinstance(value, type):
        return issubclass(value, BaseException | np.number) or value in _ALLOWED
    return isinstance(value, np.ufunc) or (callable(value) and any(value is allowed for allowed in _ALLOWED))


def _remedy(value: Any) -> str:
    owner = getattr(value, "__self__", None)
    home = (owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__) if owner is not None else ""
    home = home or getattr(value, "__name__" if isinstance(value, ModuleType) else "__module__", "") or ""
    if value is UNDEFINED:
        return "is not defined"
    if "random" in home:
        return (
            "would not repeat in a replay; take a parameter `me: talos.Self`, and use me.random() or me.uniform(a, b)"
        )
    if value is print:
        return "cannot be compiled; set TALOS_JIT=0 to run systems as Python, or emit an event"
    if value is reversed:
        return "cannot be compiled; count down with range(n - 1, -1, -1)"
    if home in _OUTSIDE:
        return "reaches outside the game; count time with dt, and do the rest in a plain function or a behaviour"
    if callable(value) or isinstance(value, ModuleType):
        return "cannot be compiled; a system can use `math`, vectors, components and your own plain functions"
    return f"is a {type(value).__name__}, which cannot be compiled; use a tuple, a NamedTuple or a resource"
