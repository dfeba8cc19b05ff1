"""The bodies of `POST /time` and `POST /step`."""

from typing import Annotated

from msgspec import Meta, Struct

from talos.wire.entities import EntitySnapshot
from talos.wire.input import InputEvents, InputResponse

_Ticks = Annotated[int, Meta(ge=0, le=3600)]


class TimeRequest(Struct, frozen=True, omit_defaults=True):
    """What is absent stays as it is. `step` runs last, paused or not."""

    scale: Annotated[float, Meta(ge=0.1, le=10)] | None = None
    paused: bool | None = None
    step: _Ticks | None = None


class TimeResponse(Struct, frozen=True):
    scale: float
    paused: bool
    frame: int
    fixed_dt: float
    stepped: int


class StepRequest(Struct, frozen=True, omit_defaults=True):
    """Place `input`, run `step` ticks, then read `entities`."""

    input: InputEvents = ()
    step: _Ticks = 1
    entities: Annotated[tuple[str, ...], Meta(max_length=64)] = ()


class StepResponse(Struct, frozen=True, omit_defaults=True, kw_only=True):
    frame: int
    paused: bool
    stepped: int
    input: InputResponse | None = None
    entities: list[EntitySnapshot]
