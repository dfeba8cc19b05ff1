"""What one run of a playtest is asked, and what it answers. Both cross between processes as MessagePack."""

import msgspec

from talos.playtest.findings import Finding, Point


class RunSpec(msgspec.Struct, frozen=True):
    """One run: `path` is what `talos.load` takes, and `seconds` is game time. The same spec finds the same faults.

    `seed` is the bots'; the game keeps its scene's. Without `pictures`, no renderer is started.
    """

    path: str
    run: int = 0
    seconds: float = 60.0
    seed: int = 0
    pictures: bool = True


class Stretch(msgspec.Struct, frozen=True):
    """Where a bot went without a break, a few points a second."""

    bot: str
    scene: str | None
    points: list[Point]


class RunResult(msgspec.Struct, frozen=True):
    """What a run found and where it went. `ticks` and `seconds` are of play, and `goals` the ids of those reached.

    `unsaved` is why the game could not be saved, if at some time it could not.
    """

    run: int
    findings: list[Finding]
    trail: list[Stretch]
    ticks: int
    seconds: float
    goals: list[str] = []
    unsaved: str = ""
