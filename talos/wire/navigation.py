"""Routes and the navigation mesh, as the wire has them."""

from typing import Annotated

from msgspec import Meta, Struct, field

from talos.nav.path import Kind, Status
from talos.wire.physics import Vector

MOST_POLYGONS = 20_000
_FARTHEST = 1e30  # a float32 holds it
_Coordinate = Annotated[float, Meta(ge=-_FARTHEST, le=_FARTHEST)]
_Point = tuple[_Coordinate, _Coordinate, _Coordinate]


class PathRequest(Struct, frozen=True):
    from_: _Point = field(name="from")
    to: _Point


class PathLink(Struct, frozen=True, omit_defaults=True):
    """A crossing from `waypoints[waypoint]` to the next. `link` indexes the links of `GET /navmesh`."""

    waypoint: int
    link: int
    kind: Kind
    action: str | None = None
    hold: float | None = None
    entity: str | None = None


class PathResult(Struct, frozen=True, omit_defaults=True):
    status: Status
    waypoints: list[Vector]
    length: float
    frame: int
    links: tuple[PathLink, ...] = ()


class NavPolyView(Struct, frozen=True, rename="camel", gc=False):
    """Its corners run counter-clockwise seen from above. `area` is an id, and `areaM2` its size."""

    vertices: list[Vector]
    area: int
    flags: int
    area_m2: float


class NavLinkView(Struct, frozen=True, omit_defaults=True):
    start: Vector
    end: Vector
    kind: Kind
    bidirectional: bool
    auto: bool
    action: str | None = None
    hold: float | None = None
    entity: str | None = None


class NavMeshView(Struct, frozen=True, omit_defaults=True):
    """`area`, `bounds` and `links` describe the whole mesh, whichever polygons were asked for."""

    polys: list[NavPolyView]
    area: float
    bounds: tuple[Vector, Vector]
    links: tuple[NavLinkView, ...] = ()
