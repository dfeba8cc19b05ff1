"""`nondeterministic`: plays a run's input again from the start, in a fresh game, and compares the two.

The order of a set of strings is fixed within a process. So if the game's code has sets, one twin plays in another.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from talos.core.input.signals import Signal
from talos.game.history.divergence import changes
from talos.game.snapshot import Snapshot
from talos.playtest.evidence import Sighting
from talos.playtest.findings import Fault, Point
from talos.playtest.lifetime import end_with_parent
from talos.playtest.sources import sources_of, uses_hashes
from talos.playtest.tape import Clip, Leg, Turn, feed, open_game
from talos.scene.project import find_project

_NAMED = 3
_TURNS, _DIGESTS, _LAST = "turns", "digests", "last.snapshot"
_Trace = tuple[list[str], Snapshot | None]  # the digest after each leg, and the last snapshot


def compare_twins(path: str, run: int, last: Leg, position: Point, pulse: Callable[[], object]) -> Sighting | None:
    """Return where two games part that are given the input which led to `last`, if they do."""
    legs = last.line()
    turns = [leg.turns for leg in legs]
    hashed = any(map(uses_hashes, sources_of(find_project(Path(path).resolve()).root)))
    trace = partial(_trace_elsewhere, hash_seed=run + 1) if hashed else _trace
    digests, _ = trace(path, turns, pulse)
    if digests == [leg.digest for leg in legs]:
        return None
    # The run itself went through restores, which a module's variables do not follow. So only fresh games count.
    before: Snapshot | None = None
    with closing(_play(path, turns, pulse)) as second:
        for index, snapshot in enumerate(second):
            if index == len(digests) or snapshot.digest() != digests[index]:
                break
            before = snapshot
        else:
            return None
    _, other = trace(path, turns[: index + 1], pulse)  # for the values, since the first game left only digests
    places = "one of them raised an exception"
    if other is not None and index < len(digests):
        places = "; ".join(changes(other, snapshot, [])[:_NAMED])
    message = (
        f"two runs from the start, on the same input, differ by frame {snapshot.frame}{f' ({places})' * bool(places)}; "
        "use ctx.rng and ctx.time rather than random and the clock, and sort a set before looping over it"
    )
    clip = Clip(snapshot, []) if before is None else Clip(before, legs[index].turns)
    return Sighting(Fault("nondeterministic", message, ""), snapshot.frame, position, snapshot.scene, clip)


def _trace(path: str, legs: list[list[Turn]], pulse: Callable[[], object]) -> _Trace:
    digests, snapshot = [], None
    for snapshot in _play(path, legs, pulse):
        digests.append(snapshot.digest())
    return digests, snapshot


def _trace_elsewhere(path: str, legs: list[list[Turn]], pulse: Callable[[], object], hash_seed: int) -> _Trace:
    with TemporaryDirectory(prefix="talos-twin-") as name:
        folder, told = Path(name), 0
        (folder / _TURNS).write_bytes(msgspec.msgpack.encode(legs))
        (digests := folder / _DIGESTS).touch()
        settings = {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        command = [sys.executable, "-P", "-m", __name__, path, name, str(os.getpid())]
        with subprocess.Popen(command, env=os.environ | settings) as twin:
            while twin.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    twin.wait(1)
                if told != (told := digests.stat().st_size):
                    pulse()
        if twin.returncode:  # the run is tried again, or else reported as lost: it must not pass as compared
            raise RuntimeError(f"the process that plays the run a second time ended with status {twin.returncode}")
        return digests.read_text("ascii").split(), Snapshot.load(last) if (last := folder / _LAST).exists() else None


def _trace_into(path: str, folder: Path) -> None:
    legs, snapshot = msgspec.msgpack.decode((folder / _TURNS).read_bytes(), type=list[list[list[Signal]]]), None
    with (folder / _DIGESTS).open("w", buffering=1, encoding="ascii") as digests:
        for snapshot in _play(path, [list[Turn](leg) for leg in legs], lambda: None):
            digests.write(f"{snapshot.digest()}\n")
    if snapshot is not None:
        snapshot.save(folder / _LAST)


def _play(path: str, legs: list[list[Turn]], pulse: Callable[[], object]) -> Generator[Snapshot, None, None]:
    with open_game(path) as game:
        for leg in legs:
            pulse()
            try:
                for _ in feed(game, leg):
                    pass
                snapshot = game.snapshot()
            except Exception:  # a crash ends the comparison, and is a finding of its own
                return
            yield snapshot


if __name__ == "__main__":
    end_with_parent()
    if sys.platform == "win32" or os.getppid() == int(sys.argv[3]):  # else the parent ended before that took hold
        _trace_into(sys.argv[1], Path(sys.argv[2]))
