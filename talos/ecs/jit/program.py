"""Program: a function with everything that it refers to, which is what gets compiled and what the cache is keyed by."""

import builtins
import dis
import enum
import hashlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from types import CodeType, FunctionType
from typing import Any

import msgspec
import numpy as np

from talos.ecs import memory
from talos.ecs.fields import enum_code
from talos.ecs.schema import Schema
from talos.ecs.symbols import symbol_of

Chain = tuple[str, ...]  # a name from outside a function and the attributes taken of it: ("math", "pi")
UNDEFINED = object()
_SCALARS = (bool, int, float, str, type(None), np.generic)
_INTRINSIC_MODULES = (memory.__name__, symbol_of.__module__)
_ATTRIBUTE_FLAGS = int(sys.version_info >= (3, 12))  # bits of an argument below the index of its name
_LIBRARIES = ("numpy", "numba")


def helper_in(value: object) -> FunctionType | None:
    """Return the plain function that the compiler takes `value` for, if it is one."""
    value = getattr(value, "py_func", value) if callable(value) else value  # someone's own `@njit`
    if not isinstance(value, FunctionType) or value.__module__ in _INTRINSIC_MODULES:
        return None
    return None if (value.__module__ or "").partition(".")[0] in _LIBRARIES else value


def member_of(cls: type, name: str) -> Any:
    """Return the plain method or the property that a class has under `name`, or None."""
    member = inspect.getattr_static(cls, name, None)
    return member if isinstance(member, FunctionType | property) else None


def class_constant(cls: type, name: str) -> Any:
    """Return the class variable or the static method that instances have under `name`, or UNDEFINED."""
    member = UNDEFINED if name.startswith("__") else inspect.getattr_static(cls, name, UNDEFINED)
    if isinstance(member, staticmethod):
        return member.__func__
    return UNDEFINED if hasattr(type(member), "__get__") else member


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _variables(code: CodeType) -> tuple[str, ...]:
    """Return a function's variables, as its instructions number them."""
    return *code.co_varnames, *(name for name in code.co_cellvars if name not in code.co_varnames), *code.co_freevars


@lru_cache(maxsize=4096)
def _chains(code: CodeType) -> list[Chain]:
    chains: list[Chain] = []
    for part in _codes(code):
        following, high = False, 0
        targets = set(dis.findlabels(part.co_code))  # type: ignore[arg-type]  # it takes bytes; its stub is wrong
        # `dis.get_instructions` takes five times as long, and every start reads every kernel.
        for at, (op, low) in enumerate(zip(part.co_code[::2], part.co_code[1::2], strict=True)):
            name, argument, high = dis.opname[op], high | low, 0
            if name == "LOAD_GLOBAL":
                chains.append((part.co_names[argument >> 1],))
                following = True
            elif name == "LOAD_DEREF" and (variable := _variables(part)[argument]) in code.co_freevars:
                chains.append((variable,))
                following = True
            elif following and name in ("LOAD_ATTR", "LOAD_METHOD") and 2 * at not in targets:
                chains[-1] += (part.co_names[argument >> _ATTRIBUTE_FLAGS],)
            elif name == "EXTENDED_ARG":
                high = argument << 8
            elif name != "CACHE":
                following = False
    return chains


def references(function: FunctionType) -> dict[Chain, Any]:
    """Return the present value of each name, or dotted name, that a function takes from outside itself."""
    try:
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        enclosed = {name: cell.cell_contents for name, cell in cells}
    except ValueError:  # a variable of the enclosing function that has no value yet
        enclosed = {}
    found: dict[Chain, Any] = {}
    for name, *attributes in _chains(function.__code__):
        scope = next((names for names in (enclosed, function.__globals__) if name in names), vars(builtins))
        chain, value = (name,), scope.get(name, UNDEFINED)
        for attribute in attributes:
            member = UNDEFINED if isinstance(value, _SCALARS) else getattr(value, attribute, UNDEFINED)
            if member is UNDEFINED or (getattr(member, "__self__", None) is value and not inspect.ismodule(value)):
                break  # a method of a constant is the compiler's to call
            chain, value = (*chain, attribute), member  # type: ignore[assignment]
        found[chain] = value
    return found


def _fact(value: Any) -> str:
    """Return what tells a value with no parts from any other that would compile differently."""
    if isinstance(value, enum.Enum):
        return f"{value!r}={enum_code(value)}"
    if isinstance(value, str) or (isinstance(value, msgspec.Struct) and value.__struct_config__.frozen):
        return str(symbol_of(value))
    if isinstance(value, _SCALARS):
        return repr(value)
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    return f"{getattr(value, '__name__', '')} {getattr(value, '__module__', '') == 'math'}"


class Program:
    """A function, the helpers and declared classes that it reaches, and a digest of all that its code depends on."""

    def __init__(self, function: FunctionType, schemas: Iterable[Schema] = (), salt: object = "") -> None:
        self.function = function
        self.functions: list[FunctionType] = []
        self.schemas: list[Schema] = []
        self._names: dict[str, None] = {}
        self._facts = [repr(salt)]
        for schema in schemas:
            self._note(schema.cls)
        self._note(function)
        noted: set[tuple[Schema, str]] = set()
        while fresh := [pair for pair in product(self.schemas, self._names) if pair not in noted]:
            noted.update(fresh)
            for schema, name in fresh:
                self._note_member(schema, name)
        self.digest = hashlib.sha256("\0".join(self._facts).encode(errors="backslashreplace")).hexdigest()

    def _note_member(self, schema: Schema, name: str) -> None:
        """Add what a declared class has under a name that the code uses, since it may be used on an instance."""
        member = member_of(schema.cls, name) or class_constant(schema.cls, name)
        if name not in schema.by_name and member is not UNDEFINED:
            self._facts.append(f"{schema.name}.{name}")
            self._note(member if not isinstance(member, property) else [member.fget, member.fset])

    def _note(self, value: Any) -> None:
        """Add a value to the digest, and make sure that any symbol that the code holds has its value."""
        note = self._facts.append
        note(type(value).__name__)
        if function := helper_in(value):
            self._note_function(function)
        elif isinstance(value, enum.EnumType):
            self._note(list(value))
        elif isinstance(value, tuple | list | frozenset):
            note(str((len(value), getattr(value, "_fields", None), getattr(type(value), "__annotations__", None))))
            for item in sorted(value, key=repr) if isinstance(value, frozenset) else value:
                self._note(item)
        elif isinstance(value, CodeType):
            self._note_code(value)
        elif schema := getattr(value, "__schema__", None):
            self._note_declared(schema, value)
        else:
            note(_fact(value))

    def _note_function(self, function: FunctionType) -> None:
        if function in self.functions:
            self._facts.append(str(self.functions.index(function)))
            return
        self.functions.append(function)
        self._note_code(function.__code__)
        self._note((function.__defaults__, list((function.__kwdefaults__ or {}).items())))
        for chain, value in references(function).items():
            self._facts.append(".".join(chain))
            self._note(value)

    def _note_code(self, code: CodeType) -> None:
        # Lines count from the function's first, so that an edit above it does not cost a compilation.
        lines = [(start, (line or 0) - code.co_firstlineno) for start, _, line in code.co_lines() if line]
        shape = code.co_argcount, code.co_kwonlyargcount, code.co_varnames, code.co_freevars
        self._facts.append(repr((code.co_code, code.co_exceptiontable, code.co_names, shape, lines)))
        self._names.update(dict.fromkeys(code.co_names))
        self._note(code.co_consts)

    def _note_declared(self, schema: Schema, value: Any) -> None:
        if schema not in self.schemas:
            self.schemas.append(schema)
            self._facts.append(f"{schema.role} {schema.name}")
            for field in schema.fields:
                cell = getattr(field, "element", field)
                self._facts.append(f"{field.name} {field.kind} {cell.kind} {getattr(cell, 'choices', '')}")
                self._note(cell.base if cell.kind == "enum" else None)
                if field.numeric and not field.required:
                    self._note(field.encode(field.check(field.default())))
        self._facts.append(str(self.schemas.index(schema)))
        if not isinstance(value, type):
            self._note([field.encode(field.check(getattr(value, field.name))) for field in schema.numeric])
            self._note([repr(getattr(value, field.name)) for field in schema.objects])
