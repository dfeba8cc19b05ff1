"""The components that shape the navigation mesh, and the one that walks on it."""

from typing import Annotated, Literal

from msgspec import Meta

from talos.ecs import Shared, component
from talos.errors import TalosError
from talos.math import Vec3

FARTHEST = 1e6
USUAL_HOLD = 0.25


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
    """Walks routes on the navigation mesh. Its position is at its feet."""

    speed: Annotated[float, Meta(ge=0, le=1000, description="Metres a second.")] = 3.5
