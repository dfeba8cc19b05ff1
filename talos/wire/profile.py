"""What the flight recorder answers."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from talos.core.flight.captures import Capture
from talos.core.flight.frames import SpanCost

ProfileCapture = Capture


class ProfileView(Struct, frozen=True):
    """The costliest span is first. A recorder that is off has `why`, and neither `frames` nor `spans`."""

    enabled: bool
    frames: int | UnsetType = UNSET
    spans: list[SpanCost] | UnsetType = UNSET
    why: str | UnsetType = UNSET


class ProfileTrace(Struct, frozen=True, rename="camel"):
    """A capture, in Chrome's trace-event format."""

    other_data: dict[str, Any]
    display_time_unit: str
    trace_events: list[dict[str, Any]]
