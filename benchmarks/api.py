"""The query API with 10,000 entities: what publishing costs the game, and what clients in another process see."""

import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

import talos
from benchmarks.report import Figure, duration
from benchmarks.served import SMALL_READS, Connection, Served, serve, stir
from benchmarks.spine import YARD
from benchmarks.state import BODIES, ENTITIES, write_project
from benchmarks.timing import timed
from talos.api.live.publisher import Publisher
from talos.host.runner import Runner

_READS = (
    *SMALL_READS,
    "/events",
    "/entities?limit=100&cursor=5000",
    "/entities?name=*-77*",
    "/entities?tag=prop&fields=position",
    "/entities?component=rigidbody",
    "/trace",
    "/contacts",
    "/profile",
    "/resources",
)


def _p99(times: Sequence[float]) -> float:
    return float(np.percentile(times, 99))


def _publish(game: talos.Game, publisher: Publisher, spawning: bool = False) -> float:
    """Return the median time of a publish, each straight after a tick."""
    times = []
    for _ in range(200):
        if spawning:
            game.spawn()
        game.step()
        times.append(timed(publisher.publish_if_changed))
    return statistics.median(times)


def publishing(root: Path) -> Iterator[Figure]:
    with talos.load(root) as game:
        publisher = Publisher(Runner(game))
        publisher.add_details()
        cost = _publish(game, publisher)
        work = f"publishing a frame of {ENTITIES:,} entities, {BODIES} of them bodies"
        yield Figure(work, duration(cost), target="90 µs", met=cost <= 90e-6)
        stir(game)
        cost = _publish(game, publisher)
        yield Figure("the same with every entity moving", duration(cost), target="90 µs", met=cost <= 90e-6)
        yield Figure("the same on a frame that spawned an entity", duration(_publish(game, publisher, spawning=True)))


def _fresh(client: Connection, path: str, times: int, before: tuple[str, object] = ("/step", {})) -> list[float]:
    """Time a read of states that nobody has read yet."""
    client.call(path)
    return [timed(partial(client.call, path)) for _ in range(times) if client.call(*before)]


def reading(client: Connection) -> Iterator[Figure]:
    client.call("/time", {"step": 120})
    first = timed(partial(client.call, "/entities"))
    work = f"the full `/entities`, {len(client.call('/entities')) / 1e6:.1f} MB, every entity having moved"
    dump = statistics.median(_fresh(client, "/entities", 50))
    yield Figure(work, duration(dump), f"the first ever {duration(first)}", "30 ms, aiming at 10", dump <= 0.03)
    dump = statistics.median(_fresh(client, "/entities", 20, ("/spawn", {})))
    yield Figure("the same just after a spawn", duration(dump), target="30 ms", met=dump <= 0.03)
    again = statistics.median(timed(partial(client.call, "/entities")) for _ in range(20))
    yield Figure("the same state again", duration(again))
    page = statistics.median(_fresh(client, "/trace", 20, ("/step", {"step": 10})))
    yield Figure("a full page of `/trace` that nobody has read", duration(page), target="30 ms", met=page <= 0.03)
    for path, most in (*((path, 0.03) for path in _READS), ("/snapshot", 0.1)):
        times = _fresh(client, path, 100 if most < 0.1 else 40)
        median, worst = f"median {duration(statistics.median(times))}", _p99(times)
        yield Figure(f"`GET {path}`, 99th percentile", duration(worst), median, f"{most * 1e3:g} ms", worst <= most)


def stepping() -> Iterator[Figure]:
    walk = {"input": [{"type": "axis", "name": "move", "value": [0, 1]}], "entities": ["player"]}
    for how, body in (("", {}), (", with an input and a read", walk)):
        with serve(YARD, stirred=False) as served, served.connect() as client:
            rate = 1 / statistics.median(timed(partial(client.call, "/step", body), 100) for _ in range(7))
        yield Figure(f"`POST /step` on a paused yard{how}", f"{rate:,.0f} a second", target="700", met=rate >= 700)


def under_load(served: Served, client: Connection, seconds: float = 15) -> Iterator[Figure]:
    client.call("/time", {"paused": False})
    with served.besieged() as times:
        time.sleep(2)
        served.lateness()
        for each in times:
            each.clear()
        start = time.perf_counter()
        time.sleep(seconds)
        late, seconds = served.lateness(), time.perf_counter() - start
    dumps, small = times[0], [took for each in times[1:] for took in each]
    rate, worst = len(late) / seconds, _p99(late)
    work = "a running game with 8 clients flat out (one on full dumps) and 32 sockets (one stalled)"
    answered = f"{len(dumps) / seconds:.0f} dumps and {len(small) / seconds:,.0f} small reads a second"
    yield Figure(work, f"{rate:.1f} ticks a second", answered, "60", rate >= 59.5)
    beside = f"median {duration(statistics.median(late))}"
    yield Figure("how late its ticks start, 99th percentile", duration(worst), beside, "8 ms", worst < 0.008)
    yield Figure("its small reads, 99th percentile", duration(_p99(small)), f"its dumps {duration(_p99(dumps))}")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        root = write_project(Path(folder))
        yield from publishing(root)
        with serve(root) as served, served.connect() as client:
            yield from reading(client)
        with serve(root) as served, served.connect() as client:
            client.call("/time", {"step": 120})
            yield from under_load(served, client)
    yield from stepping()
