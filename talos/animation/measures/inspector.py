"""Looks over each animator as it comes into play, and says once what will look wrong; and watches for pops."""

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from talos.animation.measures.looping import Repertoire
from talos.animation.measures.pops import PopWatch
from talos.errors import suggest

if TYPE_CHECKING:
    from talos.animation.graph import Graph
    from talos.animation.troupe import Troupe
    from talos.core.app import App

log = logging.getLogger(__name__)

_WILDEST_RATE = 3.0
Fault = tuple[str, str, str]  # a code, the place in the animator, and what is wrong there


class Inspector:
    """A fault is said once for a model, however many entities have it."""

    def __init__(self, app: "App") -> None:
        self._app, self.pops = app, PopWatch()
        self._said: set[tuple[str, str, str]] = set()
        self._sizes: WeakKeyDictionary[Graph, tuple[float, float]] = WeakKeyDictionary()  # the extremes looked at

    def meet(self, troupes: Sequence["Troupe"]) -> None:
        """Take the troupes as they have just been cast, with their latest local poses."""
        self.pops.regroup(troupes)
        for troupe in troupes:
            least, most = self._sizes.get(troupe.graph, (float("inf"), -1.0))
            for row in dict.fromkeys((int(troupe.scales.argmin()), int(troupe.scales.argmax()))):
                scale = float(troupe.scales[row])
                if not least <= scale <= most:
                    least, most = self._sizes[troupe.graph] = min(least, scale), max(most, scale)
                    self._look_over(troupe, row, scale)

    def watch(self, troupe: "Troupe") -> None:
        """Take a tick's final poses."""
        self.pops.watch(troupe, self._app.frame)

    def _look_over(self, troupe: "Troupe", row: int, scale: float) -> None:
        for code, place, fault in _faults(troupe, scale):
            if (troupe.asset, code, place) not in self._said:
                self._said.add((troupe.asset, code, place))
                id = self._app._ids.id_of(int(troupe.handles[row]))
                log.warning('%s: entity "%s", %s: %s', code, id, place, fault)


def _faults(troupe: "Troupe", scale: float) -> Iterator[Fault]:
    repertoire, names = Repertoire(troupe, scale), troupe.rig.names
    # With no states written, every clip is one; but nobody has asked for a death or a wave to loop.
    for seam in repertoire.loop_seams() if troupe.settings.states else ():
        jump = f"{seam.joint} jumps by {seam.seam_deg:.0f} degrees"
        if seam.next == seam.clip:
            fault = f'{jump} each time it loops; give it a loopStart and loopEnd that meet, or "loop": false'
            yield "animator-loop-seam", f'state "{seam.state}", clip "{seam.clip}"', fault
        else:
            fault = f"{jump}; make them two states, which crossfade"
            yield "animator-loop-seam", f'state "{seam.state}", from clip "{seam.clip}" to "{seam.next}"', fault
    for stride in repertoire.strides():
        if stride.rate > _WILDEST_RATE or stride.rate < 1 / _WILDEST_RATE:
            pace = stride.measured if stride.ref_speed is None else stride.ref_speed
            fault = (
                f"it goes {pace:.3g} m/s and sits at {stride.rate * pace:.3g}, "
                f"so it plays at {stride.rate:.2g} times its rate; "
                "move the point nearer to that speed or, if the speed is misread, give it a refSpeed"
            )
            yield "animator-stride-rate", f'state "{stride.state}", clip "{stride.clip}"', fault
    for name in troupe.settings.feet:
        if name not in names:
            yield "animator-feet-unknown", f'foot "{name}"', f"the model has no such joint{suggest(name, names)}"
