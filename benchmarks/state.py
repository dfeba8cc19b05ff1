"""Capturing and restoring a large scene, in-process and over HTTP."""

import http.client
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import talos
from benchmarks.report import Figure, duration
from benchmarks.timing import timed

ENTITIES, BODIES, TICKS = 10_000, 500, 60


def write_project(root: Path) -> Path:
    """Write a scene of named, tagged meshes, of which some fall into piles on a floor."""
    mesh = {"type": "mesh", "props": {}}
    solid = [mesh, {"type": "collider", "props": {"shape": "box"}}]
    body = [*solid, {"type": "rigidbody", "props": {}}]
    entities: list[object] = [{"id": "floor", "position": [0, -0.5, 0], "scale": [400, 1, 400], "components": solid}]
    for n in range(1, ENTITIES):
        if n <= BODIES:
            place = [n % 10 * 3.1, 0.6 + n // 100 * 1.1, n // 10 % 10 * 3.1]
        else:
            place = [n % 100 * 1.37, 20.5, n // 100 * 1.37]
        parts = body if n <= BODIES else [mesh]
        entities.append(
            {"id": f"e{n}", "name": f"entity-{n}", "tags": ["prop"], "position": place, "components": parts}
        )
    (root / "talos.toml").write_text('name = "large"\nscene = "main.scene.json"\n')
    (root / "main.scene.json").write_text(json.dumps({"format": 1, "entities": entities}))
    return root


def _median(work: Callable[[], object], times: int = 15) -> float:
    return statistics.median(timed(work) for _ in range(times))


def in_process(root: Path) -> Iterator[Figure]:
    with talos.load(root) as game:
        game.step(TICKS)
        saved, path = game.snapshot(), root / "save"
        capture = _median(game.snapshot)
        work = f"`game.snapshot()` of {ENTITIES:,} entities, {BODIES} of them bodies in piles"
        yield Figure(work, duration(capture), target="10 ms", met=capture <= 0.01)
        yield Figure("`game.state_hash()`", duration(_median(game.state_hash)))
        yield Figure("`game.restore(snapshot)`", duration(_median(partial(game.restore, saved))))
        writing, reading = _median(partial(saved.save, path)), _median(partial(talos.Snapshot.load, path))
        size = f"{path.stat().st_size / 1e6:.1f} MB"
        yield Figure(f"writing its file of {size}, and reading it", f"{duration(writing)}, {duration(reading)}")


@contextmanager
def _served(root: Path) -> Iterator[Callable[..., bytes]]:
    flags = ["--serve", "--headless", "--paused", "--port", "0", "--ws-port", "0"]
    with subprocess.Popen([sys.executable, "-m", "talos", "run", root, *flags], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            address = json.loads(server.stdout.readline().partition(b" ")[2])["endpoints"]["http"]
            with closing(http.client.HTTPConnection(address.removeprefix("http://"))) as connection:
                yield partial(_call, connection)
        finally:
            server.terminate()


def _call(connection: http.client.HTTPConnection, method: str, path: str, body: bytes | None = None) -> bytes:
    connection.request(method, path, body)
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        raise RuntimeError(answer.decode())
    return answer


def over_http(root: Path) -> Iterator[Figure]:
    with _served(root) as call:
        call("POST", "/time", json.dumps({"step": TICKS}).encode())
        body = call("GET", "/snapshot")
        reading = _median(partial(call, "GET", "/snapshot"))
        yield Figure(f"`GET /snapshot`, {len(body) / 1e6:.1f} MB", duration(reading))
        yield Figure("`GET /hash`", duration(_median(partial(call, "GET", "/hash"))))
        state = json.loads(body)
        bodies = {"as it was sent": body, "parsed and written out again": json.dumps(state).encode()}
        state["entities"][1]["position"] = [0, 30, 0]
        bodies["with one position edited"] = json.dumps(state).encode()
        for how, sent in bodies.items():
            cost = _median(partial(call, "POST", "/snapshot", sent))
            yield Figure(f"`POST /snapshot`, {how}", duration(cost), target="100 ms, aiming at 26", met=cost <= 0.1)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        root = write_project(Path(folder))
        yield from in_process(root)
        yield from over_http(root)
