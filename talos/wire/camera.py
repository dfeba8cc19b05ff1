"""The body of `POST /camera`, and its answer."""

from math import dist
from typing import Annotated

from msgspec import Meta, Struct

_Metres = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Point = tuple[_Metres, _Metres, _Metres]


class CameraRequest(Struct, frozen=True, omit_defaults=True):
    """Take pictures from `pos` towards `look`; with neither, from the game's own camera again."""

    pos: _Point | None = None
    look: _Point | None = None

    def __post_init__(self) -> None:
        if (self.pos is None) != (self.look is None):
            raise ValueError("give both `pos` and `look` to override the view, or neither to give it back")
        if self.pos is not None and self.look is not None and dist(self.pos, self.look) < 1e-6:
            raise ValueError("`pos` and `look` must differ")


class CameraResponse(Struct, frozen=True):
    """Whether pictures are now taken from a place that a request gave."""

    overridden: bool
    frame: int
