"""Each game of games/ for 100,000 ticks under random input: no error, and flat memory.

`python -m benchmarks.endurance swarm racer` plays only those, and TALOS_ENDURANCE_TICKS sets the length.
"""

import argparse
import gc
import multiprocessing
import os
import random
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import psutil

import talos
from benchmarks.report import Figure, hardware, show
from talos.game.loading import load_apart

_GAMES = Path(__file__).resolve().parents[1] / "games"
_TICKS = 100_000
_SAMPLES = 100
_FLAT = 0.02  # the share by which memory may rise, as the allocator settles
_MIB = 2**20
# How likely an action is to be held at each move. Some, pressed as often as the rest, would allow no play.
_CHANCES = {"restart": 0.003, "reset": 0.003, "rewind": 0.003, "quick-load": 0.003, "pause": 0.02, "brake": 0.25}
_USUAL = 0.6
_MENU_KEYS = ("Tab", "Tab", "Down", "Up", "Left", "Right", "Return", "Return", "Escape")


class Sample(NamedTuple):
    resident: float  # MiB
    history: float  # MiB
    blocks: int  # Python's allocations, which show a leak too slow to move the resident size


class Masher:
    """Plays with the keyboard, the mouse and a gamepad, and starts again whenever a game offers to."""

    def __init__(self, game: talos.Game) -> None:
        self._game, self._rng = game, random.Random(1)
        self._down: set[str] = set()
        self._was_over = False
        self.restarts = 0

    def move(self) -> int:
        """Change what is held, and return for how many ticks to hold it."""
        game, rng = self._game, self._rng
        keys = self._in_menu() if game.ui.stack else self._in_play()
        for key in sorted(keys ^ self._down):
            game.input.key(key, key in keys)
        self._down = keys
        game.input.point([rng.uniform(0, side) for side in game.picture_size])
        game.input.mouse(rng.gauss(0, 40), rng.gauss(0, 20))
        game.input.mouse_button("left", rng.random() < 0.2)
        for control in ("LeftX", "LeftY", "RightX", "RightY"):
            game.input.gamepad(control, rng.uniform(-1, 1) if rng.random() < 0.1 else 0.0)
        return rng.randint(1, 4) if game.ui.stack else rng.choice((1, 3, 10, 20, 60))

    def _in_menu(self) -> set[str]:
        return set() if self._down else {self._rng.choice(_MENU_KEYS)}

    def _in_play(self) -> set[str]:
        keys: set[str] = set()
        over = "again" in f"{self._game.hud.get('message')} {self._game.hud.get('news')}"
        for action, binding in sorted(self._game.input._bindings.items()):
            chance = _USUAL if over else _CHANCES.get(action, _USUAL)
            if (choices := [key for key in binding.keys if key]) and self._rng.random() < chance:
                keys.update(self._rng.choices(choices, k=2 if binding.kind == "axis2" else 1))
        self.restarts += self._was_over and not over
        self._was_over = over
        return keys


def _sample(game: talos.Game) -> Sample:
    gc.collect()
    return Sample(psutil.Process().memory_info().rss / _MIB, game.history.size / _MIB, sys.getallocatedblocks())


def _endure(name: str, ticks: int) -> list[Figure]:
    samples: list[Sample] = []
    done, work = 0, f"{name}: {ticks:,} ticks of random input"
    with tempfile.TemporaryDirectory() as saves, load_apart(_GAMES / name, None, Path(saves), strict=True) as game:
        masher, start = Masher(game), time.process_time()
        try:
            while done < ticks:
                game.step(held := min(masher.move(), ticks - done))
                done += held
                while len(samples) < done * _SAMPLES // ticks:
                    samples.append(_sample(game))
        except Exception as error:
            traceback.print_exc()
            return [Figure(work, f"{type(error).__name__} after {done:,} ticks", "", "no error", False)]
        played = f"{time.process_time() - start:.0f} s of CPU, {masher.restarts} games played out"
    return [Figure(work, "no error", played, "no error", True), _growth(name, samples, judged=ticks >= _TICKS)]


def _growth(name: str, samples: list[Sample], *, judged: bool) -> Figure:
    """Compare the second quarter with the last, each at its lowest.

    The history and the event ring fill during the first quarter. After it the history swells and drops a checkpoint at
    a time, so a low point is the steadiest measure, and a leak raises it as much as any other.
    """
    quarter = len(samples) // 4
    early = Sample(*map(min, zip(*samples[quarter : 2 * quarter], strict=True)))
    late = Sample(*map(min, zip(*samples[-quarter:], strict=True)))
    peak = Sample(*map(max, zip(*samples, strict=True)))
    return Figure(
        f"{name}: least memory in the second quarter, and in the last",
        f"{early.resident:.1f} MiB, {late.resident:.1f} MiB",
        f"{early.blocks:,} and {late.blocks:,} Python blocks; peak {peak.resident:.0f} MiB, history {peak.history:.1f}",
        f"within {_FLAT:.0%}",
        late.resident <= early.resident * (1 + _FLAT) and late.blocks <= early.blocks * (1 + _FLAT) if judged else None,
    )


def _names() -> list[str]:
    return sorted(path.parent.name for path in _GAMES.glob("*/talos.toml"))


def measure(names: Sequence[str] = ()) -> Iterator[Figure]:
    ticks = int(os.environ.get("TALOS_ENDURANCE_TICKS", _TICKS))
    for name in names or _names():
        # A process each, or the memory that one game frees would hide the next one's leak.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            yield from process.submit(_endure, name, ticks).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.endurance", description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"any of: {', '.join(_names())}")
    chosen = parser.parse_args().games
    if unknown := [name for name in chosen if name not in _names()]:
        parser.error(f"there is no game {unknown[0]!r}; choose from {', '.join(_names())}")
    print(hardware())
    show("Games under random input", measure(chosen))
