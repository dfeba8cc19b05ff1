"""Compiles systems and kernels with numba. It is imported only when the cache lacks something.

Components, vectors and the special parameters are types of its own (`objects`), which a numba pipeline of its own
(`pipeline`) understands. The result is an object file with one entry, which Python calls directly (`entry`).
"""

from numba import types
from numba.core.compiler_lock import global_compiler_lock

from talos.ecs.compiler.entry import build_entry, parse_signature
from talos.ecs.compiler.loop import system_loop
from talos.ecs.compiler.unit import Unit, shared_unit
from talos.ecs.jit.cache import Machine
from talos.ecs.jit.program import Program
from talos.ecs.system import System
from talos.errors import CompileError


def compile_kernel(program: Program, signature: str, nogil: bool) -> Machine:
    """Return the machine code of one of the engine's kernels."""
    result, arguments = parse_signature(signature)
    with global_compiler_lock:
        try:
            return build_entry(shared_unit().helper(program.function), result, arguments, nogil)
        except CompileError:
            # Only a kernel that makes arrays is given numba's runtime, which costs every later start an import.
            unit = Unit(None, allocates=True)
            return build_entry(unit.helper(program.function), result, arguments, nogil)


def compile_system(program: Program, system: System) -> Machine:
    """Return the machine code of a system's loop, which takes the address of a job and dt."""
    with global_compiler_lock:
        unit = Unit(program)
        machine = build_entry(system_loop(unit, system), types.void, [types.int64, types.float64], system.parallel)
    return Machine(machine.code, machine.needs, sorted(unit.reads), sorted(unit.writes))
