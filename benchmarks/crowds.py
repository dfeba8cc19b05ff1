"""What a tick costs with a crowd that never stops: each agent crosses a hall of pillars, and then is sent on."""

import math
import statistics
from collections.abc import Iterator

import numpy as np

import talos
from benchmarks.report import Figure, duration
from benchmarks.timing import timed
from talos import Collider, NavAgent, Transform

_FLOOR_EACH = 6.0  # square metres
_PILLARS_APART, _ERRAND = 10, 25.0  # metres
_SETTLING, _TICKS, _SENT_EVERY = 90, 240, 10


def measure() -> Iterator[Figure]:
    small, large = _tick(1000), _tick(10_000)
    yield Figure("1,000 avoiding agents: a whole tick", duration(small), target="2 ms", met=small <= 2e-3)
    beside = f"{large / small:.1f} times 1,000's"
    yield Figure("10,000 avoiding agents: a whole tick", duration(large), beside, "20 ms", large <= 20e-3)


def _tick(count: int) -> float:
    """Return the mean time of a tick, with its share of finding routes, in the median run of ticks."""
    half, rng = math.sqrt(count * _FLOOR_EACH) / 2, np.random.default_rng(1)
    with talos.Game() as game:
        game.spawn(Collider(size=(2 * half + 4, 1, 2 * half + 4)), position=(0, -0.5, 0))
        for x in np.arange(-half + 5, half, _PILLARS_APART).tolist():
            for z in np.arange(-half + 5, half, _PILLARS_APART).tolist():
                game.spawn(Collider(size=(1.5, 3, 1.5)), position=(x, 1.5, z))
        herd = game.world.spawn_batch(count, Transform(), NavAgent())
        herd[Transform].position[:, ::2] = rng.uniform(-half, half, (count, 2))

        def send_on() -> None:
            agents, resting = herd[NavAgent], herd[NavAgent].remaining < 1
            errands = herd[Transform].position[resting, ::2] + rng.uniform(-_ERRAND, _ERRAND, (resting.sum(), 2))
            agents.destination[resting, ::2], agents.state = errands.clip(-half, half), "moving"

        times = []
        for _ in range((_SETTLING + _TICKS) // _SENT_EVERY):
            send_on()
            times.append(timed(lambda: game.step(_SENT_EVERY)) / _SENT_EVERY)
        return statistics.median(times[_SETTLING // _SENT_EVERY :])
