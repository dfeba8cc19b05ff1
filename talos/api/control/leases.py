"""The one lease on a game's input and clock: who has it, until when, and what that refuses to others."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from talos.api.control.held import Held
from talos.wire import LEASE_HEADER, ApiError


@dataclass(eq=False)
class Lease:
    """`owner` is the connection that took it. `let_go` must not block."""

    owner: object
    agent: str
    task: str
    seconds: float
    let_go: Callable[[Held], object]
    id: str = field(default_factory=lambda: f"lease_{secrets.token_hex(16)}")
    held: Held = field(default_factory=Held)
    gestures: dict[str, Callable[[], object]] = field(default_factory=dict)  # how to cancel each, by operation
    renewed: float = 0.0
    requests: int = 0  # in hand; it does not run out under a long step


class Leases:
    """Any thread may call these, and none of them waits for the game."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._lease: Lease | None = None
        self._lock = threading.RLock()

    def current(self) -> Lease | None:
        """Return the lease, having ended it if it has run out."""
        with self._lock:
            lease = self._lease
            if lease is not None and not lease.requests and self.clock() - lease.renewed >= lease.seconds:
                self.end(lease)
            return self._lease

    def begin(self, lease: Lease) -> None:
        with self._lock:
            if (other := self.current()) is not None:
                own = "this connection has it: renew it with drive.touch"
                raise _held(other, own if other.owner is lease.owner else "ask again when that ends")
            lease.renewed, self._lease = self.clock(), lease

    def renew(self, owner: object, id: str) -> Lease:
        """Return the lease, with all its time ahead of it again, if it is this one and `owner` took it."""
        with self._lock:
            lease = self.current()
            if lease is None or not _names(id, lease):
                raise ApiError("not_found", "that lease was released, ran out or never was; take one with drive.begin")
            if lease.owner is not owner:
                raise _held(lease, "only the connection that took a lease can use it here")
            lease.renewed = self.clock()
            return lease

    def end(self, lease: Lease) -> None:
        """The letting go is queued before the lease is free, so it comes before whatever anyone does next."""
        with self._lock:
            if self._lease is lease:
                for cancel in tuple(lease.gestures.values()):
                    cancel()
                lease.let_go(lease.held)
                self._lease = None

    def admit(self, id: str | None) -> Lease | None:
        """Refuse a request that does not name the lease, if there is one."""
        lease = self.current()
        if lease is not None and not _names(id or "", lease):
            raise _held(lease, f"send its id as {LEASE_HEADER}, or wait until it ends")
        return lease

    @contextmanager
    def driving(self, id: str | None, body: object) -> Iterator[None]:
        """Surround a request that uses the input or the clock."""
        with self._lock:
            if (lease := self.admit(id)) is not None:
                lease.held.note(body)
                lease.requests += 1
        try:
            yield
        finally:
            if lease is not None:
                self._finish(lease, body)

    def _finish(self, lease: Lease, body: object) -> None:
        with self._lock:
            lease.requests -= 1
            lease.renewed = self.clock()
            if self._lease is not lease:  # it ended meanwhile, and this may have been placed after the letting go
                late = Held()
                late.note(body)
                lease.let_go(late)


def _names(id: str, lease: Lease) -> bool:
    return secrets.compare_digest(id.encode(errors="replace"), lease.id.encode())


def _held(lease: Lease, remedy: str) -> ApiError:
    return ApiError("lease_held", f'"{lease.agent}" has the lease on input and the clock, for "{lease.task}"; {remedy}')
