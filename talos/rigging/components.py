"""The components that name a joint: `LookAt`, `Reach` and `Attachment`."""

from typing import Annotated

from msgspec import Meta

from talos.ecs import Handle, Runtime, Shared, component
from talos.errors import TalosError
from talos.math import Quat, Vec3

__all__ = ["Attachment", "LookAt", "Reach"]

Target = Annotated[str, Shared, Meta(description="The id of an entity; without one, `point` is a place in the world.")]
Point = Annotated[Vec3, Meta(description="Added to the target's position, along the world's axes.")]
Weight = Annotated[float, Meta(ge=0, le=1, description="0 leaves the pose as the clips have it.")]
Fade = Annotated[float, Meta(ge=0, le=3600, description="Seconds that it takes to go from a weight of 0 to 1.")]


@component
class LookAt:
    """Turns a joint of the entity's animated model, or else of its parent's, towards something."""

    joint: Annotated[str, Shared] = "head"
    target: Target = ""
    point: Point = Vec3(0, 0, 0)
    weight: Weight = 1.0
    fade: Fade = 0.2
    limit: Annotated[float, Meta(ge=0, le=180, description="Degrees that it may turn from the clips' pose.")] = 75.0
    chain: Annotated[int, Meta(ge=1, le=16, description="How many joints share the turn: it, and those above.")] = 1
    forward: Annotated[Vec3, Meta(description="Where the joint faces at rest, in the model's frame.")] = Vec3(0, 0, 1)
    damp: Annotated[float, Meta(ge=0, le=3600, description="Seconds by which its gaze lags.")] = 0.1
    goal: Annotated[Vec3, Runtime] = Vec3(0, 0, 0)  # in the model's frame, as of the last tick
    applied: Annotated[float, Runtime] = 0.0  # the weight so far
    owner: Annotated[Handle, Runtime] = 0  # whose model it bends
    found: Annotated[Handle, Runtime] = 0  # the target

    def __post_init__(self) -> None:
        if not any(self.forward):
            raise TalosError("a look_at's forward is a direction, such as [0, 0, 1], and cannot be all zeros")


@component
class Reach:
    """Bends a limb of the entity's animated model, or else of its parent's, to put its end somewhere: two-bone IK."""

    joint: Annotated[str, Shared, Meta(description="The limb's end: a wrist or an ankle.")] = "hand"
    target: Target = ""
    point: Point = Vec3(0, 0, 0)
    weight: Weight = 1.0
    fade: Fade = 0.2
    middle: Annotated[str, Shared, Meta(description="The elbow or knee; by default the joint's parent.")] = ""
    root: Annotated[str, Shared, Meta(description="The shoulder or hip; by default the middle's parent.")] = ""
    pole: Annotated[
        Vec3, Meta(description="Where the middle points, in the model's frame; zeros leave that to the clips.")
    ] = Vec3(0, 0, 0)
    keep_rotation: Annotated[bool, Meta(description="Whether the end faces as the clips have it, as a foot does.")] = (
        False
    )
    goal: Annotated[Vec3, Runtime] = Vec3(0, 0, 0)
    applied: Annotated[float, Runtime] = 0.0
    owner: Annotated[Handle, Runtime] = 0
    found: Annotated[Handle, Runtime] = 0


@component
class Attachment:
    """Holds an entity at a joint of its parent's animated model, by writing its position and rotation each tick."""

    joint: Annotated[str, Shared] = "hand"
    offset: Annotated[Vec3, Meta(description="From the joint, along its axes, in the model's units.")] = Vec3(0, 0, 0)
    rotation: Annotated[Quat, Meta(description="A turn from the joint's own.")] = Quat()
