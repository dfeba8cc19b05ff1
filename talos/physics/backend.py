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
UNTURNED: Quad = (0.0, 0.0, 0.0, 1.0)
EVERY_LAYER = 0xFFFF_FFFF


class SolverError(TalosError):
    """The solver failed, and its state can no longer be trusted. `entity` is the one at fault, or 0."""

    def __init__(self, message: str, entity: int = 0) -> None:
        super().__init__(message)
        self.entity = entity


class Pose(Struct, frozen=True, array_like=True):
    """A position, and a unit quaternion."""

    position: Triple = (0.0, 0.0, 0.0)
    rotation: Quad = UNTURNED


class Box(Struct, frozen=True, array_like=True, tag="box"):
    half_extents: Triple


class Sphere(Struct, frozen=True, array_like=True, tag="sphere"):
    radius: float


class Capsule(Struct, frozen=True, array_like=True, tag="capsule"):
    """Upright. `half_segment` is from its centre to the centre of either cap."""

    radius: float
    half_segment: float


class Cylinder(Struct, frozen=True, array_like=True, tag="cylinder"):
    """Upright."""

    radius: float
    half_height: float


class Convex(Struct, frozen=True, array_like=True, tag="convex"):
    """The hull of some points, which has a volume. They are float32 bytes, so that a shape can be hashed and saved."""

    points: bytes
    scale: Triple = (1.0, 1.0, 1.0)

    def vertices(self) -> NDArray[np.float32]:
        """Return the points, scaled, a row for each."""
        return np.frombuffer(self.points, np.float32).reshape(-1, 3) * np.array(self.scale, np.float32)


class Trimesh(Struct, frozen=True, array_like=True, tag="trimesh"):
    """A surface with no inside, solid from both sides. It is never on a dynamic body."""

    points: bytes
    indices: bytes
    scale: Triple = (1.0, 1.0, 1.0)

    def vertices(self) -> NDArray[np.float32]:
        """Return the points, scaled, a row for each."""
        return np.frombuffer(self.points, np.float32).reshape(-1, 3) * np.array(self.scale, np.float32)

    def triangles(self) -> NDArray[np.uint32]:
        """Return three rows of `vertices` for each triangle."""
        return np.frombuffer(self.indices, np.uint32).reshape(-1, 3)


class Heightfield(Struct, frozen=True, array_like=True, tag="heightfield"):
    """A grid of heights, never on a dynamic body. It spans `scale` in X and Z about `centre`; Y multiplies heights."""

    samples: bytes
    columns: int
    scale: Triple = (1.0, 1.0, 1.0)
    centre: tuple[float, float] = (0.0, 0.0)

    def heights(self) -> NDArray[np.float32]:
        """Return the heights, unscaled. Rows run from -Z to +Z, and columns from -X to +X."""
        return np.frombuffer(self.samples, np.float32).reshape(-1, self.columns)


Shape = Box | Sphere | Capsule | Cylinder | Convex | Trimesh | Heightfield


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
    """A shape that has been validated and scaled. Its pose is local to `body`, or in the world if that is 0.

    Two parts meet only if each one's `layer` has a bit of the other's `mask`. A `one_way` part stops only what comes
    from its own +Y side. A pair rubs and bounces with the mean of its two values.
    """

    shape: Shape
    pose: Pose = Pose()
    body: int = 0
    friction: float = 0.0
    restitution: float = 0.0
    layer: int = 1
    mask: int = EVERY_LAYER
    one_way: bool = False


class BodySpec(Struct, frozen=True, array_like=True):
    """A body that has been validated. A character is kinematic, slippery, and reports touching the level."""

    kind: Literal["dynamic", "kinematic", "character"]
    mass: float = 1.0
    gravity_scale: float = 1.0
    ccd: bool = False
    linear_damping: float = 0.0
    angular_damping: float = 0.0
    can_sleep: bool = True
    lock_rotation: bool = False


JointKind = Literal["fixed", "hinge", "slider", "ball", "distance", "rope", "spring"]


class JointSpec(Struct, frozen=True, array_like=True):
    """A validated joint from `body` to `other`, which is a different body, or the world if it is 0.

    A hinge's angle (radians, right-handed about `axis`) and a slider's travel (along it) are `body`'s, as seen from
    `other`. Both are 0 when the anchors meet and `body` is turned by `rest` in `other`'s frame. In 2D a hinge's axis is
    +Z or -Z, a slider's lies in the plane, and a ball is a hinge without limits or a motor.
    """

    kind: JointKind
    body: int
    other: int = 0
    anchor: Triple = (0.0, 0.0, 0.0)  # in `body`'s frame
    other_anchor: Triple = (0.0, 0.0, 0.0)  # in `other`'s frame, or the world's
    axis: Triple = (0.0, 0.0, 1.0)  # a unit vector in `body`'s frame
    rest: Quad = UNTURNED
    limits: tuple[float, float] | None = None  # of a hinge or a slider
    motor_speed: float = 0.0  # of a hinge or a slider
    motor_force: float = 0.0  # the most force or torque that the motor has; 0 is no motor
    length: float = 0.0  # a distance joint keeps it, a rope stays within it, and a spring pulls towards it
    stiffness: float = 0.0  # of a spring, in N/m
    damping: float = 0.0  # of a spring, in N s/m
    collide: bool = False  # whether the two bodies' parts meet


class Capabilities(Struct, frozen=True):
    """What a value of `meta.physics` can do. `lacks` names what is refused at load.

    A name is a shape ("heightfield"), a kind of joint ("slider"), a kind and "limits" or "motor" ("slider motor"),
    "ccd", "one_way" (for dynamic bodies; characters need nothing of a backend), or a component ("vehicle").
    """

    planar: bool = False
    lacks: frozenset[str] = frozenset()


CAPABILITIES = {
    "rapier": Capabilities(),
    "rapier-2d": Capabilities(True, frozenset({"vehicle"})),
    "pymunk": Capabilities(True, frozenset({"vehicle"})),
}


class Sieve(Struct, frozen=True, cache_hash=True):
    """What a query may hit. Excluding a body's entity excludes all its parts; `hidden` goes by a part's own entity."""

    exclude: frozenset[int] = frozenset()
    hidden: frozenset[int] = frozenset()
    triggers: bool = False
    dynamic: bool = True
    kinematic: bool = True  # characters too
    mask: int = EVERY_LAYER  # it hits parts whose layer has one of these bits,
    layer: int | None = None  # and, if this is given, whose mask has one of these
    one_way: bool = True  # whether it hits one-way parts; it does so from any side


class RayHit(Struct, frozen=True):
    """Where a ray or a swept shape first meets a surface, and the surface's outward normal there."""

    handle: int
    point: Vec3
    normal: Vec3
    distance: float
    role: Role = Role.SOLID


class Contact(Struct, frozen=True):
    """Two parts began or ceased to touch. Only solids that began to have a point, a normal (a to b) and an impulse."""

    a: Part
    b: Part
    began: bool
    point: Triple = (0.0, 0.0, 0.0)
    normal: Triple = (0.0, 0.0, 0.0)
    impulse: float = 0.0


class ContactPoint(Struct, frozen=True):
    """A point at which two solids touched in the last step. The normal is from a to b; `depth` is positive inside."""

    a: Part
    b: Part
    point: Triple
    normal: Triple
    depth: float
    impulse: float


class Inertia(Struct, frozen=True):
    """How a dynamic body answers an impulse, in the world's frame and as it stands now."""

    mass: float
    centre: Vec3
    inverse: tuple[Vec3, Vec3, Vec3]  # the rows of the inverse inertia tensor; zero about a locked axis

    def spin_from(self, angular_impulse: Vec3) -> Vec3:
        """Return the angular velocity that an angular impulse adds."""
        x, y, z = self.inverse
        return Vec3(x.dot(angular_impulse), y.dot(angular_impulse), z.dot(angular_impulse))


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

    A planar one is given rotations about Z alone. Its shapes are their XY sections (see `sections.py`), and meet
    whatever their z. It ignores the z of velocities, forces and casts, and the x and y of spins and torques. A body
    keeps the z that it was last given, and a hit has the z of the cast's origin.
    """

    name: str
    version: str  # `load` takes only what the same name and version saved
    planar: bool

    def set_body(self, entity: int, spec: BodySpec) -> None:
        """Make a body at the origin, or change one in place."""

    def remove_body(self, entity: int) -> None:
        """Remove a body whose parts and joints have been removed."""

    def place_body(self, entity: int, pose: Pose) -> None:
        """Put a body somewhere, passing nothing on the way."""

    def sweep_body(self, entity: int, pose: Pose) -> None:
        """Have a kinematic body travel to `pose` during the next step."""

    def set_velocity(self, entity: int, linear: Triple, angular: Triple) -> None:
        """Set a dynamic body's velocity, and wake it."""

    def push(self, entity: int, direction: Vec3, speed: float, impulse: float) -> float:
        """Bring a dynamic body up to `speed` along a unit direction, with at most `impulse`. Return what it reached."""

    def apply_impulse(self, entity: int, impulse: Vec3, point: Vec3 | None = None) -> None:
        """Strike a dynamic body at a point in the world, or through its centre of mass, and wake it."""

    def apply_angular_impulse(self, entity: int, impulse: Vec3) -> None:
        """Spin a dynamic body, and wake it."""

    def apply_force(self, entity: int, force: Triple, torque: Triple) -> None:
        """Add a force through a dynamic body's centre of mass, and a torque, for the next step alone. Wake it."""

    def inertia(self, entity: int) -> Inertia:
        """Return a dynamic body's mass properties. Changes to its parts count from the next `refresh` or `step`."""

    def velocity_at(self, entity: int, point: Vec3) -> Vec3:
        """Return the velocity of a point in the world that rides on a body; of a kinematic one, in the last step."""

    def is_asleep(self, entity: int) -> bool:
        """Return whether a body sleeps."""

    def set_joint(self, entity: int, spec: JointSpec) -> None:
        """Make the joint that `entity` names, or change it, and wake its bodies. This may happen in every tick."""

    def remove_joint(self, entity: int) -> None:
        """Remove a joint, and wake its bodies."""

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

    def contact_points(self) -> list[ContactPoint]:
        """Return where solids touched in the last step, sleeping ones too, by their pairs' order. It is slow."""

    def refresh(self) -> None:
        """Let queries see the changes since the last step. This may alter later steps, so no query calls it."""

    def raycast(self, origin: Vec3, direction: Vec3, reach: float, sieve: Sieve) -> RayHit | None:
        """Return the first hit along a unit direction. A ray that starts inside a shape hits it at distance 0."""

    def sweep(
        self,
        shape: Shape,
        centre: Vec3,
        direction: Vec3,
        reach: float,
        sieve: Sieve,
        gap: float = 0.0,
        rotation: Quad = UNTURNED,
    ) -> RayHit | None:
        """Return where `shape` first comes within `gap` of something that it is moving towards."""

    def overlap(self, shape: Shape, centre: Vec3, sieve: Sieve, rotation: Quad = UNTURNED) -> RayHit | None:
        """Return something that `shape` is in. It is free after moving `distance` along `normal`."""

    def overlaps(self, shape: Shape, centre: Vec3, sieve: Sieve, rotation: Quad = UNTURNED) -> list[RayHit]:
        """Return what `overlap` would for every part that `shape` is in, in the order of handles and roles."""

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
    if name == "rapier-2d":
        from talos.physics.rapier_plane import RapierPlane

        return RapierPlane
    if name == "pymunk":
        from talos.physics.munk.solver import Pymunk

        return Pymunk
    raise TalosError(f'unknown physics "{name}"; use one of {", ".join(CAPABILITIES)}')
