"""The parts of a scene's `meta` that say how it looks: `environment` and `render`."""

import math
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from talos.assets.colors import Color, LookError, checked

LARGEST_PICTURE = 4096
MOST_EFFECTS = 16

Strength = Annotated[float, Meta(ge=0, le=1000)]
Share = Annotated[float, Meta(ge=0, le=1)]
Side = Annotated[int, Meta(ge=1, le=LARGEST_PICTURE)]
SkyKind = Literal["procedural", "hdr", "color", "atmosphere"]
SkyPreset = Literal["clear-noon", "morning", "golden-hour", "sunset", "dusk", "overcast", "night"]
AirPreset = Literal["earth-clear", "earth-hazy", "earth-sunset", "mars", "alien"]
Turbidity = Annotated[float, Meta(ge=1.8, le=10, description="Haze: 2 is mountain air, 10 a summer smog.")]


class _Document(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        if (color := getattr(self, "color", None)) is not None:
            msgspec.structs.force_setattr(self, "color", checked(color))


class Atmosphere(_Document, frozen=True):
    """Air that scatters sunlight, so that the sky follows from where the sun is. The preset fills in the rest."""

    preset: AirPreset = "earth-clear"
    elevation: Annotated[float, Meta(ge=-90, le=90, description="The sun's degrees above the horizon.")] | None = None
    density: Annotated[float, Meta(ge=0, le=10, description="Multiplies the preset's air.")] = 1.0


class Sky(_Document, frozen=True):
    """What is behind everything, and the soft light that comes from it."""

    kind: Annotated[SkyKind | None, Meta(description="By default, the kind that the other fields imply.")] = None
    preset: SkyPreset = "clear-noon"
    color: Annotated[Color | None, Meta(description="A flat background. The light is still the preset's.")] = None
    asset: Annotated[str | None, Meta(description="A panorama: an envmap of the scene's assets.")] = None
    atmosphere: Atmosphere | None = None
    intensity: Strength = 1.0
    rotation: Annotated[float, Meta(ge=-1e9, le=1e9, description="Radians that sky and sun turn about +Y.")] = 0.0
    turbidity: Turbidity | None = None
    clouds: Annotated[Share | None, Meta(description="How much of the sky they cover.")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kind is None:
            implied = {"hdr": self.asset, "atmosphere": self.atmosphere, "color": self.color}
            kind = next((kind for kind, field in implied.items() if field is not None), "procedural")
            msgspec.structs.force_setattr(self, "kind", kind)
        if self.kind == "hdr" and not self.asset:
            raise LookError('an hdr sky needs an "asset": the id of an envmap in the scene\'s assets')
        if self.kind == "color" and self.color is None:
            raise LookError('a color sky needs a "color", such as "#9fd8f5"')


class Sun(_Document, frozen=True):
    """The light that casts shadows. What is left out comes from the sky."""

    direction: Annotated[tuple[float, float, float] | None, Meta(description="The way its light travels.")] = None
    color: Color | None = None
    intensity: Strength | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.direction is not None and not (any(self.direction) and all(map(math.isfinite, self.direction))):
            raise LookError("the sun's direction has no length, or is not finite; [0, -1, 0] is straight down")


class Fog(_Document, frozen=True):
    """Haze that thickens with distance."""

    density: Annotated[float, Meta(ge=0, le=10, description="It hides most of what is 1 / density metres off.")] = 0.004
    color: Annotated[Color | None, Meta(description="By default, the colour of the sky behind.")] = None
    height: Annotated[float, Meta(ge=0.01, le=1e6, description="It halves every so many metres up.")] | None = None
    base: Annotated[float, Meta(ge=-1e6, le=1e6, description="The y at which it has its density.")] = 0.0


class _Effect(_Document, frozen=True, tag_field="kind"):
    """Something done to the whole picture."""


class Bloom(_Effect, frozen=True, tag="bloom"):
    """A glow round whatever is brighter than `threshold`."""

    intensity: Annotated[float, Meta(ge=0, le=10)] = 0.5
    threshold: Annotated[Strength, Meta(description="White in the noon sun is about 1.")] = 1.0
    radius: Annotated[Share, Meta(description="0 hugs the source, and 1 spreads over the picture.")] = 0.6


class Vignette(_Effect, frozen=True, tag="vignette"):
    """Corners that fade to a colour."""

    intensity: Share = 0.35
    color: Color = "#000"


class Grade(_Effect, frozen=True, tag="grade"):
    """Changes to every colour."""

    saturation: Annotated[float, Meta(ge=0, le=4)] = 1.0
    contrast: Annotated[float, Meta(ge=0.25, le=4)] = 1.0
    brightness: Strength = 1.0
    color: Annotated[Color, Meta(description="A tint, which multiplies the picture.")] = "white"


class ShaderEffect(_Effect, frozen=True, tag="shader"):
    """A GLSL file of the project that defines `vec3 effect(vec2 uv)`."""

    path: str
    uniforms: dict[str, float | tuple[float, ...]] = {}


Effect = Bloom | Vignette | Grade | ShaderEffect


class Environment(_Document, frozen=True):
    sky: Sky = Sky()
    sun: Sun = Sun()
    fog: Fog = Fog()
    effects: Annotated[tuple[Effect, ...], Meta(max_length=MOST_EFFECTS)] = ()

    def __post_init__(self) -> None:
        kinds = [type(effect) for effect in self.effects if not isinstance(effect, ShaderEffect)]
        if twice := next((kind for kind in kinds if kinds.count(kind) > 1), None):
            raise LookError(f"effects has {twice.__name__.lower()} twice; keep one")

    def differences(self, other: "Environment") -> list[str]:
        """Return the names of the parts in which `other` differs."""
        return [name for name in self.__struct_fields__ if getattr(self, name) != getattr(other, name)]


class RenderSettings(_Document, frozen=True):
    size: Annotated[tuple[Side, Side] | None, Meta(description="The size of a capture that names none.")] = None
    shadows: bool = True
    shadow_distance: Annotated[float, Meta(ge=1, le=10_000, description="Metres from the camera.")] = 60.0
    antialias: Annotated[
        Literal["auto", "msaa", "fxaa", "none"], Meta(description="auto is msaa on a GPU and fxaa in software.")
    ] = "auto"
    exposure: Annotated[float, Meta(gt=0, le=1000)] = 1.0
    tone_map: Annotated[
        Literal["neutral", "filmic", "none"], Meta(description="How light brighter than the screen is shown.")
    ] = "neutral"
