"""Hands runs to workers, and a run whose worker dies to a new one."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple, Protocol

from talos.errors import TalosError
from talos.playtest.spec import RunSpec
from talos.playtest.workers.messages import Died, Playing, Refused, Reply

ATTEMPTS = 3
_WAKE = 0.2  # seconds; on Windows, Ctrl-C does not interrupt a wait


class Worker(Protocol):
    """Plays one run at a time. All but `interrupt` is called by the thread that made it."""

    def begin(self, spec: RunSpec) -> None:
        """Start a run."""

    def reply(self) -> Reply:
        """Wait for its next word. One that is gone, or silent for too long, has `Died`."""

    def interrupt(self) -> None:
        """Make `reply` return soon."""

    def close(self) -> None:
        """End it, and clear up after it."""


class News(NamedTuple):
    """A reply about a run. After the `last`, there are no more about that run."""

    run: int
    reply: Reply
    last: bool


class Pool:
    """Each worker has a thread here, which takes the next run as soon as it is free."""

    def __init__(self, hire: Callable[[], Worker], size: int, specs: Sequence[RunSpec]) -> None:
        self._hire = hire
        self._waiting = deque(specs)
        self._news: SimpleQueue[News | Exception] = SimpleQueue()
        self._lock = threading.Lock()
        self._workers: set[Worker] = set()
        self._over = False
        self._threads = [
            threading.Thread(target=self._work, name="talos-playtest", daemon=True)
            for _ in range(min(size, len(specs)))
        ]

    def play(self) -> Generator[News, None, None]:
        """Yield news until each run has had its last. Once this ends or is closed, no worker is left."""
        left = len(self._waiting)
        try:
            for thread in self._threads:
                thread.start()
            while left:
                try:
                    news = self._news.get(timeout=_WAKE)
                except Empty:
                    continue
                if isinstance(news, Exception):
                    raise news
                if isinstance(news.reply, Refused):
                    raise TalosError(news.reply.reason)
                left -= news.last
                yield news
        finally:
            with self._lock:
                self._over = True
                for worker in self._workers:
                    worker.interrupt()
            for thread in filter(threading.Thread.is_alive, self._threads):
                thread.join()

    def _work(self) -> None:
        worker = None
        try:
            while spec := self._next():
                for attempt in range(1, ATTEMPTS + 1):
                    worker = worker or self._engage()
                    if self._over or self._attempt(worker, spec, final=attempt == ATTEMPTS):
                        break
                    self._dismiss(worker)
                    worker = None
                    if self._over:
                        break
        except OSError as error:
            self._news.put(TalosError(f"cannot start a worker: {error}; free some memory or space, or use fewer"))
        except Exception as error:
            self._news.put(error)
        finally:
            if worker:
                self._dismiss(worker)

    def _next(self) -> RunSpec | None:
        with suppress(IndexError):
            return None if self._over else self._waiting.popleft()
        return None

    def _attempt(self, worker: Worker, spec: RunSpec, final: bool) -> bool:
        """Return whether the worker lived through the run."""
        worker.begin(spec)
        while isinstance(reply := worker.reply(), Playing):
            self._news.put(News(spec.run, reply, last=False))
        lived = not isinstance(reply, Died)
        self._news.put(News(spec.run, reply, last=lived or final))
        return lived

    def _engage(self) -> Worker:
        worker = self._hire()
        with self._lock:
            self._workers.add(worker)
        return worker

    def _dismiss(self, worker: Worker) -> None:
        with self._lock:
            self._workers.discard(worker)
        worker.close()
