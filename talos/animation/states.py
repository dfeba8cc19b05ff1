"""What an animator is written with: states, blend trees, parameters, transitions and events."""

import re
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct, field

from talos.errors import TalosError

Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Seconds = Annotated[float, Meta(ge=0, le=1e6)]
Name = Annotated[str, Meta(min_length=1)]

ANY_STATE = "*"
OPERATORS = ("<", "<=", ">", ">=", "==", "!=")
_TERM = re.compile(r"(not\s+|!)?\s*([^\s<>=!]+)(?:\s*([<>]=?|[=!]=)\s*(true|false|[-+]?(?:\d+\.?\d*|\.\d+)))?")


class _Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="camel"):
    pass


class Param(_Part, frozen=True):
    """A number that blend trees and transitions read. `damp` is the time in which it closes 63% of a gap."""

    value: Number | bool = 0.0
    damp: Seconds = 0.0
    source: Literal["speed", "rise", "grounded"] | None = field(default=None, name="from")


class BlendPoint(_Part, frozen=True):
    """A clip, and the parameter's value at which it plays alone."""

    clip: Name
    at: Number
    at_y: Number = 0.0
    ref_speed: Seconds | None = None  # metres a second in the world, in place of the measured speed
    loop_start: Seconds | None = None
    loop_end: Seconds | None = None


class Blend(_Part, frozen=True):
    """Clips along a line, or with `param_y` across a plane, that play in step."""

    param: Name
    points: Annotated[tuple[BlendPoint, ...], Meta(min_length=1, max_length=32)]
    param_y: str = ""
    stride_match: bool = False


class State(_Part, frozen=True):
    """One `clip`, several `clips` in turn, or a `blend`. One with a `next` plays once."""

    clip: str = ""
    clips: Annotated[tuple[Name, ...], Meta(max_length=32)] = ()
    blend: Blend | None = None
    loop: bool | None = None  # without a `next`, true
    next: str = ""
    speed: Annotated[float, Meta(ge=0, le=100)] = 1.0
    loop_start: Seconds | None = None
    loop_end: Seconds | None = None
    root_motion: bool = False


class Transition(_Part, frozen=True):
    """With `when` or `exit_time` it is taken by itself. With neither, it gives the crossfade of `set` and `next`."""

    to: Name
    source: Name | tuple[Name, ...] = field(default=ANY_STATE, name="from")
    when: str = ""
    exit_time: Annotated[float, Meta(ge=0, le=1)] | None = None  # a phase of the state that it leaves
    duration: Seconds | None = None

    @property
    def sources(self) -> tuple[str, ...]:
        """The states that it leaves."""
        return (self.source,) if isinstance(self.source, str) else self.source


class ClipEvent(_Part, frozen=True):
    """An event that is raised as a clip passes a time."""

    clip: Name
    time: Seconds
    name: Name


class Condition(NamedTuple):
    param: str
    operator: str
    number: float


def conditions(when: str) -> list[Condition]:
    """Return the terms of a transition's `when`, all of which must hold."""
    found = []
    for term in re.split(r"\s+and\s+", when.strip()) if when else ():
        match = _TERM.fullmatch(term)
        if match is None or (match[1] and match[3]):
            raise TalosError(
                f'cannot read "{term}"; write terms such as "speed > 0.5", "grounded" or "not grounded", '
                'joined by "and". For "or", add a second transition'
            )
        negated, param, operator, number = match.groups()
        limit = float({"true": "1", "false": "0", None: "0"}.get(number, number))
        found.append(Condition(param, operator or ("==" if negated else "!="), limit))
    return found
