"""The frames of `/trace`."""

from msgspec import UNSET, Struct, UnsetType

from talos.wire.entities import Rotation, Vector
from talos.wire.events import EventRecord


class TransformDelta(Struct, frozen=True, gc=False):
    """An entity's pose in the world. `rotation` and `scale` are there on a keyframe, and when new or changed."""

    id: str
    position: Vector
    rotation: Rotation | UnsetType = UNSET
    scale: Vector | UnsetType = UNSET


class FrameDelta(Struct, frozen=True):
    """One tick. A keyframe lists every entity that is not static; any other frame, those that moved.

    `omitted` counts the entities past the 60,000 that a frame can hold, and is absent when there are none.
    """

    frame: int
    keyframe: bool
    transforms: list[TransformDelta]
    events: list[EventRecord]
    omitted: int | UnsetType = UNSET
