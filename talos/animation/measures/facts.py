"""What a rig and its clips say about themselves. Each thing is measured once, in the model's own units."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from talos.animation.measures.feet import Feet, find_feet
from talos.animation.measures.gait import planted_speed, root_travel
from talos.animation.measures.skeleton import Doubles, Skeleton, Take, turns
from talos.animation.measures.views import SpeedSource
from talos.animation.rig import ROTATION, SCALE, Rig
from talos.animation.sampling import sample

_LEAST_SEAM = 2.0  # degrees
_STEPS_IN_A_SEAM = 3.0
_STILL = 0.005  # degrees: less is rounding


class Seam(NamedTuple):
    """The largest turn of a joint from one pose to the next, and the largest between the frames around them."""

    deg: float
    joint: str | None
    max_step: float

    @property
    def jumps(self) -> bool:
        return self.deg > max(_LEAST_SEAM, _STEPS_IN_A_SEAM * self.max_step)


class ClipFacts(NamedTuple):
    """A clip, or a range of one. `seam` is from its last frame back to its first."""

    seam: Seam
    ground_speed: float
    speed_from: SpeedSource
    in_place: bool
    root_travel: float


class _Known:
    """It holds no reference to its rig, which would keep both alive."""

    def __init__(self, rig: Rig) -> None:
        self.skeleton = Skeleton(rig)
        self.feet: dict[tuple[str, ...], Feet] = {}
        self.clips: dict[tuple[int, float, float, tuple[int, ...]], ClipFacts] = {}


_known: WeakKeyDictionary[Rig, _Known] = WeakKeyDictionary()


def skeleton_of(rig: Rig) -> Skeleton:
    """Return a rig's bind pose."""
    return _known_of(rig).skeleton


def feet_of(rig: Rig, named: Sequence[str] = ()) -> Feet:
    """Return the feet that an animator names or, failing two of those, the ones that can be found."""
    known, key = _known_of(rig), tuple(named)
    if key not in known.feet:
        known.feet[key] = find_feet(known.skeleton, key, lambda: _cycles(rig))
    return known.feet[key]


def clip_facts(
    rig: Rig, clip: int, start: float = 0.0, end: float | None = None, feet: Sequence[str] = ()
) -> ClipFacts:
    """Measure a clip from `start` to `end`, by default its own. `feet` are those that the animator names."""
    end = float(rig.durations[clip]) if end is None else end
    known, key = _known_of(rig), (clip, start, end, feet_of(rig, feet).joints)
    if key not in known.clips:
        known.clips[key] = _measure(rig, known.skeleton, Take.of(rig, clip, start, end), key[3])
    return known.clips[key]


def ground_speed(rig: Rig, clip: int, start: float = 0.0, end: float | None = None, feet: Sequence[str] = ()) -> float:
    """Return the speed at which a model of scale 1 must move for the clip's feet not to slide."""
    return clip_facts(rig, clip, start, end, feet).ground_speed


def hand_over(rig: Rig, clip: int, end: float, following: int, start: float, max_step: float) -> Seam:
    """Measure the jump from a moment of one clip to a moment of another."""
    last, first = (sample(rig, *at).local[0, :, ROTATION:SCALE] for at in ((clip, end), (following, start)))
    return _largest(rig, turns(last.astype(np.float64), first), max_step)


def _known_of(rig: Rig) -> _Known:
    if rig not in _known:
        _known[rig] = _Known(rig)
    return _known[rig]


def _measure(rig: Rig, skeleton: Skeleton, take: Take, feet: tuple[int, ...]) -> ClipFacts:
    travel = root_travel(skeleton, rig.root, take)
    distance, speed = float(np.linalg.norm(travel)), planted_speed(skeleton, feet, take, travel)
    source: SpeedSource = "feet" if speed else "root" if distance and take.seconds else "none"
    if source == "root":
        speed = distance / take.seconds
    # Stride matching plays by this speed, so it is rounded: the last bits of numpy's sums differ between processors.
    return ClipFacts(_seam(rig, take), float(f"{speed or 0:.5g}"), source, source == "feet" and not distance, distance)


def _cycles(rig: Rig) -> Iterator[tuple[str, Take]]:
    for name, clip in rig.clips.items():
        take = Take.of(rig, clip, 0.0, float(rig.durations[clip]))
        if not _seam(rig, take).jumps:
            yield name, take


def _seam(rig: Rig, take: Take) -> Seam:
    frames = take.frames
    return _largest(rig, turns(frames[-1], frames[0]), float(turns(frames[:-1], frames[1:]).max(initial=0.0)))


def _largest(rig: Rig, degrees: Doubles, max_step: float) -> Seam:
    if degrees.max(initial=0.0) < _STILL:
        return Seam(0.0, None, max_step)
    return Seam(float(degrees.max()), rig.names[int(degrees.argmax())], max_step)
