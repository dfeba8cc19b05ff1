"""A glTF file's skins and animations, as data."""

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import Literal

import numpy as np

from talos.assets.files import at
from talos.assets.gltf import document
from talos.assets.gltf.accessors import Accessors
from talos.assets.gltf.document import inconsistent, pick
from talos.assets.model import Channel, Clip, Floats, Node, Skin

_PATHS: dict[str, tuple[Literal["translation", "rotation", "scale", "weights"], str]] = {
    "translation": ("translation", "VEC3"),
    "rotation": ("rotation", "VEC4"),
    "scale": ("scale", "VEC3"),
    "weights": ("weights", "SCALAR"),
}
_INTERPOLATIONS: dict[str, Literal["step", "linear", "cubic"]] = {
    "STEP": "step",
    "LINEAR": "linear",
    "CUBICSPLINE": "cubic",
}


def read_skin(skin: document.Skin, accessors: Accessors, places: Sequence[int]) -> Skin:
    """Return a skin. `places` says where each of the file's nodes is among the model's."""
    joints = tuple(pick(places, joint, "node") for joint in skin.joints)
    if skin.inverse_bind_matrices is None:
        return Skin(skin.name or "", joints, np.tile(np.eye(4, dtype=np.float32), (len(joints), 1, 1)))
    columns = accessors.floats(skin.inverse_bind_matrices, "MAT4").reshape(-1, 4, 4)
    if len(columns) < len(joints):
        raise inconsistent(f"has {len(joints)} joints and {len(columns)} inverse bind matrices")
    return Skin(skin.name or "", joints, np.ascontiguousarray(columns[: len(joints)].transpose(0, 2, 1)))


def read_clips(
    animations: Sequence[document.Animation], accessors: Accessors, nodes: Sequence[Node], places: Sequence[int]
) -> list[Clip]:
    """Return the animations. One with no name is "clip" and its number; a repeated name gains ".2", ".3" and so on."""
    clips: dict[str, Clip] = {}
    repeats: dict[str, int] = {}
    for number, animation in enumerate(animations):
        channels = []
        clocks = cache(partial(_times, accessors))  # a clip's channels mostly share one
        for index, channel in enumerate(animation.channels):
            with at(f"animation {number}, channel {index}"):
                if channel.target.node is not None and channel.target.path in _PATHS:  # else it is an extension's
                    place = pick(places, channel.target.node, "node")
                    if channel.target.path != "weights" or nodes[place].weights:
                        keys = pick(animation.samplers, channel.sampler, "sampler")
                        channels.append(
                            _channel(keys, clocks(keys.input), accessors, channel.target.path, place, nodes[place])
                        )
        name = stem = animation.name or f"clip{number}"
        while name in clips:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem}.{repeats[stem]}"
        clips[name] = Clip(name, max([0.0, *(float(each.times[-1]) for each in channels)]), tuple(channels))
    return list(clips.values())


def _times(accessors: Accessors, index: int) -> Floats:
    times = accessors.floats(index, "SCALAR")[:, 0]
    if not len(times) or (times[1:] < times[:-1]).any():
        raise inconsistent("its times run backwards" if len(times) else "has no keys")
    return times


def _channel(keys: document.Keys, times: Floats, accessors: Accessors, target: str, place: int, node: Node) -> Channel:
    (path, type), interpolation = _PATHS[target], _INTERPOLATIONS[keys.interpolation]
    values = accessors.floats(keys.output, type)
    width = len(node.weights) if path == "weights" else values.shape[1]
    shape = (len(times), 3, width) if interpolation == "cubic" else (len(times), width)
    if values.size != math.prod(shape):
        raise inconsistent(f"its {len(times)} keys need {math.prod(shape)} numbers, and have {values.size}")
    values = values.reshape(shape)
    if path == "rotation":
        turns = values[:, 1] if interpolation == "cubic" else values
        turns[~turns.any(axis=1), 3] = 1
        turns /= np.linalg.norm(turns.astype(np.float64), axis=1, keepdims=True)
    return Channel(place, path, interpolation, times, values)
