"""One running call of a hook, and what its stack says about it."""

import dis
import os
import sys
from collections.abc import Callable
from types import CodeType, FrameType

from msgspec import Struct

from talos.game.blame import ENGINE, is_users

_ENGINE = f"{ENGINE}{os.sep}", f"{ENGINE.name}{os.sep}"  # the second is how an export names its files
_COMPILERS = ("talos.ecs.jit.", "talos.ecs.compiler.", "numba.", "llvmlite.", "importlib.")
_BAKERS = ("talos.nav.bake.", "talos.nav.weave.")  # they end, and the game cannot spread their work over ticks
_DEBUGGERS = ("bdb", "pdb")


class Overrun(BaseException):
    """Raised inside a hook that is over its budget. It is no `Exception`, so `except Exception` lets it by."""


class Call(Struct, gc=False, eq=False):
    """Made for every call, so it is cheap. The frame that runs the hook holds it in a local named `call`."""

    outer: "Call | None"  # as when a hook despawns an entity, whose `dispose` runs at once
    thread: int
    phase: str
    overran_ms: float = 0.0  # set by the watchdog, when it gives up on this call
    tidy: Callable[[], None] | None = None  # undoes what was done to the thread to stop it


def frames_of(call: Call, top: FrameType | None) -> list[FrameType]:
    """Return the frames from the hook's own inwards, up to any other hook's; none if it has returned."""
    frames: list[FrameType] = []
    while top is not None:
        if top.f_globals.get("__name__") == "talos.game.scripts" and "call" in top.f_code.co_varnames:
            if top.f_locals.get("call") is call:
                # What the engine does once a hook has ended is not the hook's.
                return [] if not frames or frames[-1].f_globals is top.f_globals else frames[::-1]
            frames.clear()
        else:
            frames.append(top)
        top = top.f_back
    return []


def is_own(code: CodeType, hook: CodeType) -> bool:
    """Return whether `code` is the game's. The hook's file is, even where the game is installed as a library."""
    return code.co_filename == hook.co_filename or is_users(code.co_filename)


def interruptible(frames: list[FrameType]) -> list[FrameType]:
    """Return the frames in which an exception leaves the engine whole: the game's, and those of libraries it calls."""
    found, safe = [], True
    for frame in frames:
        if is_own(frame.f_code, frames[0].f_code):
            safe = True
        elif frame.f_code.co_filename.startswith(_ENGINE):
            safe = False
        if safe:
            found.append(frame)
    return found


def is_compiling(frames: list[FrameType]) -> bool:
    """Return whether the hook is waiting for a compiler, a bake or an import, and not for code of the game's own."""
    for frame in reversed(frames):
        if is_own(frame.f_code, frames[0].f_code):
            break
        if f"{frame.f_globals.get('__name__')}.".startswith(_COMPILERS + _BAKERS):
            return True
    return False


def is_debugged(frames: list[FrameType]) -> bool:
    """Return whether pdb is at work in the hook, or an editor's debugger is in the process."""
    tracers = (getattr(frame.f_trace, "__module__", None) for frame in frames)
    modules = (frame.f_globals.get("__name__") for frame in frames)
    return "pydevd" in sys.modules or any(name in _DEBUGGERS for name in (*tracers, *modules))


def is_sleeping(frame: FrameType) -> bool:
    """Return whether a frame is at a line that calls `sleep`."""
    line = frame.f_lineno
    return "sleep" in frame.f_code.co_names and any(
        step.argval == "sleep" and step.positions is not None and step.positions.lineno == line
        for step in dis.get_instructions(frame.f_code)
    )


def is_idling(frame: FrameType) -> bool:
    """Return whether a frame is at a jump to itself, which is what `while True: pass` on one line can come to."""
    steps = dis.get_instructions(frame.f_code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset == frame.f_lasti for step in steps)
