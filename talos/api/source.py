"""What the routes ask of a game. They know no more of one than this."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from talos import wire
from talos.wire import (
    ENTITY_FIELDS,
    ComponentView,
    ContactRecord,
    EntitySnapshot,
    HashView,
    HitView,
    InputRequest,
    InputResponse,
    PerfSample,
    RaycastRequest,
    RestoreResponse,
    RewindRequest,
    RewindResponse,
    StateStamp,
    StepRequest,
    StepResponse,
    TeleportRequest,
    TeleportResponse,
    TimeRequest,
    TimeResponse,
    WorldStateBody,
)

if TYPE_CHECKING:
    from talos.api.feed import Feed

T = TypeVar("T")


class EntitySelector(Struct, frozen=True):
    """Which entities, which of their fields, and which page. Every clause must hold."""

    ids: tuple[str, ...] = ()
    name: str | None = None
    tags: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    near: tuple[float, ...] | None = None
    inside: tuple[float, ...] | None = None
    fields: frozenset[str] = frozenset(ENTITY_FIELDS)
    cursor: int = 0
    limit: int | None = None


class EntityPage(NamedTuple):
    """One page as a JSON array of `EntitySnapshot`, and how many entities matched."""

    json: bytes
    total: int
    next_cursor: int | None


class TraceQuery(NamedTuple):
    """The last `frames` frames that come before `before`."""

    frames: int
    before: int | None


class TracePage(NamedTuple):
    """A JSON array of `FrameDelta`, and how many of the frames asked for did not fit."""

    json: bytes
    truncated: int


class Stamped(NamedTuple, Generic[T]):
    """An answer, with the state that it describes."""

    value: T
    stamp: StateStamp


class State(Protocol):
    """One committed state. It never changes, so any thread may read it."""

    @property
    def stamp(self) -> StateStamp: ...

    def __contains__(self, id: str) -> bool: ...

    def entities(self, selector: EntitySelector) -> EntityPage: ...

    def entity(self, id: str) -> EntitySnapshot | None: ...

    def contacts(self) -> Iterable[list[ContactRecord]] | None:
        """Return the contacts in batches, or None if this state was published without them."""

    def perf(self) -> PerfSample: ...


class QuerySource(Protocol):
    """A game as the server sees it. Each method is called on a server thread, and refuses by raising `ApiError`.

    A write is applied whole or not at all, and returns only once its state is in the feed.
    """

    @property
    def feed(self) -> Feed:
        """The states and events that the game has published."""

    def want_details(self) -> None:
        """From now on, publish the parts of an entity that cost something to collect, such as `script`."""

    def with_contacts(self) -> State:
        """Return the latest state, having had its contacts published if they were not."""

    def raycast(self, rays: Sequence[RaycastRequest]) -> Stamped[list[HitView | None]]:
        """Cast every ray on one frame."""

    def stop(self) -> None:
        """Have the run end, and return without waiting for that."""

    def trace(self, query: TraceQuery) -> Stamped[TracePage]:
        """Answer from what has been recorded, without waiting for the game."""

    def component(self, id: str, name: str) -> Stamped[ComponentView | None]:
        """Read every field of a component or a behaviour, or None if the entity lacks it."""

    def snapshot(self) -> Stamped[WorldStateBody]: ...

    def restore(self, state: WorldStateBody) -> Stamped[RestoreResponse]: ...

    def state_hash(self) -> Stamped[HashView]: ...

    def set_time(self, request: TimeRequest) -> Stamped[TimeResponse]: ...

    def send_input(self, request: InputRequest) -> Stamped[InputResponse]: ...

    def input_state(self) -> Stamped[wire.InputStateView]: ...

    def load_scene(self, request: wire.SceneRequest) -> Stamped[wire.SceneResponse]: ...

    def set_camera(self, request: wire.CameraRequest) -> Stamped[wire.CameraResponse]: ...

    def set_component(self, id: str, request: wire.SetRequest) -> Stamped[wire.EditResponse]: ...

    def spawn(self, request: wire.SpawnRequest) -> Stamped[wire.EditResponse]: ...

    def despawn(self, id: str) -> Stamped[wire.EditResponse]: ...

    def resources(self) -> Stamped[wire.ResourcesView]: ...

    def set_resources(self, request: wire.ResourcesRequest) -> Stamped[wire.ResourcesView]: ...

    def teleport(self, id: str, request: TeleportRequest) -> Stamped[TeleportResponse]: ...

    def rewind(self, request: RewindRequest) -> Stamped[RewindResponse]: ...

    def step(self, request: StepRequest) -> Stamped[StepResponse]: ...
