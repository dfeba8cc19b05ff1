"""What particles cost: in a tick, in getting a picture ready, and in a snapshot."""

from collections.abc import Iterator

import talos
from benchmarks.report import Figure, duration
from benchmarks.timing import race
from talos import Particles, Spray
from talos.camera.lens import Lens
from talos.core.view import View
from talos.render.context import open_offscreen
from talos.render.layer import Shot
from talos.render.particles import ParticleLayer


def measure() -> Iterator[Figure]:
    for emitters in (1, 100, 1000):
        yield from _fountains(emitters)


def _fountains(emitters: int) -> Iterator[Figure]:
    spray = Spray(rate=48, lifetime=(2, 2), gravity=(0, -1, 0), drag=0.5, sway=0.1)
    with talos.Game() as game:
        for index in range(emitters):
            game.spawn(Particles(spray, prewarm=True), position=(index % 32 - 16, 0, -30 - index // 32))
        game.step(2)
        gl = open_offscreen()
        layer, shot = ParticleLayer(game, gl, None), Shot((1280, 720), Lens(View(), 16 / 9))
        best = race({"a tick": game.step, "place and sort": lambda: layer.gather(shot), "a snapshot": game.snapshot}, 1)
        gl.release()
        for work, seconds in best.items():
            source = "1 emitter" if emitters == 1 else f"{emitters:,} emitters"
            yield Figure(f"{emitters * 96:,} particles from {source}: {work}", duration(seconds))
