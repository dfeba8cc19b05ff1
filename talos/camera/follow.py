"""The third-person rig: trails an entity on a spring arm that keeps the near plane out of walls."""

import math
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from talos.math import Quat, Vec3

Finite = Annotated[float, Meta(ge=-1e30, le=1e30)]
Point = tuple[Finite, Finite, Finite]
# (origin, direction, farthest) -> how far a ball as wide as the near plane gets
Sweep = Callable[[Point, Point, float], float]

STEEPEST = 80.0
_CHASE = (14.0, 7.0, 14.0)  # a second, by axis; height is lazier, so that a jump does not heave the whole picture
_ARM_RETURN = 4.0  # a second
_NO_LENGTH = 1e-3


class Follow(Struct, frozen=True, tag="third-person"):
    """A rig at one tick. It is a value, so the tick before is kept for drawing at no cost. Angles are in degrees."""

    target: str  # an id
    distance: Annotated[float, Meta(gt=0, le=1e30)]
    height: Finite
    yaw: Finite
    pitch: Finite  # downwards
    anchor: Point  # `height` above the target
    pivot: Point  # chases the anchor
    reach: Annotated[float, Meta(ge=0, le=1)] = 1.0  # the share of the arm that walls leave it

    def turned(self, right: float, up: float) -> "Follow":
        if not (right or up):
            return self
        yaw = math.remainder(self.yaw - right, 360.0)
        return replace(self, yaw=yaw, pitch=max(-STEEPEST, min(self.pitch - up, STEEPEST)))

    def chased(self, position: Vec3, dt: float) -> "Follow":
        """Return the rig `dt` later, with its target at `position`. A `dt` of infinity cuts straight there."""
        anchor = (position.x, position.y + self.height, position.z)
        if not math.isfinite(sum(anchor)):
            return self
        if math.dist(anchor, self.anchor) > self.distance:
            dt = math.inf
        x, y, z = (
            to + (at - to) * math.exp(-rate * dt) for at, to, rate in zip(self.pivot, anchor, _CHASE, strict=True)
        )
        return replace(self, anchor=anchor, pivot=(x, y, z))

    def cleared(self, sweep: Sweep, dt: float) -> "Follow":
        """Return the rig with its arm cut short at once by what is in the way, or else easing back out."""
        arm = self._arm()
        length = math.hypot(*arm)
        free = sweep(self.anchor, arm, length) / length if length > _NO_LENGTH else 1.0
        eased = 1.0 + (self.reach - 1.0) * math.exp(-_ARM_RETURN * dt)
        return replace(self, reach=max(0.0, min(free, eased)))

    def blended(self, earlier: "Follow", alpha: float) -> "Follow":
        """Return the rig `alpha` of the way from `earlier`, looking the way it looks now."""
        return replace(
            self,
            anchor=Vec3(*earlier.anchor).lerp(Vec3(*self.anchor), alpha),
            pivot=Vec3(*earlier.pivot).lerp(Vec3(*self.pivot), alpha),
            reach=min(self.reach, earlier.reach + (self.reach - earlier.reach) * alpha),
        )

    def pose(self) -> tuple[Vec3, Quat]:
        (x, y, z), (dx, dy, dz), reach = self.anchor, self._arm(), self.reach
        rotation = Quat.from_euler(-math.radians(self.pitch), math.radians(self.yaw), 0.0)
        return Vec3(x + dx * reach, y + dy * reach, z + dz * reach), rotation

    def _arm(self) -> Point:
        # It starts at the anchor, not the pivot: a pivot that trails round a corner may be inside the wall.
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        level, (x, y, z), (from_x, from_y, from_z) = self.distance * math.cos(pitch), self.pivot, self.anchor
        return (
            x - from_x + level * math.sin(yaw),
            y - from_y + self.distance * math.sin(pitch),
            z - from_z + level * math.cos(yaw),
        )
