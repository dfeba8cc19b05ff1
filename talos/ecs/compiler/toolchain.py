"""The parts of numba that are not its public API, which is why its version is pinned."""

from typing import Any

from numba.core import codegen, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

TYPING: Any = cpu_target.typing_context
TARGET: Any = cpu_target.target_context


class Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that numba neither loads nor, unless it is `whole`, optimises: that is done once, at the end."""

    def __init__(self, name: str, whole: bool = False) -> None:
        super().__init__(TARGET.codegen(), name)
        self._whole = whole

    def _optimize_final_module(self) -> None:
        if self._whole:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def object_file(self) -> tuple[bytes, list[str]]:
        """Return the machine code, and the symbols that it takes from the process."""
        self.finalize()
        module = self._final_module
        wanted = [value for value in (*module.functions, *module.global_variables) if value.is_declaration]
        needs = [value.name for value in wanted if not value.name.startswith("llvm.")]
        return self._codegen._tm.emit_object(module), needs


def install_runtime() -> None:
    """Make numba's own helper functions available to machine code that is about to be loaded."""
    with global_compiler_lock:
        rtsys.initialize(TARGET)


def exception_in(address: int, data: bytes, digest: bytes) -> BaseException:
    """Return the exception that numba built into machine code as a constant."""
    try:
        kind, args, _ = serialize._numba_unpickle(address, data, digest)
        error: BaseException = kind(*(arg for arg in args or () if isinstance(arg, str | int | float)))
    except (ImportError, AttributeError, TypeError):  # a class of the user's, under the module name of an earlier run
        return RuntimeError("it raised an exception")
    return error
