"""An entity as `/entities` shows it."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from talos.animation.views import AnimView
from talos.wire.physics import VehicleView

Vector = tuple[float, float, float]
Rotation = tuple[float, float, float, float]
Props = dict[str, Any]


class VelocityView(Struct, frozen=True, gc=False):
    linear: Vector
    angular: Vector


class ComponentView(Struct, frozen=True):
    type: str
    props: Props


class ScriptView(Struct, frozen=True):
    module: str
    state: Props
    enabled: bool


class SpriteView(Struct, frozen=True, kw_only=True, rename="camel"):
    """What a sprite shows. `view` is as it was last drawn; `bounds` holds a billboard whichever way it turns."""

    animation: str | UnsetType = UNSET
    frame: int
    frame_index: int
    playing: bool
    speed: float
    view: int
    views: int
    visible: bool
    opacity: float
    bounds: tuple[Vector, Vector]


class EntitySnapshot(Struct, gc=False):
    """`components` is what was authored, `overrides` what behaviours have set, `live` the game's own components now.

    Any field but `id` is left out when `fields=` does not ask for it.
    """

    id: str
    name: str | UnsetType = UNSET
    tags: tuple[str, ...] | UnsetType = UNSET
    position: Vector | UnsetType = UNSET
    rotation: Rotation | UnsetType = UNSET
    scale: Vector | UnsetType = UNSET
    parent: str | UnsetType = UNSET
    static: bool | UnsetType = UNSET
    velocity: VelocityView | UnsetType = UNSET
    components: tuple[ComponentView, ...] | UnsetType = UNSET
    overrides: dict[str, Props] | UnsetType = UNSET
    script: ScriptView | UnsetType = UNSET
    scripts: tuple[ScriptView, ...] | UnsetType = UNSET
    live: dict[str, Props] | UnsetType = UNSET
    anim: AnimView | UnsetType = UNSET
    vehicle: VehicleView | UnsetType = UNSET
    sprite: SpriteView | UnsetType = UNSET
    frame: int | UnsetType = UNSET


ENTITY_FIELDS = EntitySnapshot.__struct_fields__
