"""The component that puts text in the world."""

from typing import Annotated

from msgspec import Meta

from talos.assets.colors import Color, checked
from talos.ecs import Shared, component
from talos.math import Vec3

MOST_CHARACTERS = 600  # what is past these is not drawn


@component
class Label:
    """Text that faces the camera, centred, and standing on the entity's position plus `offset`."""

    text: str = ""
    color: Annotated[Color, Shared] = "white"
    opacity: Annotated[float, Meta(ge=0, le=1)] = 1.0
    offset: Annotated[Vec3, Meta(description="In metres, along the world's axes.")] = Vec3(0, 1, 0)
    size: Annotated[float, Meta(gt=0, le=256, description="Of the font, in pixels of a picture 720 high.")] = 20.0
    height: Annotated[float, Meta(ge=0, description="Of the font in metres, in place of `size`, unless 0.")] = 0.0
    range: Annotated[float, Meta(ge=0, description="Metres at which it has faded out; 0 for never.")] = 0.0
    outline: bool = True
    on_top: Annotated[bool, Meta(description="Shows through whatever is in front of it.")] = False
    visible: bool = True

    def __post_init__(self) -> None:
        self.text, self.color = str(self.text), checked(self.color)
