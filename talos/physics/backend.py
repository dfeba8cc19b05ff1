"""What the engine asks of a solver. A backend knows shapes and entity handles, and nothing of the ECS."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.errors import TalosError
from talos.math import Quat, Vec3

Triple = tuple[float, float, float]
Quad = tuple[float, float, float, float]


class SolverError(TalosError):
    """The solver failed, and its state can no longer be trusted. `entity` is the one at fault, or 0."""

    def __init__(self, message: str, entity: int = 0) -> None:
        super().__init__(message)
        self.entity = entity


class Pose(Struct, frozen=True, array_like=True):
    """A position, and a unit quaternion."""

    position: Triple = (0.0, 0.0, 0.0)
    rotation: Quad = (0.0, 0.0, 0.0, 1.0)


class Box(Struct, frozen=True, array_like=True, tag="box"):
    half_extents: Triple


class Sphere(Struct, frozen=True, array_like=True, tag="sphere"):
    radius: float


class Capsule(Struct, frozen=True, array_like=True, tag="capsule"):
    """Upright. `half_segment` is from its centre to the centre of either cap."""

    radius: float
    half_segment: float


Shape = Box | Sphere | Capsule


class Role(IntEnum):
    """Which of an entity's shapes a part is."""

    SOLID = 0
    TRIGGER = 1
    GOAL = 2


class Part(NamedTuple):
    """Names one shape in the solver."""

    entity: int
    role: Role


class PartSpec(Struct, frozen=True, array_like=True):
    """A shape that has been validated and scaled. Its pose is local to `body`, or in the world if that is 0."""

    shape: Shape
    pose: Pose = Pose()
    body: int = 0
    friction: float = 0.0
    restitution: float = 0.0


class BodySpec(Struct, frozen=True, array_like=True):
    """A body that has been validated. A character is kinematic, slippery, and reports touching the level."""

    kind: Literal["dynamic", "kinematic", "character"]
    mass: float = 1.0
    gravity_scale: float = 1.0
    ccd: bool = False
    linear_damping: float = 0.0
    angular_damping: float = 0.0


class Sieve(Struct, frozen=True):
    """What a query may hit. Excluding a body's entity excludes all its parts; `hidden` goes by a part's own entity."""

    exclude: frozenset[int] = frozenset()
    hidden: frozenset[int] = frozenset()
    triggers: bool = False
    dynamic: bool = True
    kinematic: bool = True  # characters too


class RayHit(Struct, frozen=True):
    """Where a ray or a swept shape first meets a surface, and the surface's outward normal there."""

    handle: int
    point: Vec3
    normal: Vec3
    distance: float


class Contact(Struct, frozen=True):
    """Two parts began or ceased to touch. Only solids that began to have a point, a normal (a to b) and an impulse."""

    a: Part
    b: Part
    began: bool
    point: Triple = (0.0, 0.0, 0.0)
    normal: Triple = (0.0, 0.0, 0.0)
    impulse: float = 0.0


class Motion(NamedTuple):
    """Bodies' states in the world, a row for each entity."""

    entities: NDArray[np.int64]
    position: NDArray[np.float32]
    rotation: NDArray[np.float32]
    linear: NDArray[np.float32]
    angular: NDArray[np.float32]

    def joined(self, other: "Motion") -> "Motion":
        """Return the rows of both."""
        if not len(self.entities):
            return other
        pairs: Any = zip(self, other, strict=True)
        return Motion._make(np.concatenate(pair) for pair in pairs)


class Backend(Protocol):
    """One solver. Whatever it is given has been validated; any method may raise `SolverError`.

    It is changed only at fixed points of the tick, and its queries change nothing, so that a restore is exact.
    """

    name: str
    version: str  # `load` takes only what the same name and version saved

    def set_body(self, entity: int, spec: BodySpec) -> None:
        """Make a body at the origin, or change one in place."""

    def remove_body(self, entity: int) -> None:
        """Remove a body whose parts have been removed."""

    def place_body(self, entity: int, pose: Pose) -> None:
        """Put a body somewhere, passing nothing on the way."""

    def sweep_body(self, entity: int, pose: Pose) -> None:
        """Have a kinematic body travel to `pose` during the next step."""

    def set_velocity(self, entity: int, linear: Triple, angular: Triple) -> None:
        """Set a dynamic body's velocity, and wake it."""

    def push(self, entity: int, direction: Vec3, speed: float, impulse: float) -> float:
        """Bring a dynamic body up to `speed` along a unit direction, with at most `impulse`. Return what it reached."""

    def carry(self, entity: int, point: Vec3) -> tuple[Vec3, Quat]:
        """Return how far the next step will move a point that rides on a body, and how it will turn it."""

    def add_part(self, part: Part, spec: PartSpec) -> None: ...

    def move_part(self, part: Part, pose: Pose) -> None: ...

    def remove_part(self, part: Part) -> None:
        """Remove a part. No contact is reported for it afterwards, not even an ending."""

    def step(self) -> list[Contact]:
        """Advance by one tick, and return the contacts that began and ended."""

    def motion(self) -> Motion:
        """Return the dynamic bodies that the last step moved or put to sleep."""

    def refresh(self) -> None:
        """Let queries see the changes since the last step. This may alter later steps, so no query calls it."""

    def raycast(self, origin: Vec3, direction: Vec3, reach: float, sieve: Sieve) -> RayHit | None:
        """Return the first hit along a unit direction. A ray that starts inside a shape hits it at distance 0."""

    def sweep(
        self, shape: Shape, centre: Vec3, direction: Vec3, reach: float, sieve: Sieve, gap: float = 0.0
    ) -> RayHit | None:
        """Return where `shape` first comes within `gap` of something that it is moving towards."""

    def overlap(self, shape: Shape, centre: Vec3, sieve: Sieve) -> RayHit | None:
        """Return something that `shape` is in. It is free after moving `distance` along `normal`."""

    def save(self) -> bytes:
        """Return the whole state. Equal states give equal bytes."""

    def load(self, data: bytes) -> None:
        """Take back exactly what `save` returned. The caller checks a digest first."""


BackendFactory = Callable[[Triple, float], Backend]


def find_backend(name: str) -> BackendFactory:
    """Import the backend that `meta.physics` names. It is made from the gravity and the length of a tick."""
    if name == "rapier":
        from talos.physics.rapier import Rapier

        return Rapier
    raise TalosError(f'unknown physics "{name}"; use "rapier"')
