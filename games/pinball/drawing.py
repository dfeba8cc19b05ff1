"""Lines, discs and arrows in the XY plane, made of the built-in meshes."""

import math
from typing import Any

import talos
from talos import Material, Mesh, Quat

Point = tuple[float, float]

HAIRLINE = 0.05  # too thin to show round ends
FACE_ON = Quat.from_axis_angle((1, 0, 0), math.pi / 2)  # makes a disc of a cylinder


def neon(color: str, asset: str = "cube", shadow: bool = False) -> Mesh:
    """Return a mesh that gives off its own colour."""
    return Mesh(asset, Material("#000", roughness=1, emissive=color, checker=0), cast_shadow=shadow)


def stroke(game: talos.Game, start: Point, end: Point, mesh: Mesh, width: float, z: float = 0, **naming: Any) -> None:
    """Draw a line with round ends."""
    game.spawn(mesh, scale=(width, math.dist(start, end), 0.1), **along(start, end, z), **naming)
    # The ends are flat cones: a mesh gets coarser as its number grows, and the big discs are cylinders.
    for at in (start, end) if width > HAIRLINE else ():
        disc(game, at, width / 2, z, Mesh("cone", mesh.material, cast_shadow=mesh.cast_shadow), **naming)


def disc(game: talos.Game, at: Point, radius: float, z: float, *parts: object, **naming: Any) -> None:
    """Lay a cylinder or a cone on its end."""
    game.spawn(*parts, position=(*at, z), rotation=FACE_ON, scale=(2 * radius, 0.1, 2 * radius), **naming)


def along(start: Point, end: Point, z: float = 0) -> dict[str, Any]:
    """Return the position and the rotation that lay something upright from `start` to `end`."""
    (x, y), (u, v) = start, end
    return {"position": ((x + u) / 2, (y + v) / 2, z), "rotation": roll(math.degrees(math.atan2(x - u, v - y)))}


def arc(centre: Point, radius: float, start: float, end: float, steps: int) -> list[Point]:
    """Return points on a circle, from one angle in degrees to another."""
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles]


def roll(degrees: float) -> Quat:
    """Return an anticlockwise turn."""
    return Quat.from_axis_angle((0, 0, 1), math.radians(degrees))
