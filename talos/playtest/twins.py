"""`nondeterministic`: plays a run's input again from the start, in a fresh game, and compares the two."""

from collections.abc import Callable, Generator
from contextlib import closing

from talos.game.history.divergence import changes
from talos.game.snapshot import Snapshot
from talos.playtest.evidence import Sighting
from talos.playtest.findings import Fault, Point
from talos.playtest.tape import Clip, Leg, feed, open_game

_NAMED = 3


def compare_twins(path: str, last: Leg, position: Point, pulse: Callable[[], object]) -> Sighting | None:
    """Return where two games part that are given the input which led to `last`, if they do."""
    legs = last.line()
    digests = [snapshot.digest() for snapshot in _play(path, legs, pulse)]
    if digests == [leg.digest for leg in legs]:
        return None
    # The run itself went through restores, which a module's variables do not follow. So only fresh games count.
    before: Snapshot | None = None
    with closing(_play(path, legs, pulse)) as second:
        for index, snapshot in enumerate(second):
            if index < len(digests) and snapshot.digest() != digests[index]:
                break
            before = snapshot
        else:
            return None
    other = snapshot
    for third in _play(path, legs[: index + 1], pulse):  # for the values, since the first game left only digests
        other = third
    places = "; ".join(changes(other, snapshot, [])[:_NAMED])
    message = (
        f"two runs from the start, on the same input, differ by frame {snapshot.frame}{f' ({places})' * bool(places)}; "
        "use ctx.rng and ctx.time rather than random and the clock, and sort a set before looping over it"
    )
    clip = Clip(snapshot, []) if before is None else Clip(before, legs[index].turns)
    return Sighting(Fault("nondeterministic", message, ""), snapshot.frame, position, snapshot.scene, clip)


def _play(path: str, legs: list[Leg], pulse: Callable[[], object]) -> Generator[Snapshot, None, None]:
    with open_game(path) as game:
        for leg in legs:
            pulse()
            try:
                for _ in feed(game, leg.turns):
                    pass
                snapshot = game.snapshot()
            except Exception:  # a crash ends the comparison, and is a finding of its own
                return
            yield snapshot
