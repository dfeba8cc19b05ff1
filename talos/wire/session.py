"""Who is serving, where, and what a caller may do there: `GET /session`, the ready line and `POST /stop`."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

API_VERSION = "1.0.0"
READY_PREFIX = "argus-ready "

Capability = Literal[
    "camera", "capture", "input", "observe", "reload", "snapshot-read", "snapshot-restore", "stop", "time"
]
CAPABILITIES: tuple[Capability, ...] = get_args(Capability)
SessionKind = Literal["test", "preview", "human-play"]


class Endpoints(Struct, frozen=True):
    """The addresses of the routes and of the stream."""

    http: str
    ws: str


class SessionDevices(Struct, frozen=True):
    """The devices that the process opens."""

    window: bool = False
    gamepads: bool = False
    audio_output: bool = False


class SessionHandshake(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Which process this is. The ids, `kind` and `devices` come with a managed session only."""

    managed: bool
    session_id: str | None = None
    kind: SessionKind | None = None
    project_id: str | None = None
    artifact_id: str | None = None
    job_id: str | None = None
    capabilities: Annotated[tuple[str, ...], Meta(description="What a request with the nonce may do.")]
    anonymous_capabilities: Annotated[tuple[str, ...], Meta(description="What any other request may do.")]
    pid: int
    nonce: Annotated[str | None, Meta(description="On the ready line, and for a caller that has sent it.")] = None
    endpoints: Endpoints
    devices: SessionDevices | None = None
    version: str


class StopResponse(Struct, frozen=True):
    """The run ends after the tick in hand. `frame` is the last that had been published."""

    stopping: bool
    frame: int
