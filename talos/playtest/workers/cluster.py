"""Workers on a Ray cluster. Each is an actor that keeps a local worker, so a run is played as it would be here."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import msgspec

from talos.ecs.threads import core_count
from talos.errors import TalosError
from talos.playtest.spec import RunSpec
from talos.playtest.workers.bundle import unpack
from talos.playtest.workers.head import start_head
from talos.playtest.workers.local import GRACE, LocalWorker
from talos.playtest.workers.messages import Died, Refused, Reply, decode_reply, encode
from talos.playtest.workers.pool import Worker

_KNOCK = 5.0  # seconds for a head to accept a connection
_POLL = 0.25  # seconds between looks at whether a wait is still wanted
_OWN = "local"  # the address of a cluster that is started for one playtest
_LOOPBACK = (_OWN, "localhost", "127.0.0.1", "::1")


class Node:
    """The actor. It takes and gives bytes, so that nothing of a game's is pickled."""

    def __init__(self, patience: float) -> None:
        self._folder = TemporaryDirectory(prefix="talos-project-", ignore_cleanup_errors=True)
        self._worker = LocalWorker(patience)
        self._path: Path | None = None

    def ready(self) -> bytes:
        return b""

    def begin(self, project: bytes, order: bytes) -> bytes:
        """Start a run, and return the first reply."""
        try:
            self._path = self._path or unpack(project, Path(self._folder.name))
        except TalosError as error:
            return encode(Refused(str(error)))
        spec = msgspec.msgpack.decode(order, type=RunSpec)
        self._worker.begin(msgspec.structs.replace(spec, path=str(self._path)))
        return self.reply()

    def reply(self) -> bytes:
        return encode(self._worker.reply())

    def close(self) -> bytes:
        self._worker.close()
        self._folder.cleanup()
        return b""


class RayWorker:
    """A `Node`, as the command sees it. It waits as long as it takes for the cluster to have a core free."""

    def __init__(self, ray: Any, project: object, patience: float) -> None:
        self._ray, self._project, self._patience = ray, project, patience
        self._actor = ray.remote(num_cpus=1)(Node).remote(patience)
        self._unwanted = threading.Event()
        self._order: bytes | None = None
        self._placed = False

    def begin(self, spec: RunSpec) -> None:
        self._order = encode(spec)

    def reply(self) -> Reply:
        order, self._order = self._order, None
        try:
            if not self._placed:
                self._await(self._actor.ready.remote(), float("inf"))
                self._placed = True
            call = self._actor.begin.remote(self._project, order) if order else self._actor.reply.remote()
            return decode_reply(self._await(call, self._patience + 3 * GRACE))
        except TimeoutError:
            return Died("its Ray actor stopped answering")
        except self._ray.exceptions.RayError as error:
            if not self._placed and "No module named" in str(error):
                missing = str(error).rpartition("No module named")[2].splitlines()[0]
                return Refused(f"a node of the cluster cannot import{missing}; install Talos on every node")
            return Died(f"its Ray actor was lost\n{error}")

    def interrupt(self) -> None:
        self._unwanted.set()

    def close(self) -> None:
        if self._placed:
            with suppress(self._ray.exceptions.RayError):
                self._ray.get(self._actor.close.remote(), timeout=_KNOCK)
        self._ray.kill(self._actor)

    def _await(self, call: object, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while not self._unwanted.is_set() and time.monotonic() < deadline:
            if self._ray.wait([call], timeout=_POLL)[0]:
                return bytes(self._ray.get(call))
        raise TimeoutError


@contextmanager
def cluster(address: str, project: bytes, patience: float) -> Iterator[tuple[Callable[[], Worker], int]]:
    """Yield a way to start a worker there, and how many cores it has. A connection that is open already is used."""
    host = _host_of(address)
    if find_spec("ray") is None:
        raise TalosError(f'Ray is not installed; run: {sys.executable} -m pip install "talos-engine[cluster]"')
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if host in _LOOPBACK:  # or Ray swaps the address for the one by which this machine reaches the internet
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    ours = not ray.is_initialized()
    try:
        if ours:
            ending = signal.getsignal(signal.SIGTERM)
            try:
                if address == _OWN:
                    start_head(core_count(), len(project))
                else:
                    ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
            except Exception as error:  # Ray raises a bare one for a node that does not start
                raise TalosError(f"cannot join the Ray cluster at {address}: {error}") from None
            if ending is not None and threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGTERM, ending)  # Ray's own would exit without a report
        sent = ray.put(project)
        yield lambda: RayWorker(ray, sent, patience), int(ray.cluster_resources().get("CPU", 0))
    finally:
        if ours:
            ray.shutdown()


def _host_of(address: str) -> str:
    """Refuse at once an address where nothing listens, which Ray would go on trying for minutes."""
    if address in ("auto", _OWN):
        return address
    try:
        parts = urlsplit(address if "://" in address else f"ray://{address}")
        host, port = parts.hostname if parts.scheme == "ray" else None, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise TalosError(f'"{address}" is not a Ray address; give HOST:PORT, ray://HOST:PORT, auto or local')
    try:
        socket.create_connection((host, port), _KNOCK).close()
    except (OSError, UnicodeError) as error:
        raise TalosError(f"no Ray cluster answers at {address}: {error}; for one on this machine, give local") from None
    return host
