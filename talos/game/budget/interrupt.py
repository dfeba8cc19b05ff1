"""Raises `Overrun` in a running hook from another thread, and never in the middle of the engine's own code."""

import ctypes
import sys
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import compress, starmap
from operator import is_, methodcaller
from types import CodeType, FrameType
from typing import Any

from talos.game.budget.call import Call, Overrun, frames_of, interruptible, is_idling, is_own

_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)
_run_on_main_thread = ctypes.PYFUNCTYPE(ctypes.c_int, _Callback, ctypes.c_void_p)(
    ("Py_AddPendingCall", ctypes.pythonapi)
)
_raise_in_thread = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_ulong, ctypes.py_object)(
    ("PyThreadState_SetAsyncExc", ctypes.pythonapi)
)
_waiting: deque["Interrupter"] = deque()


def _arm_waiting(_: object) -> int:
    while _waiting:
        _waiting.popleft().arm(sys._getframe(1))
    return 0


_ARM_WAITING = _Callback(_arm_waiting)


class Interrupter:
    """Stops one call. `poke` is repeated until the call has ended, since a hook may catch what is raised."""

    def __init__(self, call: Call, innermost: Callable[[], Call | None]) -> None:
        self._call, self._innermost = call, innermost
        self._hook: CodeType | None = None  # once it is being traced
        self._displaced: Any = None  # a coverage tool's trace function
        self._reached: dict[int, int] = {}  # by frame, its last instruction
        self._tried: set[tuple[CodeType, int]] = set()
        self._asked = self._armed = self._raised = False

    def poke(self) -> None:
        """Try to stop the call. This is for the watchdog's thread."""
        thread = self._call.thread
        if thread == threading.main_thread().ident:
            if self._armed:  # it gets a turn to run in, however long arming took
                self._armed = False
            elif not self._asked:
                self._asked = True
                _waiting.append(self)
            if _waiting:  # asked again each time, since Python refuses while its own queue is full
                _run_on_main_thread(_ARM_WAITING, None)
            return
        # Python runs code on no other thread for us, so there it must be caught at a good moment.
        top = sys._current_frames().get(thread)
        if top in interruptible(frames_of(self._call, top)):
            # Built-in iterators run no bytecode, so the GIL is held from the second look until the exception is set.
            tops = map(methodcaller("get", thread), starmap(sys._current_frames, [()]))
            any(starmap(_raise_in_thread, compress([(thread, Overrun)], map(partial(is_, top), tops))))

    def arm(self, top: FrameType) -> None:
        """Trace the hook, so as to raise at its next loop or call. This is for the hook's own thread."""
        try:
            if frames := frames_of(self._call, top):
                self._trace(frames)
        finally:
            self._armed, self._asked = True, False

    def _trace(self, frames: list[FrameType]) -> None:
        if self._hook is None:
            self._hook, self._displaced = frames[0].f_code, sys.gettrace()
            self._call.tidy = self._disarm
        if not self._raised:  # it has nowhere else to be stopped
            self._tried.clear()
        self._raised = False
        for frame in interruptible(frames):
            frame.f_trace, self._reached[id(frame)] = self._on_line, frame.f_lasti
            if is_idling(frame):  # Python 3.11 reports no line for that
                frame.f_trace_opcodes = True
        sys.settrace(self._on_call)

    def _disarm(self) -> None:
        sys.settrace(self._displaced)
        self._call.tidy = None

    def _on_call(self, frame: FrameType, event: str, argument: object) -> None:
        if self._hook is not None and self._innermost() is self._call and is_own(frame.f_code, self._hook):
            self._raise_at(frame)

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event in ("line", "opcode"):
            # Only at the head of a loop: at the last line of a `with`, an exception would skip its `__exit__`.
            looped, self._reached[id(frame)] = frame.f_lasti <= self._reached[id(frame)], frame.f_lasti
            if looped:
                self._raise_at(frame)
        return self._on_line

    def _raise_at(self, frame: FrameType) -> None:
        """Raise, unless that was caught here before: a loop further out may be outside the `try`."""
        if (place := (frame.f_code, frame.f_lasti)) not in self._tried:
            self._tried.add(place)
            self._raised = True
            raise Overrun
