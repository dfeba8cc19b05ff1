"""The camera component."""

from typing import Annotated

from msgspec import Meta

from talos.ecs import Shared, component
from talos.errors import TalosError


@component
class Camera:
    """A view from the entity's transform, looking along its -Z; or, with `follow`, from behind another entity."""

    primary: Annotated[bool, Meta(description="The first primary camera in entity order is the view.")] = True
    fov_y: Annotated[float, Meta(gt=0, lt=180, description="The vertical field of view, in degrees.")] = 60.0
    ortho_height: Annotated[float, Meta(ge=0, description="Metres seen from top to bottom; 0 is perspective.")] = 0.0
    near: Annotated[float, Meta(gt=0)] = 0.1
    far: Annotated[float, Meta(gt=0)] = 500.0
    follow: Annotated[str, Shared, Meta(description="The id of an entity to follow in the third person.")] = ""
    distance: Annotated[float, Meta(gt=0, description="Metres behind what it follows.")] = 7.0
    height: Annotated[float, Meta(description="It aims this many metres above what it follows.")] = 1.5
    pitch: Annotated[float, Meta(ge=-80, le=80, description="Degrees that it starts out looking down by.")] = 21.0

    def __post_init__(self) -> None:
        if self.far <= self.near:
            raise TalosError(f"a camera's far ({self.far:g}) must be more than its near ({self.near:g})")
