"""What `game.feel()` says of animators. Lengths are in metres at the entity's scale, and turns in degrees."""

from typing import Literal

from msgspec import Struct

from talos.core.figures import Point

Cause = Literal["wrap", "cut", "blend", "other"]
FeetMethod = Literal["animator", "names", "motion", "bind", "none"]
SpeedSource = Literal["feet", "root", "none"]


class ClipFeel(Struct, frozen=True, omit_defaults=True):
    """A clip, measured whole. `ground_speed` is the pace at which its feet do not slide."""

    name: str
    duration: float
    loopable: bool
    seam_deg: float
    max_step_deg: float
    ground_speed: float
    speed_from: SpeedSource
    in_place: bool
    root_travel: float
    seam_joint: str | None = None


class Stride(Struct, frozen=True, omit_defaults=True):
    """A point of a stride-matched blend tree, and the rate that its clip plays at there."""

    state: str
    clip: str
    at: float
    measured: float
    rate: float
    ref_speed: float | None = None


class LoopSeam(Struct, frozen=True, omit_defaults=True):
    """A jump in the pose where `clip` ends and `next` begins."""

    state: str
    clip: str
    next: str
    seam_deg: float
    joint: str
    loop_range: tuple[float, float] | None = None


class LoopRange(Struct, frozen=True, omit_defaults=True):
    """The part of a clip that a state loops, or the point of its blend tree with that index."""

    state: str
    clip: str
    loop_start: float
    loop_end: float
    loopable: bool
    seam_deg: float
    max_step_deg: float
    ground_speed: float
    seam_joint: str | None = None
    point: int | None = None


class Pop(Struct, frozen=True):
    """A tick in which a joint jumped."""

    deg: float
    joint: str
    clip: str
    cause: Cause
    ticks_ago: int


class Pops(Struct, frozen=True):
    """`recent` holds the latest eight, oldest first."""

    count: int
    worst: Pop
    recent: list[Pop]


class AnimatorFeel(Struct, frozen=True, omit_defaults=True):
    """One animator. A field that was not asked for is left out, as are empty `strides`, `loop_ranges` and `pops`."""

    entity: str
    position: Point | None = None
    states: list[str] | None = None
    joints: int | None = None
    bind_deviation: float | None = None
    pose: list[Point] | None = None
    feet: list[Point] | None = None
    foot_joints: list[str] | None = None
    feet_from: Literal["animator", "auto"] | None = None
    feet_method: FeetMethod | None = None
    feet_confidence: float | None = None
    feet_reason: str | None = None
    feet_unknown: list[str] | None = None
    rig_joints: list[str] | None = None
    clips: list[ClipFeel] | None = None
    strides: list[Stride] | None = None
    loop_seams: list[LoopSeam] | None = None
    loop_ranges: list[LoopRange] | None = None
    pops: Pops | None = None


class AnimatorMiss(Struct, frozen=True):
    """How often code has named a state or a clip that an animator lacks."""

    entity: str
    call: str
    name: str
    count: int
    states: list[str]


FIELDS = AnimatorFeel.__struct_fields__
GAIT = tuple(field for field in FIELDS if field.startswith(("feet", "foot")))
CLIP_FIELDS = ("clips", "loop_seams", "loop_ranges")
