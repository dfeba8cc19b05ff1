"""The parts of a scene's `meta` that say how it looks: `environment` and `render`."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from talos.assets.colors import Color, LookError, checked

LARGEST_PICTURE = 4096

Strength = Annotated[float, Meta(ge=0, le=1000)]
Side = Annotated[int, Meta(ge=1, le=LARGEST_PICTURE)]


class _Document(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        if (color := getattr(self, "color", None)) is not None:
            msgspec.structs.force_setattr(self, "color", checked(color))


class Sky(_Document, frozen=True):
    """What is behind everything, and the soft light that comes from it."""

    preset: Literal["clear-noon", "golden-hour", "dusk", "overcast", "night"] = "clear-noon"
    color: Annotated[Color | None, Meta(description="A flat background, in place of the preset's sky.")] = None
    intensity: Strength = 1.0
    rotation: Annotated[float, Meta(description="Turns the sky and its sun about +Y, in radians.")] = 0.0


class Sun(_Document, frozen=True):
    """The light that casts shadows. What is left out comes from the sky's preset."""

    direction: Annotated[tuple[float, float, float] | None, Meta(description="The way its light travels.")] = None
    color: Color | None = None
    intensity: Strength | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.direction is not None and not any(self.direction):
            raise LookError("the sun's direction has no length; [0, -1, 0] is straight down")


class Fog(_Document, frozen=True):
    """Haze that thickens with distance."""

    density: Annotated[float, Meta(ge=0, le=10, description="It hides most of what is 1 / density metres off.")] = 0.004
    color: Annotated[Color | None, Meta(description="By default, the colour of the sky behind.")] = None


class Environment(_Document, frozen=True):
    sky: Sky = Sky()
    sun: Sun = Sun()
    fog: Fog = Fog()


class RenderSettings(_Document, frozen=True):
    size: Annotated[tuple[Side, Side] | None, Meta(description="The size of a capture that names none.")] = None
    shadows: bool = True
    shadow_distance: Annotated[float, Meta(ge=1, le=10_000, description="Metres from the camera.")] = 50.0
    antialias: Annotated[
        Literal["auto", "msaa", "fxaa", "none"], Meta(description="auto is msaa on a GPU and fxaa in software.")
    ] = "auto"
    exposure: Annotated[float, Meta(gt=0, le=1000)] = 1.0
