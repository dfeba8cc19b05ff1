"""What sound costs: keeping the account in a tick, and mixing the samples."""

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

import talos
from benchmarks.report import Figure, duration
from talos.audio.mixdown import Mixdown
from talos.audio.samples import RATE
from talos.host.speaker import cue_of

VOICES = 64
TARGET = 0.03  # of one core
_TICKS, _ROUNDS = 120, 7


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        root, noise = Path(folder), np.random.default_rng(0)
        (root / "talos.toml").write_text('name = "sound"\nscene = "main.scene.json"\n')
        (root / "main.scene.json").write_text(json.dumps({"format": 1, "entities": []}))
        for index in range(8):
            soundfile.write(root / f"{index}.wav", noise.uniform(-0.1, 0.1, 2 * 44_100), 44_100)
        with soundfile.SoundFile(root / "music.ogg", "w", 44_100, 2) as file:
            for _ in range(20):
                file.write(noise.uniform(-0.1, 0.1, (44_100, 2)))
        with talos.load(root) as game:
            game.history._vouched = True  # as under `talos run`
            yield from _figures(game)


def _figures(game: talos.Game) -> Iterator[Figure]:
    mixdown = Mixdown()

    def heard() -> None:
        game.step()
        mixdown.follow(cue_of(game))
        mixdown.render(round(RATE * game.dt))

    for index in range(VOICES):
        game.spawn(position=(index % 8 * 3 - 12, 0, index // 8 * -3), tags=["source"])
    silent = _cost(game.step)
    for index, source in enumerate(game.find("source")):
        source.add(talos.Audio(f"{index % 8}.wav", loop=True, autoplay=True, pitch=0.8 + index / 160))
    yield Figure(f"{VOICES} spatial voices with no device: a tick", duration(_cost(game.step) - silent))
    share = (_cost(heard) - silent) / game.dt
    yield Figure(f"{VOICES} spatial voices, mixed", f"{share:.1%} of a core", target="3%", met=share <= TARGET)
    game.audio.stop()
    game.audio.music("music.ogg")
    yield Figure("Stereo Vorbis music, streamed and mixed", f"{(_cost(heard) - silent) / game.dt:.1%} of a core")
    mixdown.close()


def _cost(tick: Callable[[], object]) -> float:
    """Return the processor's time for a tick, over the best of several runs of two seconds' play."""
    times = []
    for _ in range(_ROUNDS):
        start = time.process_time()
        for _ in range(_TICKS):
            tick()
        times.append(time.process_time() - start)
    return min(times) / _TICKS
