"""Watches every tick for a joint that jumps rather than moves. What it keeps is no part of the game's state."""

import math
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from talos.animation.machine import CUT, STEPPED, WRAPPED
from talos.animation.measures.views import Cause, Pop, Pops
from talos.animation.rig import ROTATION, SCALE
from talos.animation.tables import LAYERS, STATE
from talos.ecs import kernel

if TYPE_CHECKING:
    from talos.animation.troupe import Troupe

_LEAST_CHORD = (2 * math.sin(math.radians(15) / 4)) ** 2 * 0.9999  # squared, for a turn of 15°; less rounding
_SUDDEN = 4.0  # times the turn in the tick before, and in the tick after
_UNSEEN = 2.0  # the squared chord of a half turn, beside which nothing is sudden
_LAST, _BEFORE, _PAST = 4, 5, 6  # a joint's past is its rotation, then the squared chords of its last two turns
_RECENT, _KEPT = 8, 256
_CAUSES: tuple[tuple[int, Cause], ...] = ((CUT, "cut"), (STEPPED, "blend"), (WRAPPED, "wrap"))


def _degrees(squared_chord: float) -> float:
    return math.asin(min(math.sqrt(squared_chord) * 0.5, 1.0)) * (720.0 / math.pi)


@kernel("i8(const f4[:, :, ::1], f4[:, :, ::1], f8[:, ::1])")
def _find(now: Any, past: Any, found: Any) -> int:
    """Note each joint's turn. Write the row, joint and degrees of each pose that popped a tick ago, and count them."""
    count = 0
    for row in range(len(now)):
        worst, joint = 0.0, -1
        for node in range(now.shape[1]):
            apart = opposite = np.float32(0.0)
            for n in range(4):
                a, b = past[row, node, n], now[row, node, ROTATION + n]
                past[row, node, n] = b
                apart, opposite = apart + (a - b) * (a - b), opposite + (a + b) * (a + b)
            chord, last = min(apart, opposite), past[row, node, _LAST]
            if last >= _LEAST_CHORD and last > 2.0 * chord:
                turn = _degrees(last)
                if turn > worst and turn >= _SUDDEN * _degrees(float(max(chord, past[row, node, _BEFORE]))):
                    worst, joint = turn, node
            past[row, node, _LAST], past[row, node, _BEFORE] = chord, last
        if joint >= 0:
            found[count, 0], found[count, 1], found[count, 2] = row, joint, worst
            count += 1
    return count


class _Popped(NamedTuple):
    deg: float
    frame: int
    joint: str
    clip: str
    cause: Cause
    state: str

    def seen_from(self, frame: int) -> Pop:
        return Pop(round(self.deg, 2), self.joint, self.clip, self.cause, frame - self.frame)


class _Record:
    """One animator's pops: the latest, and of the others only their number and the worst."""

    def __init__(self) -> None:
        self.latest: deque[_Popped] = deque()
        self.older, self.older_worst = 0, list[_Popped]()

    def add(self, pop: _Popped) -> None:
        self.latest.append(pop)
        if len(self.latest) > _KEPT:
            self.older, self.older_worst = self.older + 1, [max([*self.older_worst, self.latest.popleft()])]

    def forget_from(self, frame: int) -> None:
        while self.latest and self.latest[-1].frame >= frame:
            self.latest.pop()
        if not self.latest:  # the older ones may be from after that frame too
            self.older, self.older_worst = 0, []


class _Trail:
    """A troupe's last two ticks: each joint's turns, and what happened in the last.

    It keeps rotations of its own, since a reader who looks between a cut and the next tick has the troupe posed anew.
    """

    def __init__(self, troupe: "Troupe", earlier: Sequence["_Trail"]) -> None:
        count = len(troupe.handles)
        self.rig, self.handles = troupe.rig, troupe.handles
        self.past = np.full((count, len(troupe.rig.names), _PAST), _UNSEEN, np.float32)
        self.past[:, :, :_LAST] = troupe.local[:, :, ROTATION:SCALE]
        self.happened, self.leading = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self.states = troupe.minds[:, LAYERS + STATE].copy()
        self.found = np.empty((count, 3))
        for trail in earlier:  # a troupe is made anew whenever one joins or leaves it
            if trail.rig is self.rig:
                _, new, old = np.intersect1d(self.handles, trail.handles, assume_unique=True, return_indices=True)
                self.past[new], self.happened[new] = trail.past[old], trail.happened[old]
                self.leading[new] = trail.leading[old]


class PopWatch:
    """A pop is known a tick late, once the joint has been seen to settle."""

    def __init__(self) -> None:
        self._trails: dict[Troupe, _Trail] = {}
        self._records: dict[int, _Record] = {}
        self.total = 0  # of all the pops ever seen, so that a watcher can tell when there is a new one
        _find.prepare()

    def regroup(self, troupes: Sequence["Troupe"]) -> None:
        """Follow these troupes from now on, and forget the animators that are in none of them."""
        gone = [trail for troupe, trail in self._trails.items() if troupe not in troupes]
        self._trails = {troupe: self._trails.get(troupe) or _Trail(troupe, gone) for troupe in troupes}
        if self._records and gone:
            living = {handle for troupe in troupes for handle in troupe.handles.tolist()}
            self._records = {handle: record for handle, record in self._records.items() if handle in living}

    def watch(self, troupe: "Troupe", frame: int) -> None:
        """Take in the pose that tick `frame` has given a troupe."""
        trail = self._trails[troupe]
        if count := _find(troupe.local, trail.past, trail.found):
            clips, states, self.total = list(troupe.rig.clips), troupe.graph.states, self.total + count
            for where, joint, deg in trail.found[:count].tolist():
                row = int(where)
                cause: Cause = next((cause for flag, cause in _CAUSES if trail.happened[row] & flag), "other")
                clip = clips[trail.leading[row]] if 0 <= trail.leading[row] < len(clips) else ""
                state = states[int(trail.states[row])].name if 0 <= trail.states[row] < len(states) else ""
                pop = _Popped(deg, frame - 1, troupe.rig.names[int(joint)], clip, cause, state)
                self._records.setdefault(int(troupe.handles[row]), _Record()).add(pop)
        trail.happened[:], trail.leading[:] = troupe.happened, troupe.leading
        trail.states[:] = troupe.minds[:, LAYERS + STATE]

    def go_to(self, frame: int) -> None:
        """Note that the game has been restored: the jump is no pop, and what came after `frame` has not happened."""
        self._trails = {}
        for record in self._records.values():
            record.forget_from(frame)

    def since(self, frame: int) -> list[tuple[int, str, Pop]]:
        """Return each pop from `frame` on, with its animator's handle and state then. `ticks_ago` is not filled in."""
        found = ((key, pop) for key, each in self._records.items() for pop in each.latest if pop.frame >= frame)
        return [(key, pop.state, pop.seen_from(pop.frame)) for key, pop in found]

    def of(self, handle: int, frame: int) -> Pops | None:
        """Return an animator's pops as seen from `frame`, or None if it has had none."""
        record = self._records.get(handle)
        if record is None or not record.latest:
            return None
        worst = max([*record.older_worst, *record.latest], key=lambda pop: (round(pop.deg, 2), pop.frame))
        recent = [pop.seen_from(frame) for pop in list(record.latest)[-_RECENT:]]
        return Pops(record.older + len(record.latest), worst.seen_from(frame), recent)
