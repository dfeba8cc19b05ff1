"""Reads the pace of a clip from its feet: how fast the one that is planted moves back under the body."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from talos.animation.measures.skeleton import Doubles, Skeleton, Take

_PLANAR = [0, 2]
_PLANTED = 0.2  # of its lift: a foot that is lower than this is on the floor
_ALOFT = 2.0  # times `near_ground` above where it stands at bind: a foot that comes no lower never lands
_LEAST_LIFT, _LEAST_REACH = 0.005, 0.05  # of the skeleton's height
_RETURNS = 0.5  # of its reach: a foot that ends farther than this from where it began has stepped, not cycled
_STANDS = 0.6  # of a clip: with every foot down for longer, it shifts its stance and goes nowhere
_AGREES = 0.5  # how nearly the planted feet must keep to one direction, where 1 is always


def planted_speed(skeleton: Skeleton, feet: Sequence[int], take: Take, travel: Doubles) -> float | None:
    """Return the ground speed that keeps the feet still, or None unless two of them cycle.

    `travel` is how far the root goes in the take, as X and Z.
    """
    if take.seconds <= 0:
        return None
    body = np.linspace(0, 1, len(take.places))[:, None] * travel
    paths = {foot: take.places[:, foot, _PLANAR] - body for foot in feet}
    down = {foot: _on_floor(take, foot) for foot in feet if _cycles(skeleton, foot, take, paths[foot])}
    if sum(each.any() for each in down.values()) < 2 or np.all(list(down.values()), axis=0).mean() > _STANDS:
        return None
    rate = (len(body) - 1) / take.seconds
    stances = [np.diff(paths[foot], axis=0)[each] * rate for foot, each in down.items() if each.any()]
    planted = np.concatenate(stances)
    back = -travel if travel.any() else np.median(planted, axis=0)
    if not back.any():
        return None
    back = back / np.linalg.norm(back)
    # The median passes over the moments at either end of a stance, when a foot is low but still swinging.
    speeds = [float(np.median(stance @ back)) for stance in stances]
    speed = float(np.median(planted @ back))
    keeps_its_way = speed >= _AGREES * np.median(np.linalg.norm(planted, axis=1))
    carries = sorted(speeds)[-2] * take.seconds > _LEAST_REACH * skeleton.height
    return speed if keeps_its_way and carries else None


def root_travel(skeleton: Skeleton, root: int, take: Take) -> Doubles:
    """Return how far the root ends from where it began, as X and Z. What rounding alone can explain is none."""
    travel = take.places[-1, root, _PLANAR] - take.places[0, root, _PLANAR] if root >= 0 else np.zeros(2)
    return travel if np.linalg.norm(travel) > 1e-3 * skeleton.near_ground else np.zeros(2)


def _cycles(skeleton: Skeleton, foot: int, take: Take, path: Doubles) -> bool:
    """Say whether a foot lands, lifts, swings, and comes back to where it was under the body."""
    heights, reach = take.places[:, foot, 1], np.linalg.norm(np.ptp(path, axis=0))
    lands = heights.min() <= skeleton.places[foot, 1] + _ALOFT * skeleton.near_ground
    moves = np.ptp(heights) > _LEAST_LIFT * skeleton.height and reach > _LEAST_REACH * skeleton.height
    return bool(lands and moves and np.linalg.norm(path[-1] - path[0]) <= _RETURNS * reach)


def _on_floor(take: Take, foot: int) -> NDArray[np.bool_]:
    """Return whether a foot is planted, for each gap between two samples."""
    heights = take.places[:, foot, 1]
    down: NDArray[np.bool_] = heights <= heights.min() + _PLANTED * np.ptp(heights)
    return down[1:] & down[:-1]
