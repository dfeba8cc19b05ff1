"""One run of a playtest: bots play a game under the checks, and what they meet is made into findings."""

from collections.abc import Callable
from functools import partial
from random import Random

from talos.playtest.bots.director import direct
from talos.playtest.bots.play import Play
from talos.playtest.checks import checks_for
from talos.playtest.evidence import bare, substantiate
from talos.playtest.findings import Known
from talos.playtest.spec import RunResult, RunSpec
from talos.playtest.tape import open_game
from talos.playtest.twins import compare_twins

_TWINNED = 9  # one run in this many is played twice; being odd, it comes to each of the four kinds of run in turn


def play_run(spec: RunSpec, progress: Callable[[float], object] | None = None, known: Known = ()) -> RunResult:
    """Play one run. `progress(seconds)` is called after each second of play, and between the steps that follow it.

    A `known` fault gets no evidence, which takes seconds to make. Raises `TalosError` if the project does not load.
    """
    tell = progress or (lambda seconds: None)
    with open_game(spec.path) as game:
        tell(0.0)
        checks = partial(checks_for, pictures=spec.pictures, known=known)
        play = Play(game, spec.seconds, Random(f"{spec.seed}/{spec.run}"), checks, tell)
        direct(play, spec.run)
    sightings = list(play.sightings.values())
    if spec.run % _TWINNED == 0 and play.furthest is not None:
        twins = compare_twins(spec.path, spec.run, play.furthest, play.origin, lambda: tell(play.seconds))
        sightings += [twins] if twins else []
    findings = []
    for sighting in sightings:
        tell(play.seconds)
        met = sighting.fault.code, sighting.fault.key
        findings.append(bare(spec, sighting) if met in known else substantiate(spec, sighting))
    trail = [stretch for stretch in play.trail if stretch.points]
    goals = sorted({id for _, id in play.reached})
    return RunResult(spec.run, findings, trail, play.ticks, play.seconds, goals, play.tape.problem)
