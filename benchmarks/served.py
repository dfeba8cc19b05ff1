"""A large game in a process of its own, which also says how punctual its ticks were, and clients for it."""

import http.client
import json
import selectors
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import talos
from talos.api.plugin import ApiPlugin
from talos.host.runner import Runner

SMALL_READS = ("/frame", "/perf", "/state", "/entity/e7", "/events?limit=20", "/entities?near=0,20,0,5")
_SOCKETS = 32
_UPGRADE = (
    b"GET /stream HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@talos.component
class Drift:
    speed: float = 0.37


@talos.system
def drift(transform: talos.Transform, wind: Drift, dt: float) -> None:
    transform.position += talos.Vec3(0.01, 1.0, 0.02) * (wind.speed * dt * 0.01)


def chatter(game: talos.Game, dt: float) -> None:
    """Raise an event each tick, large enough that a socket which nobody reads fills up within seconds."""
    game.events.emit("chatter", {"text": "." * 500})


def stir(game: talos.Game) -> None:
    """Keep every mesh that is not a body moving, so that no two states are alike."""
    game.world.add(game.world.query(talos.Mesh, without=[talos.Collider]).handles(), Drift())
    game.add_system(drift)
    game.add_system(chatter)


class _Punctual(Runner):
    """Notes how long after it was due each of the clock's ticks began."""

    def __init__(self, game: talos.Game) -> None:
        super().__init__(game, paused=True)
        self.late: list[float] = []

    def _advance(self, ticks: int) -> int:
        if (due := self._until_tick()) is not None:
            self.late += [behind * self.game.dt - due for behind in range(ticks, 0, -1)]
        return super()._advance(ticks)

    def report(self) -> None:
        """Answer each line on stdin with the figures since the last, and stop when it closes."""
        for _ in sys.stdin:
            late, self.late = self.late, []
            print(json.dumps(late), flush=True)
        self.stop()


class Connection(http.client.HTTPConnection):
    def call(self, path: str, body: object = None) -> bytes:
        self.request("GET" if body is None else "POST", path, None if body is None else json.dumps(body).encode())
        response = self.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(answer.decode())
        return answer

    def json(self, path: str) -> Any:
        return json.loads(self.call(path))


class Served:
    """The far end of `serve`."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin is not None and process.stdout is not None
        self._to, self._from = process.stdin, process.stdout
        self.port = int(self._from.readline())

    def connect(self) -> "closing[Connection]":
        return closing(Connection("127.0.0.1", self.port))

    def lateness(self) -> list[float]:
        """Return how late each tick was since this was last called."""
        self._to.write(b"\n")
        self._to.flush()
        return list(json.loads(self._from.readline()))

    @contextmanager
    def besieged(self) -> Iterator[list[list[float]]]:
        """Keep 8 clients flat out and 32 sockets open. Give each client's times so far; the first takes full dumps."""
        over, times = threading.Event(), [list[float]() for _ in range(8)]
        with ThreadPoolExecutor(9) as pool:
            jobs = [pool.submit(self._listen, over), pool.submit(self._ask, ["/entities"], times[0], over)]
            jobs += [pool.submit(self._ask, SMALL_READS, each, over) for each in times[1:]]
            try:
                yield times
            finally:
                over.set()
            for job in jobs:
                job.result()

    def _ask(self, paths: Sequence[str], times: list[float], over: threading.Event) -> None:
        with self.connect() as connection:
            for path in cycle(paths):
                if over.is_set():
                    return
                start = time.perf_counter()
                connection.call(path)
                times.append(time.perf_counter() - start)

    def _listen(self, over: threading.Event) -> None:
        """Read every socket but the last, whose small buffer fills until the server hangs up on it."""
        with ExitStack() as stack:
            ready = stack.enter_context(selectors.DefaultSelector())
            for number in range(1, _SOCKETS + 1):
                line = stack.enter_context(socket.socket())
                if number < _SOCKETS:
                    ready.register(line, selectors.EVENT_READ, line)
                else:
                    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
                line.connect(("127.0.0.1", self.port))
                line.sendall(_UPGRADE)
            while not over.is_set():
                for key, _ in ready.select(0.1):
                    if not key.data.recv(1 << 16):
                        raise RuntimeError("the server closed a socket that was being read")


@contextmanager
def serve(root: Path, stirred: bool = True) -> Iterator[Served]:
    """Serve a project, paused, from another process."""
    command = [sys.executable, "-m", "benchmarks.served", str(root), *(["stirred"] if stirred else [])]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parent.parent) as process:
        yield Served(process)


def main() -> None:
    with talos.load(sys.argv[1]) as game:
        if "stirred" in sys.argv[2:]:
            stir(game)
        runner = _Punctual(game)
        print(game.add_plugin(ApiPlugin(runner, 0, 0)).server.port, flush=True)
        threading.Thread(target=runner.report, daemon=True).start()
        runner.run_in_real_time()


if __name__ == "__main__":
    main()
