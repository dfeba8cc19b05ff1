"""Turns machine code into a built-in function of this process, compiling it first if the cache lacks it."""

import ctypes
import gc
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NoReturn

import llvmlite.binding as llvm

from talos.ecs.jit import cache as disk
from talos.ecs.jit.cache import Machine
from talos.ecs.jit.program import Program
from talos.errors import TalosError

ENTRY = "talos_entry"
LINE_BITS = 20  # a fault's site is `(function's index + 1) << LINE_BITS | line within it`
_FASTCALL = 0x80


class _MethodDef(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("code", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


class _Raised(ctypes.Structure):
    """How numba's calling convention describes an exception."""

    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_int32), ("digest", ctypes.c_void_p))


_new_function = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)
_lock = threading.RLock()
_loaded: dict[str, tuple[Machine, _MethodDef, Any]] = {}  # for good: a function made from one may outlive any owner


def compile_count() -> int:
    """Return how many functions this process has compiled, or loaded from the cache."""
    return len(_loaded)


def is_cached(program: Program) -> bool:
    """Return whether `load` would have nothing to compile."""
    return program.digest in _loaded or disk.fetch(program.digest) is not None


def load(program: Program, build: Callable[[], Machine]) -> tuple[Callable[..., Any], Machine]:
    """Return a program as a function, and its machine code. `build` compiles it, if that must be done."""
    with _lock:
        if program.digest not in _loaded:
            machine = disk.fetch(program.digest)
            if machine is None:
                _announce()
                machine = _without_collections(build)
                disk.store(program.digest, machine)
            engine = _link(machine)
            name = program.function.__name__.encode()
            _loaded[program.digest] = machine, _MethodDef(name, engine.get_function_address(ENTRY), _FASTCALL), engine
    machine, definition, _ = _loaded[program.digest]
    return _new_function(ctypes.addressof(definition), partial(_raise_fault, program), None), machine


def _without_collections(build: Callable[[], Machine]) -> Machine:
    """Compile with the garbage collector at rest: numba makes so many objects that it would take a tenth longer."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return build()
    finally:
        if collecting:
            gc.enable()


@cache
def _announce() -> None:
    if sys.stderr:
        sys.stderr.write("talos: compiling to machine code; the next start will be quick\n")


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())


def _link(machine: Machine) -> Any:
    # An engine for each function: numba's names repeat from one process to the next, and would clash in one.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target().create_target_machine(jit=True))
    for name in machine.needs:
        if hasattr(ctypes.pythonapi, name):
            llvm.add_symbol(name, ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
        elif not llvm.address_of_symbol(name):
            from talos.ecs.compiler.toolchain import install_runtime

            install_runtime()
    engine.add_object_file(llvm.ObjectFileRef.from_data(machine.code))
    engine.finalize_object()
    return engine


def _raise_fault(program: Program, site: int, raised: int) -> NoReturn:
    """Raise what compiled code raised, with the line that it came from."""
    from talos.ecs.compiler.toolchain import exception_in

    error: BaseException = TalosError("compiled code failed")
    if raised:
        info = _Raised.from_address(raised)
        error = exception_in(info.data, ctypes.string_at(info.data, info.size), ctypes.string_at(info.digest, 20))
    function = program.functions[max(0, (site >> LINE_BITS) - 1)]
    line = function.__code__.co_firstlineno + site % (1 << LINE_BITS)
    place = f"{function.__code__.co_filename}:{line}: in {function.__name__}"
    if isinstance(error, TalosError):
        raise type(error)(f"{place}: {error}")
    raise TalosError(f"{place}: {type(error).__name__}: {error}; set TALOS_JIT=0 to debug it as Python") from error
