"""`@kernel`: the engine's own compiled functions over arrays."""

from collections.abc import Callable
from functools import cached_property
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

from talos.ecs.jit.cache import Machine
from talos.ecs.jit.loader import is_cached, load
from talos.ecs.jit.program import Program

P = ParamSpec("P")
R = TypeVar("R")


class Kernel(Generic[P, R]):
    """A function that is compiled, or loaded from the cache, when it is first needed. Indexing is not checked."""

    def __init__(self, function: Callable[P, R], signature: str, nogil: bool) -> None:
        self.py_func = cast(FunctionType, function)
        self.__doc__ = function.__doc__
        self._signature, self._nogil = signature, nogil
        self._compiled: Callable[P, R] | None = None

    def prepare(self) -> Callable[P, R]:
        """Compile or load it now. Return the built-in function, which is quicker to call than this object."""
        if self._compiled is None:
            self._compiled, _ = load(self._program, lambda: self._build(self._program))
        return self._compiled

    def is_cached(self) -> bool:
        """Return whether `prepare` would have nothing to compile."""
        return is_cached(self._program)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """Run it. Arguments go by position."""
        return (self._compiled or self.prepare())(*args, **kwargs)

    @cached_property
    def _program(self) -> Program:
        return Program(self.py_func, salt=(self._signature, self._nogil))

    def _build(self, program: Program) -> Machine:
        from talos.ecs.compiler import compile_kernel

        return compile_kernel(program, self._signature, self._nogil)


def kernel(signature: str, nogil: bool = False) -> Callable[[Callable[P, Any]], Kernel[P, Any]]:
    """Declare a kernel, with a signature such as `i8(const f4[:, ::1], i8[::1], f8)`.

    Numbers are `b1`, `i1` to `i8`, `u1` to `u8`, `f4` and `f8`. `[::1]` marks a contiguous array, `[:]` any other,
    and `const` one that is only read. `obj` is the address of a Python object. A last `*obj` stands for any
    further arguments, which the function takes as two: the address of their addresses, and how many they are.
    """
    return lambda function: Kernel(function, signature, nogil)
