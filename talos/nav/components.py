"""The components that shape the navigation mesh, and the one that walks on it."""

from typing import Annotated, Literal

from msgspec import Meta

from talos.ecs import Handle, Runtime, Shared, component
from talos.errors import TalosError
from talos.math import Vec3

FARTHEST = 1e6
FASTEST = 1000.0
USUAL_HOLD = 0.25

Amount = Annotated[float, Meta(ge=0, le=FARTHEST)]
State = Literal["idle", "moving", "arrived", "stuck", "unreachable"]
Crossing = Literal["", "jump", "drop", "generic"]


@component(name="navlink")
class NavLink:
    """A way between two places on the mesh that cannot be walked: a jump, a drop, a ladder, a teleporter."""

    start: Annotated[Vec3, Meta(description="Local to its entity.")] = Vec3(0, 0, 0)
    end: Annotated[Vec3, Meta(description="Local to its entity.")] = Vec3(0, 0, 0)
    kind: Literal["jump", "drop", "generic"] = "generic"
    bidirectional: Annotated[bool, Meta(description="Whether it also leads from its end to its start.")] = True
    action: Annotated[str, Shared, Meta(description="What a player presses to cross; a jump's is jump.")] = ""
    hold: Annotated[float, Meta(gt=0, le=60, description="Seconds for which the action is held.")] = USUAL_HOLD

    def __post_init__(self) -> None:
        if not all(abs(part) <= FARTHEST for part in (*self.start, *self.end)):
            raise TalosError(f"a link's start and end must be finite, and within {FARTHEST:g} metres")
        if self.start == self.end:
            raise TalosError('a link needs two different places; set "start" and "end"')


@component(name="navarea")
class NavArea:
    """A box in which the ground costs more to cross, or cannot be crossed."""

    size: Annotated[Vec3, Meta(description="Its full extents, before the entity's scale.")] = Vec3(1, 1, 1)
    cost: Annotated[float, Meta(ge=1, le=1000, description="How many metres each metre in it counts as.")] = 1.0
    blocked: bool = False

    def __post_init__(self) -> None:
        if not all(0 < side <= FARTHEST for side in self.size):
            raise TalosError(f"size is {list(self.size)}; each side must be above 0, and at most {FARTHEST:g} metres")


@component(name="navagent")
class NavAgent:
    """Walks routes on the navigation mesh, and keeps clear of other agents. Its position is at its feet."""

    speed: Annotated[float, Meta(ge=0, le=FASTEST, description="Metres a second.")] = 3.5
    acceleration: Annotated[float, Meta(gt=0, le=FARTHEST, description="Metres a second each second.")] = 20.0
    turn_speed: Annotated[Amount, Meta(description="Radians a second, to face its way. 0 never turns it.")] = 10.0
    radius: Annotated[float, Meta(ge=0.01, le=100, description="The room that other agents leave it.")] = 0.4
    avoid: Annotated[bool, Meta(description="Whether it gives way to other agents.")] = True
    stop_distance: Annotated[Amount, Meta(description="How far short of its goal it arrives.")] = 0.0
    patience: Annotated[Amount, Meta(description="Seconds of getting nowhere after which it is stuck.")] = 2.0
    lift: Annotated[float, Meta(ge=-1000, le=1000, description="How far above its feet its position is.")] = 0.0
    target: Annotated[Handle, Meta(description="An entity to follow.")] = 0
    destination: Annotated[Vec3, Runtime, Meta(description="Where it is going, or its target is.")] = Vec3(0, 0, 0)
    state: Annotated[State, Runtime] = "idle"
    velocity: Annotated[Vec3, Runtime, Meta(description="How it moves over the ground.")] = Vec3(0, 0, 0)
    remaining: Annotated[float, Runtime, Meta(description="The length of the rest of its route.")] = 0.0
    crossing: Annotated[Crossing, Runtime, Meta(description="The kind of link that it is on.")] = ""

    def move_to(self, point: Vec3) -> None:
        """Send it to a point of the world. A compiled system may call this, and in every tick."""
        self.destination, self.target = point, 0
        if self.state != "stuck":
            self.state = "moving"

    def stop(self) -> None:
        """Have it give up its destination or its target, and slow to a halt."""
        self.state, self.target = "idle", 0
