"""The rigs. Each is a value, so it is saved as it is, and the tick before is kept for drawing at no cost."""

import math
import struct
from functools import lru_cache
from typing import Annotated, ClassVar, NamedTuple, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from talos.camera.components import Camera
from talos.camera.walls import Walls
from talos.core.view import View
from talos.math import Quat, Vec3

Finite = Annotated[float, Meta(ge=-1e39, le=1e39)]
Point = tuple[Finite, Finite, Finite]

CUT = math.inf  # as a `dt`: come to rest at once
FLAT_Z = 100.0  # where a 2D view's eye is
LONGEST_STEP = 5.0  # metres in a tick, past which a thing has been put somewhere, not moved there
_ANGLES = struct.Struct("dd")
_ORIGIN = (0.0, 0.0, 0.0)
_ARM_RETURN = 4.0  # a second
_COLLAPSED, _SOLID = 0.5, 1.3  # metres of arm at which the character has faded out, and in
_GLANCE_SECONDS = 0.8  # for which a chase leaves the view where the player turned it
_NOTCH, _NEAREST, _FARTHEST = 1.15, 0.1, 10.0


class Shot(NamedTuple):
    """What a rig is to film now, and how."""

    settings: Camera
    position: Point
    rotation: Quat
    chase: float
    walls: Walls
    stand: Point | None  # where the scene's camera entity is, for a rig that stays with it


class Arm(Struct, frozen=True, rename="camel", omit_defaults=True):
    """What a spring arm is doing. Lengths are in metres."""

    desired: float
    length: float
    collapsed: bool
    blocked: bool
    fade: float
    probe_radius: float
    blocker: str | None = None


class Rig(Struct, frozen=True):
    """What every rig has. Angles are in degrees."""

    kind: ClassVar[str]
    # By axis, a second. Height is lazier, so that a jump does not heave the whole picture.
    easing: ClassVar[tuple[float, float, float]] = (14.0, 7.0, 14.0)

    target: str = ""  # an id; with none, the rig films `spot`
    spot: Point = _ORIGIN  # where the target was last seen
    anchor: Point = _ORIGIN  # what it aims at
    pivot: Point = _ORIGIN  # trails the anchor

    def advanced(self, shot: Shot, dt: float) -> Self:
        """Return the rig `dt` later."""
        x, y, z = shot.position
        return self._trailing(shot, (x, y + shot.settings.height, z), dt)

    def blended(self, earlier: "Rig", alpha: float) -> Self:
        """Return the rig `alpha` of the way from `earlier`."""
        return replace(
            self, anchor=_between(earlier.anchor, self.anchor, alpha), pivot=_between(earlier.pivot, self.pivot, alpha)
        )

    def _trailing(self, shot: Shot, anchor: Point, dt: float) -> Self:
        if math.dist(shot.position, self.spot) > max(shot.settings.distance, LONGEST_STEP, *shot.settings.fit):
            dt = CUT
        (x, y, z), (to_x, to_y, to_z), (across, up, along) = self.pivot, anchor, self.easing
        pivot = (
            to_x + (x - to_x) * math.exp(-across * dt),
            to_y + (y - to_y) * math.exp(-up * dt),
            to_z + (z - to_z) * math.exp(-along * dt),
        )
        return replace(self, spot=shot.position, anchor=anchor, pivot=pivot)


class Fixed(Rig, frozen=True, tag="fixed"):
    """Stands still, and watches."""

    kind = "fixed"
    eye: Point = _ORIGIN

    def advanced(self, shot: Shot, dt: float) -> Self:
        return replace(super().advanced(shot, dt), eye=shot.stand or self.eye)

    def blended(self, earlier: Rig, alpha: float) -> Self:
        eye = _between(earlier.eye, self.eye, alpha) if isinstance(earlier, Fixed) else self.eye
        return replace(super().blended(earlier, alpha), eye=eye)

    def place(self, view: View, settings: Camera) -> None:
        view.position = Vec3(*self.eye)
        view.rotation = Quat.look_at(Vec3(*self.pivot) - view.position)


class Flat(Rig, frozen=True, tag="2d"):
    """Faces the XY plane, and slides over it."""

    kind = "2d"
    easing = (8.0, 5.0, 8.0)

    def place(self, view: View, settings: Camera) -> None:
        view.position, view.rotation = Vec3(self.pivot[0], self.pivot[1], FLAT_Z), Quat()


class Turning(Rig, frozen=True):
    """A rig that the player can turn."""

    steepest: ClassVar[float] = 80.0

    yaw: Finite = 0.0
    pitch: Finite = 0.0  # downwards
    glance: Finite = 0.0  # seconds until a chase takes over again

    def turned(self, right: float, up: float) -> Self:
        """Return the rig as the player has turned it."""
        if not (right or up):
            return self
        return replace(self.facing(self.yaw - right, self.pitch - up), glance=_GLANCE_SECONDS)

    def facing(self, yaw: float, pitch: float) -> Self:
        return replace(self, yaw=math.remainder(yaw, 360.0), pitch=max(-self.steepest, min(pitch, self.steepest)))

    def swung(self, shot: Shot, dt: float) -> Self:
        """Return the rig as it turns by itself in `dt`."""
        if not (shot.chase or shot.settings.spin):
            return self
        if self.glance > 0:
            return replace(self, glance=max(self.glance - dt, 0.0))
        x, _, z = shot.rotation.forward()
        behind = math.remainder(math.degrees(math.atan2(-x, -z)) - self.yaw, 360.0)
        # A nose that points at the sky has no heading to speak of, so a tumbling car does not whirl the view.
        share = 1 - math.exp(-shot.chase * (x * x + z * z) * dt)
        return self.facing(self.yaw + behind * share + shot.settings.spin * dt, self.pitch)

    def blended(self, earlier: Rig, alpha: float) -> Self:
        """`earlier` has had the last tick's mouse movement, which showed at once and is not played again."""
        rig = super().blended(earlier, alpha)
        if not isinstance(earlier, Turning):
            return rig
        yaw = earlier.yaw + math.remainder(self.yaw - earlier.yaw, 360.0) * alpha
        return rig.facing(yaw, earlier.pitch + (self.pitch - earlier.pitch) * alpha)

    def rotation(self) -> Quat:
        return _looking(_ANGLES.pack(self.pitch, self.yaw))


class FirstPerson(Turning, frozen=True, tag="first-person"):
    """Looks out of its entity."""

    kind = "first-person"
    steepest = 89.0

    def advanced(self, shot: Shot, dt: float) -> Self:
        x, y, z = shot.position
        # The eye trails a little in height, so that a stair is not a jolt.
        behind = max(-0.3, min(self.pivot[1] - y - shot.settings.height, 0.3)) * math.exp(-20.0 * dt)
        eye = shot.walls.rise(shot.position, shot.settings.height + behind)
        return replace(self, spot=(x, y, z), anchor=eye, pivot=eye)

    def place(self, view: View, settings: Camera) -> None:
        view.position, view.rotation = Vec3(*self.pivot), self.rotation()


class ThirdPerson(Turning, frozen=True, tag="third-person"):
    """Trails its entity on a spring arm, which shortens at once and eases back out."""

    kind = "third-person"

    zoom: Annotated[float, Meta(gt=0, le=_FARTHEST)] = 1.0  # times the distance
    reach: Annotated[float, Meta(ge=0, le=1)] = 1.0  # the share of the arm that walls leave it
    blocker: str = ""

    def advanced(self, shot: Shot, dt: float) -> Self:
        rig = self._trailing(shot, shot.walls.rise(shot.position, shot.settings.height), dt)
        return rig._cleared(shot, 1.0 + (self.reach - 1.0) * math.exp(-_ARM_RETURN * dt))

    def swept_again(self, shot: Shot) -> Self:
        """Return the rig clear of walls, after it was turned or changed between ticks."""
        shot.walls.rise(shot.position, shot.settings.height)  # which finds what the entity is buried in
        return self._cleared(shot, self.reach)

    def _cleared(self, shot: Shot, most: float) -> Self:
        """Return the rig with as much of its arm as there is room for, up to the share `most`."""
        reach, blocker = shot.walls.sweep(self.anchor, self._arm(shot.settings), most)
        return replace(self, reach=reach, blocker=blocker)

    def zoomed(self, notches: float) -> Self:
        return replace(self, zoom=max(_NEAREST, min(self.zoom * _NOTCH ** -max(-99, min(notches, 99)), _FARTHEST)))

    def blended(self, earlier: Rig, alpha: float) -> Self:
        before = earlier.reach if isinstance(earlier, ThirdPerson) else self.reach
        return replace(super().blended(earlier, alpha), reach=min(self.reach, before + (self.reach - before) * alpha))

    def place(self, view: View, settings: Camera) -> None:
        (x, y, z), (by_x, by_y, by_z), reach = self.anchor, self._arm(settings), self.reach
        view.position = Vec3(x + by_x * reach, y + by_y * reach, z + by_z * reach)
        view.rotation = self.rotation()

    def report(self, settings: Camera, probe_radius: float) -> Arm:
        desired = settings.distance * self.zoom
        length, solid = desired * self.reach, min(_SOLID, desired)
        fade = max(0.0, min((solid - length) / max(solid - _COLLAPSED, 1e-3), 1.0))
        return Arm(desired, length, length < _COLLAPSED, bool(self.blocker), fade, probe_radius, self.blocker or None)

    def _arm(self, settings: Camera) -> Point:
        # It starts at the anchor, not the pivot: a pivot that trails round a corner may be inside the wall.
        yaw, pitch, distance = math.radians(self.yaw), math.radians(self.pitch), settings.distance * self.zoom
        level, (x, y, z), (from_x, from_y, from_z) = distance * math.cos(pitch), self.pivot, self.anchor
        return (
            x - from_x + level * math.sin(yaw),
            y - from_y + distance * math.sin(pitch),
            z - from_z + level * math.cos(yaw),
        )


class Orbit(ThirdPerson, frozen=True, tag="orbit"):
    """Circles its entity on a spring arm that the wheel lengthens, and keeps it dead centre."""

    kind = "orbit"
    easing = (math.inf,) * 3


AnyRig = Fixed | Flat | FirstPerson | ThirdPerson | Orbit
RIGS: dict[str, type[AnyRig]] = {cls.kind: cls for cls in (Fixed, Flat, FirstPerson, ThirdPerson, Orbit)}


@lru_cache(maxsize=2)
def _looking(angles: bytes) -> Quat:
    """Most ticks do not turn the view. The key is bytes, since 0.0 equals -0.0 and gives other bits."""
    pitch, yaw = _ANGLES.unpack(angles)
    return Quat.from_euler(-math.radians(pitch), math.radians(yaw), 0.0)


def _between(start: Point, end: Point, share: float) -> Point:
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y, z
