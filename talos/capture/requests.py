"""What a capture can ask for. The same structs check a call in Python and the body of `POST /capture`."""

from math import dist
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from talos.errors import TalosError
from talos.scene.look import LARGEST_PICTURE

PreviewShape = Literal["sphere", "cube", "plane"]
_Metres = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Point = tuple[_Metres, _Metres, _Metres]
_Side = Annotated[int, Meta(ge=1, le=LARGEST_PICTURE)]


class CaptureRequestError(TalosError):
    """A capture that is well formed, but that this scene or its limits cannot give."""


class _Overlay(Struct, frozen=True, tag_field="type"):
    """Lines over the picture. They are in neither buffer."""


class CollidersOverlay(_Overlay, frozen=True, tag="colliders"):
    """Every solid shape, coloured by how it moves."""


class TriggersOverlay(_Overlay, frozen=True, tag="triggers"):
    """The volumes of triggers and goals."""


class BoundsOverlay(_Overlay, frozen=True, tag="bounds"):
    """A box along the world's axes around each thing that is drawn."""


class RaysOverlay(_Overlay, frozen=True, tag="rays"):
    """The rays of the last tick, and of the last `POST /raycast`."""


class NavmeshOverlay(_Overlay, frozen=True, tag="navmesh"):
    """The edges of the navigation mesh, if the game has one."""


class FindingsOverlay(_Overlay, frozen=True, tag="findings"):
    """A mark at each position, which shows through walls."""

    positions: tuple[_Point, ...]


class PathsOverlay(_Overlay, frozen=True, tag="paths"):
    """A line along each list of points; with none given, along the route of each agent that is on its way."""

    paths: tuple[tuple[_Point, ...], ...] | None = None


Overlay = (
    CollidersOverlay | TriggersOverlay | BoundsOverlay | RaysOverlay | NavmeshOverlay | FindingsOverlay | PathsOverlay
)


class CaptureBuffers(Struct, frozen=True, omit_defaults=True):
    """What to read back besides the colours."""

    depth: bool = False
    ids: bool = False


class _Capture(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    width: _Side | None = None
    height: _Side | None = None


class _OfTheWorld(_Capture, frozen=True, kw_only=True):
    overlays: Annotated[tuple[Overlay, ...], Meta(max_length=64)] = ()
    buffers: CaptureBuffers = CaptureBuffers()


class _Still(_OfTheWorld, frozen=True, kw_only=True):
    hud: bool = True
    ui_only: bool = False  # the UI's screens alone, over a flat colour
    node: str | None = None  # the id of a node of the UI, to crop the picture to


class FrameCapture(_Still, frozen=True, kw_only=True, tag="frame"):
    """One picture through the game's camera."""


class AtCapture(_Still, frozen=True, kw_only=True, tag="at"):
    """One picture from `pos` towards `look`, through the game's lens."""

    pos: _Point
    look: _Point

    def __post_init__(self) -> None:
        if dist(self.pos, self.look) < 1e-6:
            raise ValueError("`pos` and `look` must differ")


class ClipCapture(_OfTheWorld, frozen=True, kw_only=True, tag="clip"):
    """A run of pictures through the game's camera. The game runs between them."""

    seconds: Annotated[float, Meta(gt=0, le=60)]
    fps: Annotated[float, Meta(ge=1, le=120)] = 15.0
    hud: bool = True


class ViewsCapture(_OfTheWorld, frozen=True, kw_only=True, tag="views"):
    """An entity and its children, alone, from the front, the side, the top and a corner."""

    entity: str


class MaterialCapture(_Capture, frozen=True, kw_only=True, tag="material"):
    """A material asset, or a material's JSON, on a plain shape under the scene's sky."""

    material: str | dict[str, Any]
    shape: PreviewShape = "sphere"


CaptureRequest = FrameCapture | AtCapture | ClipCapture | ViewsCapture | MaterialCapture
