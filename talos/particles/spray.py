"""`Spray`: one kind of particle. An effect is one or more of them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from talos.assets.colors import Color, LookError, checked

MOST_PARTICLES = 100_000
MOST_STOPS = 16

Shape = Literal["glow", "disc", "puff", "star", "square", "ring"]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Amount = Annotated[float, Meta(ge=0, le=1e6)]
_Seconds = Annotated[float, Meta(gt=0, le=600)]
_Signed = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Cells = Annotated[int, Meta(ge=1, le=64)]
_STOPS = Meta(min_length=1, max_length=MOST_STOPS)


class Spray(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="camel", omit_defaults=True):
    """How particles are born, move and look. A pair is a range to draw from; stops are spread evenly over a life."""

    rate: _Amount = 0.0  # each second
    per_metre: _Amount = 0.0  # that the emitter moves
    burst: Annotated[int, Meta(ge=0, le=MOST_PARTICLES)] = 0  # as the emitter starts
    lifetime: tuple[_Seconds, _Seconds] = (1.0, 1.0)
    radius: _Amount = 0.0  # of the ball in which they are born
    area: tuple[_Amount, _Amount, _Amount] = (0.0, 0.0, 0.0)  # the whole size of the box in which they are born
    direction: tuple[_Signed, _Signed, _Signed] = (0.0, 1.0, 0.0)
    spread: Annotated[float, Meta(ge=0, le=180)] = 20.0  # degrees from `direction`
    speed: tuple[_Amount, _Amount] = (1.0, 1.0)
    inherit: _Share = 0.0  # of the emitter's velocity
    gravity: tuple[_Signed, _Signed, _Signed] = (0.0, 0.0, 0.0)  # in the world's axes
    drag: _Amount = 0.0  # a second
    sway: _Amount = 0.0  # metres
    spin: _Amount = 0.0  # the most, in degrees a second
    size: Annotated[tuple[_Amount, ...], _STOPS] = (0.2,)
    size_variation: _Share = 0.3
    stretch: _Amount = 0.0  # seconds of its motion over which it is drawn out
    colors: Annotated[tuple[Color, ...], _STOPS] = ("white",)
    pick_color: bool = False  # each keeps one of `colors`
    opacity: Annotated[tuple[_Share, ...], _STOPS] = (1.0, 1.0, 0.0)
    glow: _Amount = 0.0  # its own brightness; at 0 the scene lights it
    additive: _Share = 0.0  # how much of what lies behind it shows through undimmed
    shape: Shape = "glow"
    texture: str = ""  # in place of `shape`
    frames: tuple[_Cells, _Cells] = (1, 1)  # the texture's columns and rows, played once over a life

    def __post_init__(self) -> None:
        if isinstance(self.colors, str):
            raise LookError(f'"colors" is a list, even of one: ["{self.colors}"]')
        for color in self.colors:
            checked(color)
        if not any(self.direction):
            raise LookError('"direction" is all zeros; for every direction, set "spread" to 180')
