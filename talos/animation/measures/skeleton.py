"""A rig as the measures see it: where its joints stand at bind, and where a clip takes them."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.animation.rig import ROTATION, SCALE, Rig
from talos.animation.sampling import at_bind, sample

Doubles = NDArray[np.float64]

_FRAMES_A_SECOND = 30  # a file keeps only keys, which may be seconds apart, so this is what a frame is taken to be
_SAMPLES_A_FRAME = 4  # a runner's foot is down for three frames or so
_MOST_FRAMES = 900
_NEAR_GROUND, _LEAST_NEAR = 0.1, 0.03  # a share of the skeleton's height, and metres


class Skeleton:
    """Every node of a rig at bind, in the model's frame. `joints` are those that count as its bones."""

    def __init__(self, rig: Rig) -> None:
        self.names = rig.names
        self.parents: list[int] = rig.parents.tolist()
        self.joints: list[int] = rig.joints.tolist()
        self.matrices: Doubles = at_bind(rig).matrices[0].astype(np.float64)
        self.places = self.matrices[:, :, 3]
        self.height = float(np.ptp(self.places[self.joints, 1])) if self.joints else 0.0
        self.near_ground = max(_NEAR_GROUND * self.height, _LEAST_NEAR)

    def lineage(self, joint: int) -> list[int]:
        """Return a joint, its parent, and so on up."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line


class Take(NamedTuple):
    """A part of a clip, sampled evenly from its first moment to its last."""

    seconds: float
    frames: Doubles  # (frames, nodes, 4): local rotations
    places: Doubles  # (samples, nodes, 3), in the model's frame

    @classmethod
    def of(cls, rig: Rig, clip: int, start: float, end: float) -> Self:
        steps = min(max(round((end - start) * _FRAMES_A_SECOND), 1), _MOST_FRAMES)
        poses = sample(rig, clip, np.linspace(start, end, steps * _SAMPLES_A_FRAME + 1))
        frames = poses.local[::_SAMPLES_A_FRAME, :, ROTATION:SCALE]
        return cls(end - start, frames.astype(np.float64), poses.matrices[..., 3].astype(np.float64))


def turns(before: ArrayLike, after: ArrayLike) -> Doubles:
    """Return the degrees between unit quaternions. It goes by their chord, since an arccosine is noise near 0."""
    chord = np.minimum(*(np.linalg.norm(way(before, after), axis=-1) for way in (np.subtract, np.add)))
    return np.asarray(np.arcsin(np.minimum(chord / 2, 1.0)) * (4 * 180 / math.pi), np.float64)
