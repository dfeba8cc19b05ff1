"""Every route of the API, in one table. A row without a handler answers 501."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Raw, Struct

from talos.api.handlers import control, physics, reads, state
from talos.api.handlers.call import Call, Reply
from talos.wire import (
    ActionInput,
    AxisInput,
    InputRequest,
    RaycastBatch,
    RaycastRequest,
    RewindRequest,
    StepRequest,
    TeleportRequest,
    TimeRequest,
    WorldStateBody,
)


class Route(NamedTuple):
    """`example` is a valid body: its type is the route's, and a caller who sends a bad one is shown it."""

    method: str
    path: str
    summary: str
    handler: Callable[[Call], Reply] | None = None
    example: Struct | None = None
    batch: Struct | None = None  # a body of its other shape, which is known by its first key

    def __str__(self) -> str:
        return f"{self.method} {self.path}"


_JUMP = ActionInput("jump", held=True, frames=2)
_WALK = AxisInput("move", (0.0, 1.0), frames=6)
_RAY = RaycastRequest((0, 50, 0), (0, -1, 0), 100)
_STATE = WorldStateBody(frame=130, entities=Raw(b'[{"id":"player","position":[0,1,0]}]'))

ROUTES = (
    Route("GET", "/entities", "entities, filtered and paged", reads.entities),
    Route("GET", "/entity/{id}", "one entity", reads.entity),
    Route("GET", "/events", "recent events", reads.events),
    Route("GET", "/frame", "the tick", reads.frame),
    Route("GET", "/perf", "the cost of the last frame", reads.perf),
    Route("GET", "/stream", "events over a WebSocket", reads.stream),
    Route("POST", "/time", "pausing, scaling and stepping", control.time, TimeRequest(0.5, True, 1)),
    Route("POST", "/input", "synthetic input", control.input, InputRequest((_JUMP, _WALK))),
    Route("POST", "/step", "input, ticks and a read at once", control.step, StepRequest((_WALK,), 6, ("player",))),
    Route("POST", "/entity/{id}/teleport", "teleporting", control.teleport, TeleportRequest((2.0, 0.0, -7.0), 3.14)),
    Route("GET", "/contacts", "contact points", physics.contacts),
    Route("POST", "/raycast", "ray casts", physics.raycast, _RAY, RaycastBatch((_RAY,))),
    Route("POST", "/rewind", "rewinding", state.rewind, RewindRequest(120)),
    Route("GET", "/", "the list of routes"),
    Route("GET", "/schema", "the list of schemas"),
    Route("GET", "/schema/{name}", "one JSON Schema"),
    Route("GET", "/openapi.json", "the OpenAPI document"),
    Route("GET", "/inspect", "the inspector"),
    Route("GET", "/session", "the session handshake"),
    Route("GET", "/state", "the stamp and the ceilings"),
    Route("GET", "/input", "the input map"),
    Route("GET", "/trace", "the trace of transforms"),
    Route("POST", "/path", "path finding"),
    Route("GET", "/navmesh", "the navigation mesh"),
    Route("GET", "/frame.png", "the last picture"),
    Route("POST", "/capture", "captures"),
    Route("POST", "/camera", "overriding the view"),
    Route("GET", "/environment", "reading the sky"),
    Route("POST", "/environment", "changing the sky"),
    Route("GET", "/feel", "measures of game feel"),
    Route("GET", "/snapshot", "saving the world", state.snapshot),
    Route("POST", "/snapshot", "restoring the world", state.restore, _STATE),
    Route("GET", "/hash", "the state hash", state.state_hash),
    Route("POST", "/scene", "switching scenes"),
    Route("POST", "/reload", "hot reload"),
    Route("POST", "/stop", "ending the process"),
    Route("POST", "/spawn", "spawning"),
    Route("POST", "/entity/{id}/despawn", "despawning"),
    Route("POST", "/entity/{id}/set", "writing components"),
    Route("GET", "/resources", "reading resources"),
    Route("POST", "/resources", "writing resources"),
    Route("GET", "/profile", "the flight recorder"),
    Route("POST", "/profile/capture", "saving a profile"),
    Route("GET", "/profile/captures", "the saved profiles"),
    Route("GET", "/profile/captures/{id}", "one saved profile"),
    Route("GET", "/ui", "the UI tree"),
    Route("GET", "/ui/screens", "the screen stack"),
    Route("GET", "/ui/schema", "what the UI supports"),
    Route("POST", "/ui/activate", "activating a UI node"),
    Route("POST", "/ui/focus", "moving the UI's focus"),
    Route("POST", "/ui/input", "UI input"),
    Route("POST", "/ui/theme", "UI themes"),
    Route("POST", "/ui/scale", "UI scale"),
    Route("POST", "/ui/locale", "UI locales"),
    Route("POST", "/ui/push", "opening a screen"),
    Route("POST", "/ui/pop", "closing a screen"),
)
