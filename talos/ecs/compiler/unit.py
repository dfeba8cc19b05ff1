"""Unit: the compilation of one program, function by function."""

import inspect
from functools import cache, partial
from types import FunctionType
from typing import Any

from numba import types
from numba.core import compiler

from talos.ecs.compiler.cells import Cell
from talos.ecs.compiler.constants import adapt
from talos.ecs.compiler.diagnosis import explain
from talos.ecs.compiler.emitter import Action, Emitter
from talos.ecs.compiler.objects import Callee, describe, refusal
from talos.ecs.compiler.pipeline import Pipeline, Subject, subject
from talos.ecs.compiler.records import Value
from talos.ecs.compiler.toolchain import TARGET, TYPING, Library
from talos.ecs.compiler.vectors import Vector, vector_types
from talos.ecs.fields import Field
from talos.ecs.jit.loader import LINE_BITS
from talos.ecs.jit.program import Program, references
from talos.ecs.schema import Schema
from talos.errors import CompileError

_OWN_PACKAGES = ("talos.ecs.", "talos.math.")


def _is_own(function: FunctionType) -> bool:
    return (function.__module__ or "").startswith(_OWN_PACKAGES)


def _is_maths(function: FunctionType) -> bool:
    return (function.__module__ or "").startswith("talos.math.")


def _borrows_locals(kind: Any) -> bool:
    inner = kind if isinstance(kind, types.BaseTuple) else [kind.type] if isinstance(kind, types.Optional) else []
    return isinstance(kind, types.IteratorType) or any(map(_borrows_locals, inner))


class Unit:
    """Compiles a program's functions on demand, once for each set of argument types, and notes what they touch.

    In a system's unit the user's code can neither make a pointer nor index without a check.
    The engine's kernels and the maths have no program, and share one unit so that they share their helpers.
    """

    def __init__(self, program: Program | None, allocates: bool = False) -> None:
        self.program: Any = program
        self.reads: set[tuple[int, int]] = set()
        self.writes: set[tuple[int, int]] = set()
        self._checked, self._allocates = program is not None, allocates
        self._helpers: dict[FunctionType, Callee] = {}
        self._compiled: dict[tuple[FunctionType, tuple[Any, ...]], Action] = {}
        self._open: list[FunctionType] = []
        self._values: dict[Schema, Value] = {}

    @property
    def vectors(self) -> dict[type, Vector]:
        """The maths types, which all units share."""
        return _vectors()

    def cell(self, field: Field) -> Cell:
        """Return how to read and write a field."""
        return Cell(field, self.vectors)

    def value_type(self, schema: Schema) -> Value:
        """Return the type of a declared class's instances."""
        if schema not in self._values:
            self._values[schema] = Value(self, schema)
        return self._values[schema]

    def helper(self, function: Any) -> Callee:
        """Return a plain function as something that compiled code can call."""
        if _is_maths(function) and self is not shared_unit():
            return shared_unit().helper(function)
        if function not in self._helpers:
            shape = inspect.signature(function, follow_wrapped=False)
            self._helpers[function] = Callee(
                function.__name__, partial(self._resolve, function), shape, adapt=self._adapter(function)
            )
        return self._helpers[function]

    def constant(self, value: Any) -> Any:
        """Return what stands for one of the user's values; raises TalosError with the remedy if nothing can."""
        return adapt(self, value, trusted=False)

    def _adapter(self, function: FunctionType) -> Any:
        return partial(adapt, self, trusted=not self._checked or _is_own(function))

    def _resolve(self, function: FunctionType, *kinds: Any) -> Action:
        # One compilation serves every number, but a name stays a constant so that its symbol is one too.
        given = kinds
        kinds = tuple(kind if isinstance(kind, types.StringLiteral) else types.unliteral(kind) for kind in given)
        if function.__code__.co_flags & (inspect.CO_VARARGS | inspect.CO_GENERATOR):
            raise refusal(f"{function.__name__}() takes *args or yields, which cannot be compiled")
        if function in self._open:
            raise refusal(f"{function.__name__}() calls itself, which cannot be compiled; use a loop")
        if (function, kinds) not in self._compiled:
            self._open.append(function)
            try:
                self._compiled[function, kinds] = self._compile(function, kinds)
            finally:
                self._open.pop()
        action = self._compiled[function, kinds]
        return Action(action.type, lambda out, *values: action.emit(out, *map(out.cast, values, given, kinds)))

    def _flags(self, function: FunctionType) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model, flags.nrt = "numpy", self._allocates
        flags.boundscheck = self._checked and not _is_own(function)
        flags.forceinline = self._checked or _is_maths(function)  # a loop vectorises only if it calls nothing
        return flags

    def _compile(self, function: FunctionType, kinds: tuple[Any, ...]) -> Action:
        site, hidden = 0, _is_maths(function) or (self._checked and _is_own(function))
        if self._checked and not hidden and function in self.program.functions:
            site = (self.program.functions.index(function) + 1 << LINE_BITS) - function.__code__.co_firstlineno
        token = subject.set(Subject(references(function), self._adapter(function), site))
        try:
            library = Library(function.__name__)
            result = compiler.compile_extra(
                TYPING, TARGET, function, kinds, None, self._flags(function), {}, library, Pipeline
            )
        except CompileError:
            raise
        except Exception as error:  # numba fails in many ways, and a user should see none of them
            if hidden:
                given = ", ".join(map(describe, kinds))
                raise refusal(f"{function.__qualname__}() cannot take ({given})") from error
            raise explain(error, function) from (None if self._checked else error)
        finally:
            subject.reset(token)
        if _borrows_locals(result.signature.return_type):
            raise refusal(f"{function.__name__}() returns an iterator; loop over it inside that function")

        def emit(out: Emitter, *values: Any) -> Any:
            out.context.add_linking_libs([library])
            return out.context.call_internal(out.builder, result.fndesc, result.signature, values)

        return Action(result.signature.return_type, emit)


@cache
def shared_unit() -> Unit:
    """Return the unit of the engine's own code."""
    return Unit(None)


@cache
def _vectors() -> dict[type, Vector]:
    return vector_types(shared_unit().helper)
