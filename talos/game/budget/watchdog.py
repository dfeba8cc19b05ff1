"""The one thread that looks in on every game's running hook, so that a call which returns soon is never timed."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakSet

from talos.game.budget.call import Call, frames_of, is_compiling, is_debugged, is_sleeping
from talos.game.budget.interrupt import Interrupter

log = logging.getLogger(__name__)

INTERVAL = 0.05  # seconds between looks
_HURRIED = 0.002  # while a hook on another thread than the main one is being stopped
_SLEEP_RATE = 0.1  # low, since what an honest hook polls for takes longer on a busy machine
_MOST_A_LOOK = 0.25  # a virtual machine that was held up may count all that time as the thread's


def cpu_seconds(thread: int) -> float:
    """Return the processor time that a thread has used; the whole process's, on a system that does not say."""
    if hasattr(time, "pthread_getcpuclockid"):
        return time.clock_gettime(time.pthread_getcpuclockid(thread))
    return time.process_time()


@dataclass(slots=True)
class _Account:
    opened: float
    charged: float = 0.0
    interrupter: Interrupter | None = None


class Meter:
    """Charges one game's running hook for the processor time that it uses, which a busy machine does not add to."""

    def __init__(self, allowance: Callable[[Call], float]) -> None:
        self.call: Call | None = None  # the innermost; only the game's thread writes it
        self._allowance = allowance
        self._accounts: dict[Call, _Account] = {}
        self._cpu = 0.0

    def look(self) -> float:
        """Charge for the time since the last look, stop a call that is over, and return how soon to look again."""
        calls, call = [], self.call
        while call is not None:
            calls.append(call)
            call = call.outer
        known = self._accounts
        self._accounts = {call: known.get(call) or _Account(time.perf_counter()) for call in calls}
        if not calls:
            return INTERVAL
        before, self._cpu = self._cpu, cpu_seconds(calls[0].thread)
        # The innermost call that lasted all that time pays, so a loop of despawns is not blamed on a `dispose`.
        call = next((call for call in calls if call in known), None)
        if call is None or not (allowance := self._allowance(call)):
            return INTERVAL
        account = known[call]
        if account.interrupter is None:
            account.charged += _charge(call, self._cpu - before)
            if account.charged < allowance:
                return INTERVAL
            account.interrupter = Interrupter(call, lambda: self.call)
            call.overran_ms = max(account.charged, time.perf_counter() - account.opened) * 1000
        account.interrupter.poke()
        return INTERVAL if call.thread == threading.main_thread().ident else _HURRIED


def _charge(call: Call, used: float) -> float:
    if used <= 0:
        return 0.0
    frames = frames_of(call, sys._current_frames().get(call.thread))
    if not frames or is_compiling(frames) or is_debugged(frames):
        return 0.0
    # It has run since the last look and sleeps again, as a loop that waits for a later tick does.
    return max(min(used, _MOST_A_LOOK), INTERVAL * _SLEEP_RATE if is_sleeping(frames[-1]) else 0.0)


class _Watchdog:
    """Its thread runs only while some game has behaviours."""

    def __init__(self) -> None:
        self._meters: WeakSet[Meter] = WeakSet()
        self._lock = threading.Lock()
        self._running = False

    def watch(self, meter: Meter) -> None:
        with self._lock:
            self._meters.add(meter)
            if not self._running:
                threading.Thread(target=self._run, name="talos-watchdog", daemon=True).start()
                self._running = True

    def forget(self, meter: Meter) -> None:
        with self._lock:
            self._meters.discard(meter)

    def revive(self) -> None:
        """Start again in a forked process, which has the games and not the thread."""
        self._lock, self._running = threading.Lock(), False
        for meter in list(self._meters):
            self.watch(meter)

    def _run(self) -> None:
        while wait := self._round():
            time.sleep(wait)

    def _round(self) -> float:
        with self._lock:
            meters = list(self._meters)
            self._running = bool(meters)
        try:
            return min((meter.look() for meter in meters), default=0.0)
        except OSError as error:
            log.debug("a game's thread ended as its clock was read: %s", error)
            return INTERVAL


WATCHDOG = _Watchdog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=WATCHDOG.revive)
