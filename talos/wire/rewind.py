"""The body of `POST /rewind`, and its answer."""

from typing import Annotated

from msgspec import Meta, Struct


class RewindRequest(Struct, frozen=True):
    """A frame of the last 30 seconds."""

    frame: Annotated[int, Meta(ge=0, le=2**53)]


class RewindResponse(Struct, frozen=True):
    """The frame that the world is at now."""

    restored: bool
    frame: int
