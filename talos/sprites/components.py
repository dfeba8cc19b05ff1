"""The components that show a flat picture: one frame of a sheet, or a whole map of tiles."""

from dataclasses import field
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from talos.assets.colors import Color, checked
from talos.ecs import Handle, Runtime, Shared, component
from talos.errors import TalosError
from talos.math import Vec3

if TYPE_CHECKING:
    from talos.assets.store import Assets

Sorting = Annotated[int, Meta(ge=-(2**15), le=2**15)]
Opacity = Annotated[float, Meta(ge=0, le=1)]


@component
class Sprite:
    """A picture in the entity's XY plane, seen from +Z, with its sheet's pivot at the entity."""

    asset: Annotated[str, Shared, Meta(description="A sheet or an image: an asset's id, or a path.")] = ""
    animation: Annotated[str, Shared, Meta(description="Changing it starts that one. Empty shows `frame`.")] = ""
    frame: Annotated[int, Meta(ge=0, description="The frame that shows. An animation writes it.")] = 0
    speed: Annotated[float, Meta(ge=0, le=1000, description="Multiplies the animation's rate.")] = 1.0
    playing: bool = True
    color: Annotated[Color, Shared, Meta(description="Multiplies the picture.")] = "white"
    tint: Annotated[Vec3, Meta(description="Multiplies it too. Compiled systems can write it.")] = Vec3(1, 1, 1)
    opacity: Opacity = 1.0
    flip_x: bool = False
    flip_y: bool = False
    billboard: Annotated[Literal["none", "upright", "full"], Meta(description="How it turns to the camera.")] = "none"
    layer: Annotated[Sorting, Meta(description="A higher sorting layer is drawn over a lower one.")] = 0
    order: Annotated[Sorting, Meta(description="Decides within a layer, at one depth.")] = 0
    sort_y: Annotated[bool, Meta(description="Within an order, what is lower in the world is in front.")] = False
    pixels_per_meter: Annotated[float, Meta(ge=0, le=1e6, description="0 takes the sheet's.")] = 0.0
    lit: Annotated[bool, Meta(description="Whether the sun, the sky and lamps shade it.")] = False
    cast_shadow: bool = False
    visible: bool = True
    time: Annotated[float, Runtime, Meta(description="Seconds into the animation.")] = 0.0
    frame_index: Annotated[int, Runtime, Meta(description="The frame's place in the animation.")] = 0
    begun: Annotated[str, Shared, Runtime, Meta(description="The animation that `time` counts for.")] = ""

    def __post_init__(self) -> None:
        if not self.asset:
            raise TalosError('a sprite needs a picture; set "asset" to a sheet or an image, such as "art/hero.png"')
        self.color = checked(self.color)

    def check_assets(self, assets: "Assets") -> None:
        """Raise `TalosError` unless its sheet is sound, and has its animation or its frame."""
        sheet = assets._sheet(self.asset)
        if self.animation:
            sheet.animation(self.animation)
        else:
            sheet.check_frame(self.frame)


@component
class Tilemap:
    """A Tiled map in the entity's XY plane, with its top left corner at the entity."""

    asset: Annotated[str, Shared, Meta(description="A map in Tiled's JSON: an asset's id, or a path.")] = ""
    tile_size: Annotated[float, Meta(ge=0.01, le=1000, description="A cell's width, in metres.")] = 1.0
    solid: Annotated[tuple[str, ...], Shared, Meta(description="Layers to collide with, besides those marked.")] = ()
    friction: Annotated[float, Meta(ge=0, le=1e6)] = 0.5
    restitution: Annotated[float, Meta(ge=0, le=1)] = 0.0
    collision_layer: Annotated[int, Meta(ge=1, le=2**32 - 1, description="Its colliders' `layer`.")] = 1
    depth: Annotated[float, Meta(ge=0.01, le=1e4, description="Its colliders' extent along Z, in metres.")] = 1.0
    layer: Annotated[Sorting, Meta(description="Its sorting layer. A Tiled layer's `layer` is added to it.")] = 0
    filter: Literal["nearest", "linear"] = "nearest"
    opacity: Opacity = 1.0
    lit: bool = False
    visible: bool = True

    def __post_init__(self) -> None:
        if not self.asset:
            raise TalosError('a tilemap needs a map; set "asset" to one, such as "maps/level.tmj"')

    def check_assets(self, assets: "Assets") -> None:
        """Raise `TalosError` unless its map is sound, and has the layers that are to be solid."""
        tilemap = assets._tilemap(self.asset)
        for name in self.solid:
            tilemap.place_of(name)


@component(name="talos.tile_edits", internal=True)
class TileEdits:
    """What game code has painted over a map: for each layer's index, a cell's place in that layer, and its tile."""

    asset: Annotated[str, Shared] = ""
    cells: dict[int, dict[int, int]] = field(default_factory=dict)


@component(name="talos.laid", internal=True)
class Laid:
    """What a tilemap's children were made from, so that they are made again when that changes."""

    asset: Annotated[str, Shared] = ""
    settings: Annotated[str, Shared] = ""  # emptied when tiles are painted


@component(name="talos.map_part", internal=True)
class MapPart:
    """Marks an entity that a tilemap made. A collider or trigger has a number for what it is; a prefab's copy has 0."""

    owner: Handle = 0
    digest: int = 0
