"""The component that makes an entity a source of sound."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from talos.ecs import Runtime, Shared, component
from talos.errors import TalosError
from talos.scene.mixing import LOUDEST

if TYPE_CHECKING:
    from talos.assets.store import Assets

Rolloff = Literal["inverse", "linear", "none"]
LOWEST, HIGHEST = 0.05, 16.0  # pitches
NEAR, FAR, FURTHEST = 5.0, 60.0, 1e6


@component
class Audio:
    """A sound that belongs to an entity. `volume` and `pitch` act at once; the rest is read when it starts."""

    asset: Annotated[str, Shared, Meta(description="A sound: an asset's id, or a path.")] = ""
    loop: bool = False
    autoplay: Annotated[bool, Meta(description="Start as soon as the entity is there.")] = False
    volume: Annotated[float, Meta(ge=0, le=LOUDEST)] = 1.0
    bus: Annotated[str, Shared, Meta(description="A built-in bus, or one of meta.audio.buses.")] = "sfx"
    spatial: Annotated[bool, Meta(description="Whether it is heard from the entity's place.")] = True
    pitch: Annotated[float, Meta(ge=LOWEST, le=HIGHEST, description="2 is an octave up, and twice as fast.")] = 1.0
    near: Annotated[float, Meta(gt=0, le=FURTHEST, description="Metres within which it is at full volume.")] = NEAR
    far: Annotated[float, Meta(gt=0, le=FURTHEST, description="Metres beyond which it is silent.")] = FAR
    rolloff: Annotated[Rolloff, Meta(description="How it dies away between those two.")] = "inverse"
    priority: Annotated[int, Meta(ge=-100, le=100, description="Past the voice limit, the higher is heard.")] = 0
    noticed: Annotated[bool, Runtime, Meta(description="Whether the mixer has seen to its autoplay.")] = False

    def __post_init__(self) -> None:
        if not self.asset:
            raise TalosError('an audio component needs a sound; set "asset" to an id or a path, such as "sfx/hum.ogg"')
        if not self.near < self.far:
            raise TalosError(f'a sound\'s "near" ({self.near:g}) must be less than its "far" ({self.far:g})')

    def check_assets(self, assets: "Assets") -> None:
        """Raise `TalosError` unless its sound can be read."""
        assets._load(self.asset, "sound")
