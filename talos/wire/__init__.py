"""The structs that the query API speaks. One declaration both checks a body and describes it."""

from talos.wire.camera import CameraRequest, CameraResponse
from talos.wire.clock import StepRequest, StepResponse, TimeRequest, TimeResponse
from talos.wire.editing import (
    CvarView,
    EditResponse,
    ResourcesRequest,
    ResourcesView,
    SetRequest,
    SpawnPart,
    SpawnRequest,
)
from talos.wire.entities import ENTITY_FIELDS, ComponentView, EntitySnapshot, ScriptView, VelocityView
from talos.wire.errors import ApiError, ErrorBody, no_such_entity
from talos.wire.events import EventRecord
from talos.wire.index import ApiIndex, EndpointView
from talos.wire.input import (
    ActionInput,
    AxisInput,
    InputEvent,
    InputReceiver,
    InputRequest,
    InputResponse,
    InputStateView,
    KeyInput,
    MouseInput,
    SteerInput,
)
from talos.wire.perf import PerfSample, Unwired
from talos.wire.physics import BoundAction, ContactRecord, DriftView, HitView, RaycastBatch, RaycastRequest, VehicleView
from talos.wire.profile import ProfileCapture, ProfileTrace, ProfileView
from talos.wire.rewind import RewindRequest, RewindResponse
from talos.wire.scene import SceneRequest, SceneResponse
from talos.wire.session import (
    API_VERSION,
    CAPABILITIES,
    READY_PREFIX,
    Capability,
    Endpoints,
    SessionDevices,
    SessionHandshake,
    SessionKind,
    StopResponse,
)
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
from talos.wire.stamp import FrameIndex, StampText, StateStamp, StateStampView
from talos.wire.stream import EventMessage, FrameMessage, Hello, Lagged, PerfMessage, StreamMessage
from talos.wire.teleport import TeleportRequest, TeleportResponse
from talos.wire.trace import FrameDelta, TransformDelta

__all__ = [
    "API_VERSION",
    "CAPABILITIES",
    "ENTITY_FIELDS",
    "READY_PREFIX",
    "ActionInput",
    "ApiError",
    "ApiIndex",
    "AxisInput",
    "BoundAction",
    "CameraRequest",
    "CameraResponse",
    "Capability",
    "ComponentView",
    "ContactRecord",
    "CvarView",
    "DriftView",
    "EditResponse",
    "EndpointView",
    "Endpoints",
    "EnginePart",
    "EntitySnapshot",
    "EntityState",
    "ErrorBody",
    "EventMessage",
    "EventRecord",
    "FrameDelta",
    "FrameIndex",
    "FrameMessage",
    "HashView",
    "Hello",
    "HitView",
    "InputEvent",
    "InputReceiver",
    "InputRequest",
    "InputResponse",
    "InputStateView",
    "KeyInput",
    "Lagged",
    "MouseInput",
    "OpaquePart",
    "PerfMessage",
    "PerfSample",
    "ProfileCapture",
    "ProfileTrace",
    "ProfileView",
    "RaycastBatch",
    "RaycastRequest",
    "ResourcesRequest",
    "ResourcesView",
    "RestoreResponse",
    "RewindRequest",
    "RewindResponse",
    "SceneRequest",
    "SceneResponse",
    "ScriptState",
    "ScriptView",
    "SessionDevices",
    "SessionHandshake",
    "SessionKind",
    "SetRequest",
    "SpawnPart",
    "SpawnRequest",
    "StampText",
    "StateStamp",
    "StateStampView",
    "SteerInput",
    "StepRequest",
    "StepResponse",
    "StopResponse",
    "StreamMessage",
    "TeleportRequest",
    "TeleportResponse",
    "TimeRequest",
    "TimeResponse",
    "TransformDelta",
    "Unwired",
    "VehicleView",
    "VelocityView",
    "WorldStateBody",
    "WorldStateView",
    "no_such_entity",
]
