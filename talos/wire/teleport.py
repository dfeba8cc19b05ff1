"""The body of `POST /entity/{id}/teleport`, and its answer."""

from typing import Annotated

from msgspec import Meta, Struct

_Finite = Annotated[float, Meta(ge=-3e38, le=3e38)]  # as a float32


class TeleportRequest(Struct, frozen=True, omit_defaults=True):
    """`position` is local to the entity's parent. `yaw` is radians about +Y, and turns the rig that films it too."""

    position: tuple[_Finite, _Finite, _Finite]
    yaw: _Finite | None = None


class TeleportResponse(Struct, frozen=True):
    """`position` is where it landed, which for a character is outside whatever it was sent into."""

    entity: str
    position: tuple[float, float, float]
    frame: int
