"""The components that make an entity solid, moving, sensing or playable."""

from typing import Annotated, Literal

from msgspec import Meta

from talos.ecs import Handle, Runtime, Shared, component
from talos.errors import TalosError
from talos.math import Vec2, Vec3
from talos.math.floats import single
from talos.physics.backend import EVERY_LAYER, JointKind

# The solver works in float32, and accepts far worse than this without complaint.
SMALLEST = 1e-4
LARGEST = 1e6
STRONGEST = 1e12  # of a force, a torque or an impulse
MODELLED = ("convex", "trimesh", "heightfield")  # the shapes that are made from an asset
_THINNEST = single(SMALLEST)  # as a column holds it, which is a little less
_USUAL = -LARGEST  # a height that was left out

ShapeName = Literal["box", "sphere", "capsule", "cylinder", "convex", "trimesh", "heightfield"]
Length = Annotated[float, Meta(ge=SMALLEST, le=LARGEST)]
Amount = Annotated[float, Meta(ge=0, le=LARGEST)]
Size = Annotated[Vec3, Meta(description="A box's full extents, before the entity's scale.")]
Radius = Annotated[Length, Meta(description="Of a sphere, capsule or cylinder, before the entity's scale.")]
Height = Annotated[float, Meta(description="From end to end. Left out, a cylinder's is size's Y and a capsule's 2.")]
Asset = Annotated[str, Shared, Meta(description="The model asset of a convex, a trimesh or a heightfield.")]
Strength = Annotated[float, Meta(ge=0, le=STRONGEST)]
Layer = Annotated[int, Meta(ge=1, le=EVERY_LAYER, description="A bit for each of the 32 layers that it is on.")]
Mask = Annotated[int, Meta(ge=0, le=EVERY_LAYER, description="A bit for each layer that it meets.")]
EventName = Annotated[str, Shared, Meta(description="An event to raise when something enters.")]


def _check_volume(volume: "Collider | Trigger | Goal") -> None:
    if volume.height == _USUAL:
        volume.height = volume.size.y if volume.shape == "cylinder" else 2.0
    if not all(_THINNEST <= side <= LARGEST for side in volume.size):
        raise TalosError(f"size is {list(volume.size)}; each side must be from {SMALLEST:g} to {LARGEST:g} metres")
    if not _THINNEST <= volume.height <= LARGEST:
        raise TalosError(f"height is {volume.height:g}; it must be from {SMALLEST:g} to {LARGEST:g} metres")
    if volume.shape in MODELLED and not volume.asset:
        raise TalosError(f'a {volume.shape} is made from a model; set "asset" to one of the scene\'s assets')
    if volume.asset and volume.shape not in MODELLED:
        raise TalosError(
            f'a {volume.shape} takes no "asset"; remove it, or set "shape" to one of {", ".join(MODELLED)}'
        )


@component
class Collider:
    """A solid shape. It is fixed unless its entity, or an ancestor, has a `RigidBody` or a `Controller`."""

    shape: ShapeName = "box"
    size: Size = Vec3(1, 1, 1)
    radius: Radius = 0.5
    height: Height = _USUAL
    friction: Annotated[Amount, Meta(description="Two surfaces rub with the mean of their frictions.")] = 0.5
    restitution: Annotated[float, Meta(ge=0, le=1, description="0 is a thud, 1 a perfect bounce; averaged.")] = 0.0
    layer: Layer = 1
    mask: Mask = EVERY_LAYER
    one_way: Annotated[bool, Meta(description="Stops only what comes from its own +Y side.")] = False
    asset: Asset = ""

    def __post_init__(self) -> None:
        _check_volume(self)


@component(name="rigidbody")
class RigidBody:
    """Makes an entity move: by forces if dynamic; if kinematic, only as its `Transform` and `Velocity` say."""

    kind: Literal["dynamic", "kinematic"] = "dynamic"
    mass: Annotated[float, Meta(ge=SMALLEST, le=1e9, description="Kilograms.")] = 1.0
    velocity: Annotated[Vec3, Meta(description="What it starts with. From then on, use `Velocity`.")] = Vec3(0, 0, 0)
    gravity_scale: Annotated[float, Meta(ge=-1000, le=1000)] = 1.0
    ccd: Annotated[bool, Meta(description="Keeps a fast body from passing through other moving bodies.")] = False
    linear_damping: Annotated[Amount, Meta(description="Slows it down, as air or water would.")] = 0.0
    angular_damping: Annotated[Amount, Meta(description="Slows its spin; without some, a ball rolls for ever.")] = 0.0
    can_sleep: Annotated[bool, Meta(description="Whether it stops being simulated once it has come to rest.")] = True
    lock_rotation: Annotated[bool, Meta(description="Keeps a dynamic body from turning.")] = False
    force: Annotated[Vec3, Runtime, Meta(description="Add to it to push the body for one step.")] = Vec3(0, 0, 0)
    torque: Annotated[Vec3, Runtime, Meta(description="Add to it to turn the body for one step.")] = Vec3(0, 0, 0)
    impulse: Annotated[Vec3, Runtime, Meta(description="Add to it to strike the body.")] = Vec3(0, 0, 0)
    angular_impulse: Annotated[Vec3, Runtime, Meta(description="Add to it to spin the body.")] = Vec3(0, 0, 0)


@component
class Joint:
    """Joins its entity's body, or its nearest ancestor's, to another or to the world, as they stand at first."""

    kind: JointKind = "fixed"
    to: Annotated[Handle, Meta(description="A body, or a collider. Left out, the world.")] = 0
    anchor: Annotated[Vec3, Meta(description="Where it holds, local to this entity.")] = Vec3(0, 0, 0)
    axis: Annotated[Vec3, Meta(description="Of a hinge or a slider, local to this entity.")] = Vec3(0, 0, 1)
    limits: Annotated[Vec2, Meta(description="Least and most degrees, or metres; [0, 0] is none.")] = Vec2(0, 0)
    motor_speed: Annotated[float, Meta(ge=-LARGEST, le=LARGEST, description="Degrees, or metres, a second.")] = 0.0
    motor_force: Annotated[Strength, Meta(description="The motor's most torque, or force; 0 is no motor.")] = 0.0
    to_anchor: Annotated[Vec3, Meta(description="The far end of a distance, rope or spring, on `to`.")] = Vec3(0, 0, 0)
    length: Annotated[Amount, Meta(description="Of a distance, rope or spring; 0 is as it is placed.")] = 0.0
    stiffness: Annotated[Strength, Meta(description="Of a spring, in newtons a metre.")] = 100.0
    damping: Annotated[Strength, Meta(description="Of a spring, in newton-seconds a metre.")] = 1.0
    collide: Annotated[bool, Meta(description="Whether the two bodies' colliders meet.")] = False

    def __post_init__(self) -> None:
        (low, high), most = self.limits, 180 if self.kind == "hinge" else LARGEST
        if self.kind not in ("hinge", "slider") and (low or high or self.motor_force):
            raise TalosError(f'a {self.kind} joint has no limits and no motor; remove them, or use "hinge" or "slider"')
        if not -most <= low <= high <= most:
            raise TalosError(f"limits are [{low:g}, {high:g}]; give the least and then the most, within ±{most:g}")
        if not SMALLEST <= self.axis.length() <= LARGEST:
            raise TalosError(f"axis is {list(self.axis)}; give a direction, such as [0, 0, 1]")
        if self.kind not in ("distance", "rope", "spring") and (self.length or any(self.to_anchor)):
            raise TalosError(f'a {self.kind} joint holds at its "anchor" alone; remove "toAnchor" and "length"')


@component
class Trigger:
    """A volume that reports bodies and characters entering and leaving it, and stops nothing."""

    shape: ShapeName = "box"
    size: Size = Vec3(1, 1, 1)
    radius: Radius = 0.5
    height: Height = _USUAL
    event: EventName = ""
    layer: Layer = 1
    mask: Mask = EVERY_LAYER
    asset: Asset = ""

    def __post_init__(self) -> None:
        _check_volume(self)


@component
class Goal:
    """A trigger that only the player sets off, and that is then marked as reached in `game.goals`."""

    shape: ShapeName = "box"
    size: Size = Vec3(1, 1, 1)
    radius: Radius = 0.5
    height: Height = _USUAL
    event: EventName = ""
    index: Annotated[int, Meta(description="Its place in the order of goals.")] = 0
    label_key: Annotated[str, Shared, Meta(description="The key of the text that describes it.")] = ""
    layer: Layer = 1
    mask: Mask = EVERY_LAYER
    asset: Asset = ""

    def __post_init__(self) -> None:
        _check_volume(self)


@component
class Controller:
    """A character: an upright capsule that walks and jumps. Its position is at its feet, and it is not scaled."""

    speed: Annotated[Amount, Meta(description="Metres a second.")] = 5.0
    jump_height: Amount = 1.2
    radius: Annotated[float, Meta(ge=0.05, le=100)] = 0.4
    height: Annotated[float, Meta(ge=0.1, le=1000, description="From its feet to the top of its head.")] = 1.8
    step_height: Annotated[Amount, Meta(description="The highest ledge that it walks up without jumping.")] = 0.35
    max_slope: Annotated[float, Meta(ge=0, le=85, description="The steepest ground it stands on, in degrees.")] = 45.0
    input: Annotated[Literal["auto", "script"], Meta(description="auto obeys the player's input.")] = "auto"
    input_basis: Annotated[Literal["camera", "world"], Meta(description="In world, forward is -Z.")] = "camera"
    sprint: Annotated[Amount, Meta(description="Multiplies its speed while `sprint` is held.")] = 1.6
    acceleration: Annotated[Amount, Meta(description="Metres a second each second, on the ground.")] = 60.0
    air_control: Annotated[Amount, Meta(description="Multiplies its acceleration in the air.")] = 0.5
    gravity_scale: Annotated[float, Meta(ge=0, le=1000, description="More makes a jump quicker, not lower.")] = 1.0
    coyote_time: Annotated[float, Meta(ge=0, le=10, description="Seconds off a ledge in which it may jump.")] = 0.1
    jump_buffer: Annotated[float, Meta(ge=0, le=10, description="Seconds that a jump waits for the ground.")] = 0.1
    jump_cut: Annotated[float, Meta(ge=0, le=1, description="The share of its rise that letting go leaves.")] = 0.5
    turn_speed: Annotated[Amount, Meta(description="Radians a second, to face its way. 0 never turns it.")] = 14.0
    push_force: Annotated[Amount, Meta(description="Newtons with which it pushes dynamic bodies.")] = 500.0
    layer: Layer = 1
    mask: Mask = EVERY_LAYER
    move: Annotated[Vec2, Runtime, Meta(description="Where code steers it: +X, and -Z or in 2D +Y.")] = Vec2(0, 0)
    jump: Annotated[bool, Runtime, Meta(description="Set by code to press jump in this tick.")] = False
    end_jump: Annotated[bool, Runtime, Meta(description="Set by code to let go of jump in this tick.")] = False
    drop: Annotated[bool, Runtime, Meta(description="Set by code to fall through a one-way platform.")] = False
    grounded: Annotated[bool, Runtime, Meta(description="Whether it stands on something.")] = False
    ground: Annotated[Handle, Runtime, Meta(description="The entity that it stands on, or 0.")] = 0
    blocked: Annotated[bool, Runtime, Meta(description="Whether its last move ran into something.")] = False
    drift: Annotated[Vec3, Runtime, Meta(description="The velocity of the platform it rides or left.")] = Vec3(0, 0, 0)
    coyote: Annotated[int, Runtime, Meta(description="Ticks in the air in which it may still jump.")] = 0
    buffered: Annotated[int, Runtime, Meta(description="Ticks for which a jump will yet wait.")] = 0
    leap: Annotated[int, Runtime, Meta(description="Who asked for this jump: nobody, 0; code, 1; input, 2.")] = 0
    settled: Annotated[bool, Runtime, Meta(description="Whether it stands still, and needs no casts.")] = False

    def __post_init__(self) -> None:
        if self.height < 2 * self.radius - SMALLEST:
            raise TalosError(f"a controller's height ({self.height:g}) must be at least twice its radius")
