"""The checks that watch every run for faults which need no bot to judge them."""

from typing import TYPE_CHECKING

from talos.playtest.checks.camera import CameraClips
from talos.playtest.checks.feet import FootSlides
from talos.playtest.checks.nonfinite import Nonfinite
from talos.playtest.checks.pops import Pops
from talos.playtest.checks.scripts import ScriptErrors, UnwiredCalls
from talos.playtest.checks.sound import Clipping
from talos.playtest.findings import Check, Known

if TYPE_CHECKING:
    from talos.game.game import Game


def checks_for(game: "Game", pictures: bool = True, known: Known = ()) -> list[Check]:
    """Return fresh checks for the scene that is running. Without `pictures`, none of them starts a renderer."""
    checks = [ScriptErrors(), UnwiredCalls(), Nonfinite(), CameraClips(), Pops(), FootSlides(), Clipping()]
    if game.meta.ui is not None and game.meta.ui.screens:
        from talos.playtest.checks.screens import Screens  # which loads the layout engine

        checks.append(Screens(game, pictures, known))
    return checks
