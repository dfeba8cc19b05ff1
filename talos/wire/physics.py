"""Rays, contacts and vehicles, as the wire has them."""

import math
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

Vector = tuple[float, float, float]
MOST_RAYS = 256
_FARTHEST_ORIGIN = 1e6
_Coordinate = Annotated[float, Meta(ge=-_FARTHEST_ORIGIN, le=_FARTHEST_ORIGIN)]
_Origin = tuple[_Coordinate, _Coordinate, _Coordinate]
_Reach = Annotated[float, Meta(ge=0)]
_Words = str | tuple[str, ...]


class RaycastRequest(Struct, frozen=True, omit_defaults=True):
    """One ray. `origin`, `direction`, `maxDistance`, `max_distance` and `excludeTags` are other spellings."""

    from_: _Origin | UnsetType = field(default=UNSET, name="from")
    dir: Vector | UnsetType = UNSET
    max: _Reach | UnsetType = UNSET
    exclude: _Words = ()
    exclude_tags: _Words | UnsetType = UNSET
    triggers: bool = True
    origin: _Origin | UnsetType = UNSET
    direction: Vector | UnsetType = UNSET
    max_distance: _Reach | UnsetType = UNSET
    camel_max: _Reach | UnsetType = field(default=UNSET, name="maxDistance")
    camel_tags: _Words | UnsetType = field(default=UNSET, name="excludeTags")

    def __post_init__(self) -> None:
        self._line()
        self._tags()

    def _line(self) -> tuple[Vector, Vector, float]:
        """Return its origin, its direction at a length that a float32 holds, and its reach, however each was spelt."""
        origin = _one({"from": self.from_, "origin": self.origin})
        x, y, z = _one({"dir": self.dir, "direction": self.direction})
        longest = max(abs(x), abs(y), abs(z))
        if not 0 < longest < math.inf:
            raise ValueError("`dir` must not be the zero vector; [0, -1, 0] is straight down")
        reach = _one({"max": self.max, "maxDistance": self.camel_max, "max_distance": self.max_distance}, 1000.0)
        return origin, (x / longest, y / longest, z / longest), reach

    def _ids(self) -> tuple[str, ...]:
        """Return the ids that it passes over."""
        return _listed(self.exclude)

    def _tags(self) -> tuple[str, ...]:
        """Return the tags that it passes over."""
        return _listed(_one({"exclude_tags": self.exclude_tags, "excludeTags": self.camel_tags}, ()))


class RaycastBatch(Struct, frozen=True):
    """Rays that are all cast on one frame."""

    rays: Annotated[tuple[RaycastRequest, ...], Meta(max_length=MOST_RAYS)]


class HitView(Struct, frozen=True):
    entity: str
    point: Vector
    normal: Vector
    distance: float
    frame: int


class ContactRecord(Struct, frozen=True, gc=False):
    """The normal is from `a` to `b`, the depth is positive where they overlap, and the impulse is in newton-seconds."""

    a: str
    b: str
    point: Vector
    normal: Vector
    depth: float
    impulse: float
    frame: int


class BoundAction(Struct, frozen=True):
    action: str
    kind: Literal["button", "axis", "axis2"]


class DriftView(Struct, frozen=True, rename="camel"):
    active: bool
    angle: float
    charge: float
    tier: int
    boost_time: float


class VehicleView(Struct, frozen=True, rename="camel"):
    """What a driver steers by. Angles are in radians, positive to the right."""

    input: Literal["auto", "script"]
    actions: dict[str, BoundAction]
    speed: float
    forward: Vector
    steer_angle: float
    max_steer: float
    wheelbase: float
    min_turn_radius: float
    brake_decel: float
    top_speed: float
    throttle: float
    brake: float
    gear: int
    wheels_on_ground: int
    drift: DriftView | UnsetType = UNSET


def _one(spellings: dict[str, Any], default: object = UNSET) -> Any:
    """Return the value of a field that may be given under any one of several names."""
    given = [name for name, value in spellings.items() if value is not UNSET]
    if len(given) > 1:
        raise ValueError(f"duplicate field: `{given[0]}` and `{given[1]}` are one field, so give one of them")
    if not given and default is UNSET:
        raise ValueError(f"missing field `{next(iter(spellings))}`")
    return spellings[given[0]] if given else default


def _listed(words: _Words) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else words
