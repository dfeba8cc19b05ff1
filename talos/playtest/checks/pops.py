"""`anim-pop`: a joint jumped from one tick to the next, by the measure that `game.feel()` uses."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from talos.playtest.checks.naming import place_of
from talos.playtest.findings import Check, Fault

if TYPE_CHECKING:
    from talos.animation.plugin import AnimationPlugin
    from talos.game.game import Game

# A runner's knee turns up to 20 degrees in a tick, and now and then the ticks on both sides fall on its turning points.
_LEAST_WITHOUT_A_SEAM = 25.0
_CAUSES = {
    "cut": 'on a cut to the state "{state}"; give that change of state a fade',
    "blend": 'when the blend of the state "{state}" lurched; give its parameter a "damp", or a longer one',
    "wrap": 'when the clip "{clip}" looped; give it a loopStart and loopEnd that meet, or "loop": false',
    "other": 'within the clip "{clip}"; mend its keys',
}


class Pops(Check):
    """A fault is a cause in one clip of a model or, for a cut or a lurch, in one state, whoever plays it."""

    def __init__(self) -> None:
        self._total = 0

    def look(self, game: "Game") -> Iterator[Fault]:
        animation = cast("AnimationPlugin | None", game._plugins.get("animation"))
        if animation is None or (watch := animation.inspector.pops).total == self._total:
            return
        self._total = watch.total
        for handle, state, pop in watch.since(game.frame - 2):  # a pop is known a tick late
            plain = pop.cause in ("cut", "wrap") or pop.deg >= _LEAST_WITHOUT_A_SEAM
            if plain and (found := animation.find(handle)):
                jump = (
                    f'the joint "{pop.joint}" of "{game._ids.id_of(handle)}" jumps by {pop.deg:.0f} degrees in a tick'
                )
                message = f"{jump}, {_CAUSES[pop.cause].format(clip=pop.clip, state=state)}"
                key = f"{found[0].asset}:{state if pop.cause in ('cut', 'blend') else pop.clip}:{pop.cause}"
                yield Fault("anim-pop", message, key, place_of(game, handle), subject=game._ids.id_of(handle))
