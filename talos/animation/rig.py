"""`Rig`: a model's tree of nodes and its clips, packed into the flat arrays that kernels read."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from talos.assets.model import Channel, Clip, Floats, Model

Ints = NDArray[np.int64]

# A node's local pose is ten numbers: a translation, a rotation (x, y, z, w) and a scale.
TRANSLATION, ROTATION, SCALE, POSE = 0, 3, 7, 10
# A row of `Packed.channels`: where in a flat pose it writes, and where its times and its values start.
TARGET, WIDTH, TURNS, CURVE, CLOCK, KEYS, VALUES = range(7)
STEP, LINEAR, CUBIC = range(3)

_PLACES = {"translation": TRANSLATION, "rotation": ROTATION, "scale": SCALE}
_CURVES = {"step": STEP, "linear": LINEAR, "cubic": CUBIC}


class Packed(NamedTuple):
    """Every clip of a rig. A flat pose is each node's ten numbers, then all the morph weights."""

    stills: Floats  # (clips, flat pose): the bind pose, with whatever a clip holds constant written in
    spans: Ints  # (clips + 1,): where each clip's rows of `channels` start
    channels: Ints
    times: Floats
    values: Floats


class Rig:
    """What animating a model needs. Its nodes are the model's, in the same order: parents first. Nobody writes to it.

    `joints` are the nodes that skins use, or for a model with no skin those that clips move. `root` is the highest
    of them that a clip carries from place to place, else the first; -1 if there are none.
    """

    def __init__(self, model: Model) -> None:
        # With no clips it still has a pose, for IK and attachments to work on.
        nodes, clips = model.nodes, model.clips or (Clip("bind", 0.0, ()),)
        self.names = tuple(node.name or f"node{number}" for number, node in enumerate(nodes))
        self.parents: Ints = np.array([node.parent for node in nodes], np.int64)
        poses = [(*node.translation, *node.rotation, *node.scale) for node in nodes]
        self.bind: Floats = np.array(poses, np.float32).reshape(-1, POSE)
        self.bind_weights: Floats = np.array([weight for node in nodes for weight in node.weights], np.float32)
        # Node n's morph weights are `morphs[n]:morphs[n + 1]` of a pose's.
        self.morphs: Ints = np.cumsum([0, *(len(node.weights) for node in nodes)], dtype=np.int64)
        self.clips = {clip.name: number for number, clip in enumerate(clips)}
        self.durations: NDArray[np.float64] = np.array([clip.duration for clip in clips], np.float64)

        moving = [channel for clip in clips for channel in clip.channels if channel.path != "weights"]
        joints = {joint for skin in model.skins for joint in skin.joints} or {channel.node for channel in moving}
        self.joints: Ints = np.array(sorted(joints), np.int64)
        self.root = self._find_root(
            {each.node for each in moving if each.path == "translation" and not _constant(each)}
        )
        self.packed = self._pack(clips)

    def _find_root(self, carried: set[int]) -> int:
        if not len(self.joints):
            return -1
        below = np.zeros(len(self.names), np.int64)  # how many joints each node carries, itself included
        below[self.joints] = 1
        for node in range(len(below) - 1, -1, -1):
            if self.parents[node] >= 0:
                below[self.parents[node]] += below[node]
        # A sliding prop or an IK target moves too, but takes little of the body with it.
        trunk = [node for node in sorted(carried) if 2 * below[node] >= below.max()]
        return trunk[0] if trunk else int(self.joints[0])

    def _pack(self, clips: tuple[Clip, ...]) -> Packed:
        stills = np.tile(np.concatenate([self.bind.ravel(), self.bind_weights]), (len(clips), 1))
        spans, rows = [0], list[tuple[int, ...]]()
        times, values = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)]
        clocks: dict[bytes, int] = {}
        ticks = numbers = 0
        for still, clip in zip(stills, clips, strict=True):
            own = []
            for channel in clip.channels:
                width, target = channel.values.shape[-1], self._target(channel)
                if _constant(channel):
                    still[target : target + width] = (
                        channel.values[0, 1] if channel.values.ndim == 3 else channel.values[0]
                    )
                    continue
                if (key := channel.times.tobytes()) not in clocks:
                    clocks[key], ticks = ticks, ticks + len(channel.times)
                    times.append(channel.times)
                curve = _CURVES[channel.interpolation]
                own.append((target, width, channel.path == "rotation", curve, clocks[key], len(channel.times), numbers))
                values.append(channel.values.ravel())
                numbers += channel.values.size
            rows += sorted(own, key=lambda row: row[CLOCK])  # so that one search serves all that share their times
            spans.append(len(rows))
        channels = np.array(rows, np.int64).reshape(-1, VALUES + 1)
        return Packed(stills, np.array(spans, np.int64), channels, np.concatenate(times), np.concatenate(values))

    def _target(self, channel: Channel) -> int:
        if channel.path == "weights":
            return self.bind.size + int(self.morphs[channel.node])
        return channel.node * POSE + _PLACES[channel.path]


def _constant(channel: Channel) -> bool:
    if len(channel.times) == 1:
        return True
    still = bool((channel.values == channel.values[0]).all())
    return still and (channel.interpolation != "cubic" or not channel.values[0, ::2].any())


_rigs: WeakKeyDictionary[Model, Rig] = WeakKeyDictionary()


def rig_of(model: Model) -> Rig:
    """Return a model's rig, which is the same object for as long as the model lives."""
    if model not in _rigs:
        _rigs[model] = Rig(model)
    return _rigs[model]
