"""The `anim` field of an entity. It is light to import, since the wire types use it."""

from msgspec import UNSET, Struct, UnsetType


class AnimWeight(Struct, frozen=True):
    clip: str
    weight: float


class AnimOnce(Struct, frozen=True):
    name: str
    next: str
    remaining: float  # seconds


class AnimView(Struct, frozen=True):
    """What an animator plays. `clip` and `time` are of the state's heaviest clip, and `weights` add up to 1."""

    state: str
    clip: str
    time: float
    speed: float
    looping: bool
    phase: float
    weights: tuple[AnimWeight, ...]
    params: dict[str, float] | UnsetType = UNSET
    once: AnimOnce | UnsetType = UNSET
