"""What an animator's states make of its clips: the rates that they play at, the ranges they loop, and their seams."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from talos.animation.measures.facts import ClipFacts, clip_facts, hand_over
from talos.animation.measures.views import ClipFeel, LoopRange, LoopSeam, Stride
from talos.core.figures import figure

if TYPE_CHECKING:
    from talos.animation.graph import Node, Point
    from talos.animation.troupe import Troupe


class Repertoire:
    """The clips and states of a troupe, for a member whose size across the ground is `scale`."""

    def __init__(self, troupe: "Troupe", scale: float) -> None:
        self._rig, self._feet, self._scale = troupe.rig, troupe.settings.feet, scale
        self._clips = list(troupe.rig.clips)
        self._states = troupe.graph.states[: len(troupe.graph.names)]

    def clips(self) -> list[ClipFeel]:
        """Describe every clip of the model, since code can play any."""
        return [self._clip(name, clip) for name, clip in self._rig.clips.items()]

    def strides(self) -> list[Stride]:
        """Describe every point of a stride-matched blend tree."""
        return [self._stride(state, point) for state in self._states if state.stride_match for point in state.points]

    def loop_seams(self) -> list[LoopSeam]:
        """List the wraps and hand-overs at which the pose jumps, each once."""
        seams = (self._seam(state, *pair) for state in self._states for pair in _joins(state))
        return list(dict.fromkeys(filter(None, seams)))

    def loop_ranges(self) -> list[LoopRange]:
        """Describe every part of a clip that a state or a blend point loops."""
        return [
            self._range(state, point, index if state.blends else None)
            for state in self._states
            for index, point in enumerate(state.points)
            if point.ranged
        ]

    def _facts(self, point: "Point") -> ClipFacts:
        return clip_facts(self._rig, point.clip, point.start, point.end, self._feet)

    def _clip(self, name: str, clip: int) -> ClipFeel:
        seam, speed, source, in_place, travel = clip_facts(self._rig, clip, feet=self._feet)
        return ClipFeel(
            name=name,
            duration=figure(self._rig.durations[clip]),
            loopable=not seam.jumps,
            seam_deg=round(seam.deg, 2),
            seam_joint=seam.joint,
            max_step_deg=round(seam.max_step, 2),
            ground_speed=figure(speed * self._scale),
            speed_from=source,
            in_place=in_place,
            root_travel=figure(travel * self._scale),
        )

    def _stride(self, state: "Node", point: "Point") -> Stride:
        measured = self._facts(point).ground_speed * self._scale
        used = measured if point.ref_speed is None else point.ref_speed
        rate = math.hypot(point.at, point.at_y) / used if used > 0 else 1.0
        return Stride(state.name, self._clips[point.clip], point.at, figure(measured), figure(rate), point.ref_speed)

    def _seam(self, state: "Node", point: "Point", following: "Point") -> LoopSeam | None:
        step = max(self._facts(each).seam.max_step for each in (point, following))
        seam = hand_over(self._rig, point.clip, point.end, following.clip, following.start, step)
        if not (seam.jumps and seam.joint):
            return None
        names = self._clips[point.clip], self._clips[following.clip]
        span = (figure(point.start), figure(point.end)) if point.ranged else None
        return LoopSeam(state.name, *names, round(seam.deg, 2), seam.joint, span)

    def _range(self, state: "Node", point: "Point", index: int | None) -> LoopRange:
        seam, speed, *_ = self._facts(point)
        return LoopRange(
            state=state.name,
            point=index,
            clip=self._clips[point.clip],
            loop_start=figure(point.start),
            loop_end=figure(point.end),
            loopable=not seam.jumps,
            seam_deg=round(seam.deg, 2),
            seam_joint=seam.joint,
            max_step_deg=round(seam.max_step, 2),
            ground_speed=figure(speed * self._scale),
        )


def _joins(state: "Node") -> Iterator[tuple["Point", "Point"]]:
    """Yield each clip of a state that runs straight on into a clip, with that one."""
    if state.sequence:
        yield from pairwise((*state.points, state.points[0]) if state.loops else state.points)
    elif state.loops:
        yield from ((point, point) for point in state.points)
