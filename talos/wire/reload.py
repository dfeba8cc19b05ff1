"""The body of `POST /reload`, and its answer."""

from typing import Annotated

from msgspec import Meta, Struct

_Path = Annotated[str, Meta(max_length=4096, description="relative to the project's root, with / separators")]


class ReloadRequest(Struct, frozen=True):
    """Take up every file that has changed on disk, and these `paths` even if they have not."""

    paths: Annotated[tuple[_Path, ...], Meta(max_length=1000)] = ()


class ReloadFailure(Struct, frozen=True):
    """An edit that was refused, so that the version before it is still running. `message` begins with the place."""

    file: str
    line: int | None
    message: str


class ReloadResponse(Struct, frozen=True):
    """The files whose new version is running, those that were refused, and what a reload could not carry over."""

    ok: bool
    frame: int
    reloaded: list[str]
    errors: list[ReloadFailure]
    notes: list[str]
