"""The camera component."""

from typing import Annotated, Literal

from msgspec import Meta

from talos.ecs import Shared, component
from talos.errors import TalosError
from talos.math import Vec2

Coordinate = Annotated[float, Meta(ge=-1e30, le=1e30)]
Corner = tuple[Coordinate, Coordinate]
Rate = Annotated[float, Meta(ge=0, le=1000)]
RigName = Literal["auto", "fixed", "third-person", "orbit", "first-person", "2d"]


@component
class Camera:
    """A view from the entity's transform, looking along its -Z; or from a rig, which films the entity `follow`."""

    primary: Annotated[bool, Meta(description="The first primary camera in entity order is the view.")] = True
    fov_y: Annotated[float, Meta(gt=0, lt=180, description="The vertical field of view, in degrees.")] = 60.0
    ortho_height: Annotated[float, Meta(ge=0, description="Metres seen from top to bottom; 0 is perspective.")] = 0.0
    near: Annotated[float, Meta(gt=0)] = 0.1
    far: Annotated[float, Meta(gt=0)] = 500.0
    follow: Annotated[str, Shared, Meta(description="The id of the entity that the rig films.")] = ""
    rig: Annotated[RigName, Meta(description="auto is 2d in a 2D scene, third-person with follow, or fixed.")] = "auto"
    distance: Annotated[float, Meta(gt=0, le=1e6, description="Metres behind what it follows.")] = 7.0
    height: Annotated[float, Meta(ge=-1e6, le=1e6, description="It aims this far above what it follows.")] = 1.5
    pitch: Annotated[float, Meta(ge=-80, le=80, description="Degrees that an arm starts out looking down by.")] = 21.0
    chase: Annotated[
        Rate | None, Shared, Meta(description="How fast it swings behind; by default 4 for a vehicle, or else 0.")
    ] = None
    spin: Annotated[float, Meta(ge=-3600, le=3600, description="Degrees a second that it turns by itself.")] = 0.0
    look: Annotated[
        Literal["auto", "mouse", "drag", "none"], Meta(description="What turns it; auto is drag for an orbit.")
    ] = "auto"
    collide: Annotated[bool, Meta(description="Whether its arm keeps out of walls.")] = True
    fit: Annotated[Vec2, Meta(description="A width and height in metres, seen whole at any aspect.")] = Vec2(0, 0)
    bounds: Annotated[
        tuple[Corner, Corner] | None, Shared, Meta(description="[[minX, minY], [maxX, maxY]] for a 2d rig to stay in.")
    ] = None

    def __post_init__(self) -> None:
        if self.far <= self.near:
            raise TalosError(f"a camera's far ({self.far:g}) must be more than its near ({self.near:g})")
        if not all(0 <= side <= 1e30 for side in self.fit):
            raise TalosError(f"a camera's fit is a width and a height of 0 or more metres, not {list(self.fit)}")
        if self.bounds and any(low >= high for low, high in zip(*self.bounds, strict=True)):
            raise TalosError("a camera's bounds are [[minX, minY], [maxX, maxY]], each min below its max")
