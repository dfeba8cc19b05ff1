"""What the routes ask of a game. They know no more of one than this."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from talos import wire

if TYPE_CHECKING:
    from talos.api.feed import Feed
    from talos.feel.asking import Asked
    from talos.wire.ui_driving import UiRequest

T = TypeVar("T")


class EntitySelector(Struct, frozen=True):
    """Which entities, which of their fields, and which page. Every clause must hold."""

    ids: tuple[str, ...] = ()
    name: str | None = None
    tags: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    near: tuple[float, ...] | None = None
    inside: tuple[float, ...] | None = None
    fields: frozenset[str] = frozenset(wire.ENTITY_FIELDS)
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


class TreeQuery(NamedTuple):
    """A page of the outline in which `open` and the ancestors of `reveal` are unfolded, or of what a search finds."""

    open: tuple[str, ...]
    reveal: str | None
    search: str
    tags: tuple[str, ...]
    components: tuple[str, ...]
    cursor: int
    limit: int


class MeshQuery(NamedTuple):
    """The polygons whose boxes touch `bounds`, or all of them. More than `most` are refused."""

    bounds: tuple[float, ...] | None
    most: int


class FeelQuery(NamedTuple):
    """`selector` chooses and pages the animators. With `at`, the game must still be in that state."""

    asked: Asked
    selector: EntitySelector
    at: wire.StateStamp | None


class FeelPage(NamedTuple):
    """An answer with one page of animators, and how many of them matched."""

    view: wire.FeelView
    total: int
    next_cursor: int | None


class UiQuery(NamedTuple):
    """Which nodes; an empty set allows all. With `at`, the game must still be in that state."""

    ids: frozenset[str]
    screens: frozenset[str]
    roles: frozenset[str]
    visible: bool | None
    at: wire.StateStamp | None


class Stamped(NamedTuple, Generic[T]):
    """An answer, with the state that it describes."""

    value: T
    stamp: wire.StateStamp


class State(Protocol):
    """One committed state. It never changes, so any thread may read it."""

    @property
    def stamp(self) -> wire.StateStamp: ...

    def __contains__(self, id: str) -> bool: ...

    def entities(self, selector: EntitySelector) -> EntityPage: ...

    def entity(self, id: str) -> wire.EntitySnapshot | None: ...

    def contacts(self) -> Iterable[list[wire.ContactRecord]] | None:
        """Return the contacts in batches, or None if this state was published without them."""

    def perf(self) -> wire.PerfSample: ...


class QuerySource(Protocol):
    """A game as the server sees it. Each method is called on a server thread, and refuses by raising `ApiError`.

    A write is applied whole or not at all, and returns only once its state is in the feed. A subclass needs
    only `feed`: the route of each method that it leaves out answers 501.
    """

    feed: Feed

    def want_details(self) -> None:
        """From now on, publish the parts of an entity that cost something to collect, such as `script`."""
        return

    def with_contacts(self) -> State:
        """Return the latest state, having had its contacts published if they were not."""
        return self.feed.state

    def raycast(self, rays: Sequence[wire.RaycastRequest]) -> Stamped[list[wire.HitView | None]]:
        """Cast every ray on one frame."""
        raise _lack(self, "raycast")

    def path(self, request: wire.PathRequest) -> Stamped[wire.PathResult]:
        raise _lack(self, "path")

    def navmesh(self, query: MeshQuery) -> Stamped[wire.NavMeshView]:
        raise _lack(self, "navmesh")

    def feel(self, query: FeelQuery) -> Stamped[FeelPage]:
        raise _lack(self, "feel")

    def ui_tree(self, query: UiQuery) -> Stamped[wire.UiTreeView]:
        raise _lack(self, "ui_tree")

    def ui_screens(self, at: wire.StateStamp | None) -> Stamped[wire.UiScreensView]:
        raise _lack(self, "ui_screens")

    def ui_schema(self) -> Stamped[dict[str, Any]]:
        raise _lack(self, "ui_schema")

    def drive_ui(self, request: UiRequest | None) -> Stamped[wire.UiResponse]:
        """Do as a player would, or say in the answer why not. None pops the top screen."""
        raise _lack(self, "drive_ui")

    def stop(self) -> None:
        """Have the run end, and return without waiting for that."""
        raise _lack(self, "stop")

    def trace(self, query: TraceQuery) -> Stamped[TracePage]:
        """Answer from what has been recorded, without waiting for the game."""
        raise _lack(self, "trace")

    def component(self, id: str, name: str) -> Stamped[wire.ComponentView]:
        """Read every field of a component or a behaviour."""
        raise _lack(self, "component")

    def capture(self, request: wire.CaptureRequest, at: wire.StateStamp | None) -> Stamped[wire.CaptureResponse]:
        """Draw now. With `at`, refuse unless the game is still in that state."""
        raise _lack(self, "capture")

    def last_picture(self) -> Stamped[bytes] | None:
        """Return the PNG of a recent frame without waiting for the game, or None if none has been drawn."""
        raise _lack(self, "last_picture")

    def snapshot(self) -> Stamped[wire.WorldStateBody]:
        raise _lack(self, "snapshot")

    def restore(self, state: wire.WorldStateBody) -> Stamped[wire.RestoreResponse]:
        raise _lack(self, "restore")

    def state_hash(self) -> Stamped[wire.HashView]:
        raise _lack(self, "state_hash")

    def set_time(self, request: wire.TimeRequest) -> Stamped[wire.TimeResponse]:
        raise _lack(self, "set_time")

    def send_input(self, request: wire.InputRequest) -> Stamped[wire.InputResponse]:
        raise _lack(self, "send_input")

    def input_state(self) -> Stamped[wire.InputStateView]:
        raise _lack(self, "input_state")

    def load_scene(self, request: wire.SceneRequest) -> Stamped[wire.SceneResponse]:
        raise _lack(self, "load_scene")

    def reload(self, request: wire.ReloadRequest) -> Stamped[wire.ReloadResponse]:
        raise _lack(self, "reload")

    def set_camera(self, request: wire.CameraRequest) -> Stamped[wire.CameraResponse]:
        raise _lack(self, "set_camera")

    def environment(self) -> Stamped[wire.EnvironmentView]:
        raise _lack(self, "environment")

    def set_environment(self, request: wire.EnvironmentRequest) -> Stamped[wire.EnvironmentResponse]:
        raise _lack(self, "set_environment")

    def set_component(self, id: str, request: wire.SetRequest) -> Stamped[wire.EditResponse]:
        raise _lack(self, "set_component")

    def spawn(self, request: wire.SpawnRequest) -> Stamped[wire.EditResponse]:
        raise _lack(self, "spawn")

    def despawn(self, id: str) -> Stamped[wire.EditResponse]:
        raise _lack(self, "despawn")

    def resources(self) -> Stamped[wire.ResourcesView]:
        raise _lack(self, "resources")

    def set_resources(self, request: wire.ResourcesRequest) -> Stamped[wire.ResourcesView]:
        raise _lack(self, "set_resources")

    def teleport(self, id: str, request: wire.TeleportRequest) -> Stamped[wire.TeleportResponse]:
        raise _lack(self, "teleport")

    def tree(self, query: TreeQuery) -> Stamped[wire.TreeView]:
        """Answer from what has been published, without waiting for the game."""
        raise _lack(self, "tree")

    def rewindable(self) -> Stamped[wire.RewindView]:
        raise _lack(self, "rewindable")

    def rewind(self, request: wire.RewindRequest) -> Stamped[wire.RewindResponse]:
        raise _lack(self, "rewind")

    def step(self, request: wire.StepRequest) -> Stamped[wire.StepResponse]:
        raise _lack(self, "step")


def lacks(source: QuerySource, error: AttributeError) -> bool:
    """Return whether `error` came of calling a method that `source` has not written, and not of a fault in one."""
    name = error.name or ""
    return error.obj is source and getattr(type(source), name, None) in (None, getattr(QuerySource, name, None))


def _lack(source: QuerySource, name: str) -> AttributeError:
    return AttributeError(f"{type(source).__name__} has no {name}", name=name, obj=source)
