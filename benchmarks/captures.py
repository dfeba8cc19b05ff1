"""What captures, overlays and recordings cost, and whether a recording's memory grows."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import psutil

import talos
from benchmarks.report import Figure, duration
from talos.host.films import film_for

COURTYARD = Path(__file__).parents[1] / "games" / "courtyard"
SIZE = {"width": 640, "height": 360}
WARM_UP, FRAMES = 100, 400  # an encoder's look-ahead fills during the first
MOST_GROWTH_MB = 10


def measure() -> Iterator[Figure]:
    with talos.load(COURTYARD) as game:
        game.ui.activate("play")
        options = {
            "": {},
            ", with depth and ids": {"depth": True, "ids": True},
            ", with colliders, triggers and bounds": {"overlays": ["colliders", "triggers", "bounds"]},
        }
        for words, asked in options.items():
            times = []
            for _ in range(6):
                started = perf_counter()
                game.photos.frame(**SIZE, **asked)
                times.append(perf_counter() - started)
            yield Figure(f"Capture courtyard at 640x360{words}", duration(min(times)))
        game.input.axis("move", (1, 0.3), 600)  # so that every pixel changes
        pictures = [photo.image for photo in game.photos.clip(0.5, 20, **SIZE)]
    for name in ("run.gif", "run.mp4", "folder"):
        with TemporaryDirectory() as folder:
            film, started = film_for(Path(folder, name), 30), process_time()
            for count in range(FRAMES):
                if count == WARM_UP:
                    before = psutil.Process().memory_info().rss
                film.add(pictures[count % len(pictures)])
            growth = (psutil.Process().memory_info().rss - before) / 2**20
            film.close()
        yield Figure(f"CPU to write a 640x360 frame to {name}", duration((process_time() - started) / FRAMES))
        work = f"Memory gained from frame {WARM_UP} to {FRAMES} of {name}"
        yield Figure(work, f"{growth:.1f} MB", target=f"under {MOST_GROWTH_MB} MB", met=growth < MOST_GROWTH_MB)
