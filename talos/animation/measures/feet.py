"""Finds a rig's feet: by the names that a scene gives, by the joints' names, by how they move, or by where they are."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from talos.animation.measures.skeleton import Skeleton, Take
from talos.animation.measures.views import FeetMethod

_MOST = 4
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_FOOT_WORDS = ("foot", "toe", "ankle")
_CONTROL_WORDS = frozenset({"ik", "target", "pole", "ctrl", "ctl", "control", "controller", "effector", "goal"})
_LOW = 1 / 3  # of the skeleton's height: joints that meet below this are toes of one foot
_LEAST_LIFT = 0.02  # of the skeleton's height
_DOWN = 0.25  # of its lift: a foot that is lower than this is on the ground
_IN_TURN = 0.2  # the share of a cycle for which some feet are down while others are up


class Feet(NamedTuple):
    """A rig's feet, how they were found, and the names given that it lacks."""

    joints: tuple[int, ...]
    method: FeetMethod
    confidence: float
    reason: str
    unknown: tuple[str, ...] = ()


def find_feet(skeleton: Skeleton, named: Sequence[str], cycles: Callable[[], Iterable[tuple[str, Take]]]) -> Feet:
    """Return two to four feet, or none. `cycles()` gives the clips that loop, by name."""
    unknown = tuple(name for name in named if name not in skeleton.names)
    given = tuple(dict.fromkeys(skeleton.names.index(name) for name in named if name in skeleton.names))[:_MOST]
    if len(given) >= 2:
        return Feet(given, "animator", 1.0, f"named in animator.feet: {_listed(skeleton, given)}", unknown)
    found = _by_name(skeleton, cycles) or _by_motion(skeleton, cycles) or _by_bind(skeleton)
    nothing = Feet((), "none", 0.0, "fewer than two joints are named as feet, step in turn or stand near the ground")
    return (found or nothing)._replace(unknown=unknown)


def _by_name(skeleton: Skeleton, cycles: Callable[[], Iterable[tuple[str, Take]]]) -> Feet | None:
    named = [joint for joint in _bones(skeleton) if any(w.startswith(_FOOT_WORDS) for w in _words(skeleton, joint))]
    feet = _lowest_ends(skeleton, named, lambda joint: joint in named)
    if len(feet) < 2:
        return None
    reason = f"named foot, toe or ankle: {_listed(skeleton, feet)}"
    for name, take in cycles():
        if len(_stepping(skeleton, feet, take)) >= 2:
            return Feet(feet, "names", 0.95, f'{reason}; clip "{name}" plants them too')
    return Feet(feet, "names", 0.8, reason)


def _by_motion(skeleton: Skeleton, cycles: Callable[[], Iterable[tuple[str, Take]]]) -> Feet | None:
    leaves = _leaves(skeleton)
    steps = [(name, _limb_ends(skeleton, _stepping(skeleton, leaves, take))) for name, take in cycles()]
    name, feet = max(steps, key=lambda step: len(step[1]), default=("", ()))
    if len(feet) < 2:
        return None
    return Feet(feet, "motion", 0.75, f'clip "{name}" plants and lifts these in turn: {_listed(skeleton, feet)}')


def _by_bind(skeleton: Skeleton) -> Feet | None:
    leaves = _leaves(skeleton)
    heights = skeleton.places[leaves, 1]
    ceiling = heights.min(initial=np.inf) + skeleton.near_ground
    feet = _limb_ends(skeleton, [leaf for leaf, height in zip(leaves, heights, strict=True) if height <= ceiling])
    if len(feet) < 2:
        return None
    return Feet(feet, "bind", 0.4, f"the ends of limbs near the ground at bind: {_listed(skeleton, feet)}")


def _stepping(skeleton: Skeleton, joints: Sequence[int], take: Take) -> list[int]:
    """Return those of `joints` that the clip puts on the ground and lifts off it, if they take turns to."""
    heights = take.places[:, list(joints), 1]
    low, lift = heights.min(axis=0), np.ptp(heights, axis=0)
    steps = (low <= low.min(initial=np.inf) + skeleton.near_ground) & (lift > _LEAST_LIFT * skeleton.height)
    down = (heights <= low + _DOWN * lift)[:, steps]
    in_turn = (down.any(axis=1) & ~down.all(axis=1)).mean() >= _IN_TURN
    return [joint for joint, does in zip(joints, steps, strict=True) if does and in_turn]


def _limb_ends(skeleton: Skeleton, leaves: Sequence[int]) -> tuple[int, ...]:
    heights = skeleton.places[:, 1]
    trunk = set(skeleton.lineage(max(skeleton.joints, key=lambda joint: heights[joint])))
    ceiling = heights[skeleton.joints].min() + _LOW * skeleton.height
    return _lowest_ends(skeleton, leaves, lambda joint: joint not in trunk and heights[joint] <= ceiling)


def _lowest_ends(skeleton: Skeleton, joints: Sequence[int], in_limb: Callable[[int], bool]) -> tuple[int, ...]:
    """Return the lowest end of each limb, in the rig's order. A limb goes up from a joint for as long as `in_limb`."""
    above = {each for joint in joints for each in skeleton.lineage(joint)[1:]}
    limbs: dict[int, int] = {}
    for end in sorted(set(joints) - above, key=lambda joint: (skeleton.places[joint, 1], joint)):
        top = end
        while (parent := skeleton.parents[top]) >= 0 and in_limb(parent):
            top = parent
        limbs.setdefault(top, end)
    return tuple(sorted(list(limbs.values())[:_MOST]))


def _leaves(skeleton: Skeleton) -> list[int]:
    bones = _bones(skeleton)
    parents = {skeleton.parents[joint] for joint in bones}
    return [joint for joint in bones if joint not in parents]


def _bones(skeleton: Skeleton) -> list[int]:
    """Return the joints that are a part of the body, and not the handles that it was posed by."""
    return [joint for joint in skeleton.joints if _CONTROL_WORDS.isdisjoint(_words(skeleton, joint))]


def _words(skeleton: Skeleton, joint: int) -> list[str]:
    return [word.lower() for word in _WORD.findall(skeleton.names[joint])]


def _listed(skeleton: Skeleton, joints: Iterable[int]) -> str:
    return ", ".join(skeleton.names[joint] for joint in joints)
