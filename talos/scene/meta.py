"""A scene's `meta`: the settings from which its subsystems are built."""

from typing import Annotated, Literal

import msgspec
from msgspec import Struct, field

from talos.core.app import TICK_RATE
from talos.core.hud import HudField
from talos.core.input import InputMap
from talos.scene.look import Environment, RenderSettings
from talos.scene.mixing import AudioSettings
from talos.scene.navigation import NavSettings
from talos.scene.screens import UiSettings

Finite = Annotated[float, msgspec.Meta(ge=-1e30, le=1e30)]  # a float32 holds it
Triple = tuple[Finite, Finite, Finite]
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


class Meta(Struct, frozen=True, forbid_unknown_fields=True, rename="camel", omit_defaults=True):
    """Everything about a scene but its entities."""

    seed: Seed = 0
    tick_rate: Annotated[float, msgspec.Meta(ge=1, le=1000)] = TICK_RATE
    gravity: Triple = (0.0, -9.81, 0.0)
    bounds: tuple[Triple, Triple] | None = None
    physics: Literal["rapier", "rapier-2d", "pymunk"] = "rapier"
    input: InputMap | None = None  # None runs the built-in map
    hud: dict[str, HudField] = field(default_factory=dict)
    environment: Environment = field(default_factory=Environment)
    render: RenderSettings = field(default_factory=RenderSettings)
    nav: NavSettings | None = None
    audio: AudioSettings = field(default_factory=AudioSettings)
    ui: UiSettings | None = None
    strings: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.bounds and any(low >= high for low, high in zip(*self.bounds, strict=True)):
            raise ValueError('"bounds" is [[minX, minY, minZ], [maxX, maxY, maxZ]], each min below its max')
