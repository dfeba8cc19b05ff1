"""A two-legged skeleton: binds shapes to it, and writes it with its clips as a skinned model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from art.glb import Finish, Glb
from art.pictures import Array
from art.shapes import Shape, join

SIDES = {"left": -1, "right": 1}  # the sign of x
_TRUNK = {"hips": "", "chest": "hips", "head": "chest"}
_LIMBS = {"arm": "chest", "forearm": "arm", "thigh": "hips", "shin": "thigh", "foot": "shin"}
PARENTS = _TRUNK | {
    f"{side}-{limb}": parent if parent in _TRUNK else f"{side}-{parent}"
    for side in SIDES
    for limb, parent in _LIMBS.items()
}
JOINTS = list(PARENTS)


@dataclass(frozen=True)
class Build:
    """Where the joints stand at rest, in metres. A pair is x and y on the right side. The knee is halfway down."""

    hip: tuple[float, float]
    ankle: float
    waist: float
    neck: float
    shoulder: tuple[float, float]
    elbow: tuple[float, float]

    @property
    def leg(self) -> float:
        return self.hip[1] - self.ankle

    @property
    def knee(self) -> float:
        return self.ankle + self.leg / 2

    def places(self) -> dict[str, Array]:
        x, y = self.hip
        trunk = {"hips": (0, y), "chest": (0, self.waist), "head": (0, self.neck)}
        limbs = dict(zip(_LIMBS, (self.shoulder, self.elbow, self.hip, (x, self.knee), (x, self.ankle)), strict=True))
        flat = trunk | {f"{side}-{limb}": (SIDES[side] * u, v) for side in SIDES for limb, (u, v) in limbs.items()}
        return {name: np.array([*place, 0.0]) for name, place in flat.items()}


class Clip(NamedTuple):
    """`turns` has each joint's degrees about X, Y and Z at evenly spaced keys, and `rise` lifts the hips."""

    seconds: float
    rise: Array
    turns: Mapping[str, Sequence[Array | float]]


class Part(NamedTuple):
    """A shape, and for each corner of its triangles the share that each joint has of it."""

    shape: Shape
    shares: Array


def rigid(joint: str, *shapes: Shape) -> Part:
    shape = join(shapes)
    return Part(shape, np.tile(np.eye(len(JOINTS))[JOINTS.index(joint)], (3 * len(shape.points), 1)))


def bending(upper: str, lower: str, height: float, spread: float, *shapes: Shape) -> Part:
    """Bind what is above a height to one joint and what is below to another, mixing them within `spread` of it."""
    above, below = rigid(upper, *shapes), rigid(lower, *shapes)
    share = (0.5 + (above.shape.points[..., 1].reshape(-1, 1) - height) / (2 * spread)).clip(0, 1)
    return Part(above.shape, above.shares * share + below.shares * (1 - share))


def paired(limbs: Callable[[str], Sequence[Part]]) -> list[Part]:
    """Return `limbs(side)` for both sides. It models the right ones, and the left are their reflections."""
    return [*limbs("right"), *map(_reflected, limbs("left"))]


def skinned(build: Build, clips: Mapping[str, Clip], *draws: tuple[Finish, Sequence[Part]]) -> bytes:
    """Return the model. A joint's node has the joint's index."""
    file, places = Glb(), build.places()
    offsets = {name: places[name] - places.get(parent, 0) for name, parent in PARENTS.items()}
    for name in JOINTS:
        children = [index for index, child in enumerate(JOINTS) if PARENTS[child] == name]
        below = {"children": children} if children else {}
        file.add("nodes", name=name, translation=offsets[name].round(4).tolist(), **below)
    unbind = np.tile(np.eye(4, dtype=np.float32), (len(JOINTS), 1, 1))
    unbind[:, 3, :3] = [-places[name] for name in JOINTS]  # glTF stores a matrix column by column
    skin = file.add("skins", joints=list(range(len(JOINTS))), inverseBindMatrices=file.accessor(unbind))
    mesh = file.add("meshes", primitives=[_primitive(file, finish, parts) for finish, parts in draws])
    for name, clip in clips.items():
        _animate(file, name, clip, offsets["hips"])
    return file.encode([0, file.add("nodes", name="body", mesh=mesh, skin=skin)])


def _reflected(part: Part) -> Part:
    corners = part.shares.reshape(-1, 3, len(JOINTS))[:, [0, 2, 1]]  # a reflection swaps two corners of each triangle
    return Part(part.shape.scaled(-1, 1, 1), corners.reshape(-1, len(JOINTS)))


def _primitive(file: Glb, finish: Finish, parts: Sequence[Part]) -> dict[str, object]:
    shares = np.concatenate([part.shares for part in parts]).round(3)
    joints = np.argsort(-shares, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(shares, joints, axis=1)
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    shape = join([part.shape for part in parts])
    return file.primitive(finish, shape, JOINTS_0=(joints * (weights > 0)).astype(np.uint8), WEIGHTS_0=weights)


def _animate(file: Glb, name: str, clip: Clip, hips: Array) -> None:
    times = file.accessor(np.linspace(0, clip.seconds, len(clip.rise), dtype=np.float32))
    tracks = {("hips", "translation"): hips + clip.rise[:, None] * (0, 1, 0)}
    tracks |= {(joint, "rotation"): _quaternions(len(clip.rise), *turns) for joint, turns in clip.turns.items()}
    samplers = [
        {"input": times, "output": file.accessor((keys.round(6) + 0.0).astype("f4"))} for keys in tracks.values()
    ]
    targets = [{"node": JOINTS.index(joint), "path": path} for joint, path in tracks]
    channels = [{"sampler": index, "target": target} for index, target in enumerate(targets)]
    file.add("animations", name=name, samplers=samplers, channels=channels)


def _quaternions(count: int, *degrees: Array | float) -> Array:
    """Turn about Z, then X, then Y: an arm is spread, then swung."""
    halves = [np.radians(np.broadcast_to(angle, count)) / 2 for angle in degrees]
    (sx, sy, sz), (cx, cy, cz) = np.sin(halves), np.cos(halves)
    x, y = cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz
    return np.column_stack([x, y, cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz])
