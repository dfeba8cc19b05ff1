"""The structs that the query API speaks. One declaration both checks a body and describes it."""

from talos.wire.clock import StepRequest, StepResponse, TimeRequest, TimeResponse
from talos.wire.entities import ENTITY_FIELDS, ComponentView, EntitySnapshot, ScriptView, VelocityView
from talos.wire.errors import ApiError, ErrorBody, no_such_entity
from talos.wire.events import EventRecord
from talos.wire.input import (
    ActionInput,
    AxisInput,
    InputEvent,
    InputRequest,
    InputResponse,
    KeyInput,
    MouseInput,
    SteerInput,
)
from talos.wire.perf import PerfSample, Unwired
from talos.wire.physics import BoundAction, ContactRecord, DriftView, HitView, RaycastBatch, RaycastRequest, VehicleView
from talos.wire.rewind import RewindRequest, RewindResponse
from talos.wire.session import API_VERSION, CAPABILITIES, READY_PREFIX, Endpoints, SessionHandshake
from talos.wire.snapshot import (
    EnginePart,
    EntityState,
    HashView,
    OpaquePart,
    RestoreResponse,
    ScriptState,
    WorldStateBody,
    WorldStateView,
)
from talos.wire.stamp import StateStamp
from talos.wire.stream import EventMessage, Hello, Lagged, StreamMessage
from talos.wire.teleport import TeleportRequest, TeleportResponse

__all__ = [
    "API_VERSION",
    "CAPABILITIES",
    "ENTITY_FIELDS",
    "READY_PREFIX",
    "ActionInput",
    "ApiError",
    "AxisInput",
    "BoundAction",
    "ComponentView",
    "ContactRecord",
    "DriftView",
    "Endpoints",
    "EnginePart",
    "EntitySnapshot",
    "EntityState",
    "ErrorBody",
    "EventMessage",
    "EventRecord",
    "HashView",
    "Hello",
    "HitView",
    "InputEvent",
    "InputRequest",
    "InputResponse",
    "KeyInput",
    "Lagged",
    "MouseInput",
    "OpaquePart",
    "PerfSample",
    "RaycastBatch",
    "RaycastRequest",
    "RestoreResponse",
    "RewindRequest",
    "RewindResponse",
    "ScriptState",
    "ScriptView",
    "SessionHandshake",
    "StateStamp",
    "SteerInput",
    "StepRequest",
    "StepResponse",
    "StreamMessage",
    "TeleportRequest",
    "TeleportResponse",
    "TimeRequest",
    "TimeResponse",
    "Unwired",
    "VehicleView",
    "VelocityView",
    "WorldStateBody",
    "WorldStateView",
    "no_such_entity",
]
