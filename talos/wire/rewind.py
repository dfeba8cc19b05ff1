"""The body of `POST /rewind`, and the answers of `/rewind`."""

from typing import Annotated

from msgspec import Meta, Struct


class RewindRequest(Struct, frozen=True):
    """A frame of the last 30 seconds. With `redo`, it is one that rewinds have just left behind."""

    frame: Annotated[int, Meta(ge=0, le=2**53)]
    redo: bool = False


class RewindView(Struct, frozen=True):
    """Every frame from `earliest` to `frame` can be reached without undoing a restore or a change of scene.

    Those on to `latest` have just been rewound, and can be redone.
    """

    earliest: int
    frame: int
    latest: int


class RewindResponse(Struct, frozen=True):
    """The frame that the world is at now."""

    restored: bool
    frame: int
