"""Runs tool calls one at a time, in the order in which they came, on the thread that calls `work`."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from talos.agents.host import Host
from talos.agents.schemas import Json

_WAKE = 0.5  # seconds; a signal that another thread received is handled only once the main one wakes


@dataclass(eq=False)
class _Call:
    key: Hashable
    run: Callable[[], Json]
    reply: Future[Json | None] = field(default_factory=Future)
    wanted: bool = True


class Desk:
    """Any thread may `submit`, `cancel` and `finish`. A call that is cancelled or cut short has None for its reply."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._queue: SimpleQueue[_Call | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._open: list[_Call] = []
        self._in_hand: _Call | None = None
        self._shut = False

    def submit(self, key: Hashable, run: Callable[[], Json]) -> Future[Json | None]:
        call = _Call(key, run)
        with self._lock:
            if self._shut:
                call.reply.set_result(None)
            else:
                self._open.append(call)
                self._queue.put(call)
        return call.reply

    def cancel(self, key: Hashable) -> None:
        """Drop a call that waits, or ask the one in hand to give up."""
        with self._lock:
            for call in self._open:
                if call.key == key:
                    call.wanted = False
                    if call is self._in_hand:
                        self._host.cancelled.set()

    def finish(self) -> None:
        """Have `work` return once it has served the calls made so far."""
        self._queue.put(None)

    def work(self) -> None:
        try:
            while (call := self._next()) is not None:
                with self._lock:
                    self._in_hand = call
                    self._host.cancelled.clear()
                reply = call.run() if call.wanted else None
                with self._lock:
                    self._open.remove(call)
                call.reply.set_result(reply if call.wanted else None)
        finally:
            with self._lock:
                self._shut, left = True, self._open[:]
            for call in left:
                call.reply.set_result(None)

    def _next(self) -> _Call | None:
        while True:
            try:
                return self._queue.get(timeout=_WAKE)
            except Empty:
                continue
