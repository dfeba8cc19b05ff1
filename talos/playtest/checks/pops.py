"""`anim-pop`: a joint jumped from one tick to the next, by the measure that `game.feel()` uses."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from talos.playtest.checks.naming import place_of
from talos.playtest.findings import Check, Fault

if TYPE_CHECKING:
    from talos.animation.plugin import AnimationPlugin
    from talos.game.game import Game

_CAUSES = {
    "cut": 'on a cut to the clip "{}"; give that change of state a fade',
    "blend": 'when a blend tree lurched to the clip "{}"; give its parameter a "damp", or a longer one',
    "wrap": 'when the clip "{}" looped; give it a loopStart and loopEnd that meet, or "loop": false',
    "other": 'within the clip "{}"; mend its keys',
}


class Pops(Check):
    """A fault is a model's clip with a cause, whoever plays it."""

    def __init__(self) -> None:
        self._total = 0

    def look(self, game: "Game") -> Iterator[Fault]:
        animation = cast("AnimationPlugin | None", game.plugins.get("animation"))
        if animation is None or (watch := animation.inspector.pops).total == self._total:
            return
        self._total = watch.total
        for handle, pop in watch.since(game.frame - 2):  # a pop is known a tick late
            if found := animation.find(handle):
                jump = f'the joint "{pop.joint}" of "{game.ids.id_of(handle)}" jumps by {pop.deg:.0f} degrees in a tick'
                message, key = f"{jump}, {_CAUSES[pop.cause].format(pop.clip)}", f"{found[0].asset}:{pop.clip}"
                yield Fault("anim-pop", message, f"{key}:{pop.cause}", place_of(game, handle))
