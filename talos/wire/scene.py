"""The body of `POST /scene`, and its answer."""

from typing import Annotated

from msgspec import Meta, Struct


class SceneRequest(Struct, frozen=True):
    """Switch to another scene of the project, or start this one again."""

    scene: Annotated[str, Meta(max_length=4096, description="relative to the project's root, with / separators")]


class SceneResponse(Struct, frozen=True):
    """The scene that is running now, and how many entities it began with."""

    scene: str
    frame: int
    entities: int
