"""`RemoteGame`: a game in another process, under the names that `talos.Game` has."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import index
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from weakref import WeakSet

from msgspec.structs import astuple, replace

from talos.client.connection import Connection
from talos.client.control import Control, Lease
from talos.client.entity import RemoteEntity
from talos.client.environment import RemoteEnvironment
from talos.client.events import RemoteEvents, Stream
from talos.client.input import RemoteInput
from talos.client.keeper import GRACE
from talos.client.named import RemoteValues
from talos.client.photos import RemotePhotos
from talos.client.process import GameProcess
from talos.client.snapshot import RemoteSnapshot
from talos.client.ui import RemoteUi
from talos.client.values import Numbers, Words, many, per_axis, singles, vector
from talos.core.transform import Transform
from talos.ecs import is_component, schema_of
from talos.errors import DeadEntityError, TalosError, suggest
from talos.math import Vec3
from talos.nav.path import Crossing, Path
from talos.wire import (
    ContactRecord,
    EditResponse,
    EntitySnapshot,
    FeelView,
    HashView,
    HitView,
    PathResult,
    PerfSample,
    ReloadResponse,
    RewindView,
    SessionHandshake,
    SpawnPart,
    TimeRequest,
    TimeResponse,
    TreeView,
)

if TYPE_CHECKING:
    from PIL.Image import Image

    from talos.capture.photos import Overlays

Entities = Iterable[RemoteEntity | str] | RemoteEntity | str

_LONGEST_STEP = 3600  # of one request
_MOST_SUGGESTED = 2000


class Hit(NamedTuple):
    """What a ray met first, and the surface's outward normal there."""

    entity: RemoteEntity
    point: Vec3
    normal: Vec3
    distance: float


class Contact(NamedTuple):
    """A point at which two colliders touch. The normal is from `a` to `b`, and the impulse is in newton-seconds."""

    a: RemoteEntity
    b: RemoteEntity
    point: Vec3
    normal: Vec3
    depth: float
    impulse: float


class RemoteGame:
    """A served game, from `launch` or `attach`. Nothing is cached: every answer is the game's at that moment.

    `api` calls any route, `handshake` says who is serving, and `process` is None unless this launched it.
    """

    def __init__(self, api: Connection, handshake: SessionHandshake, process: GameProcess | None = None) -> None:
        self.api, self.handshake, self.process = api, handshake, process
        self.input, self.events = RemoteInput(api), RemoteEvents(api)
        self.hud, self.cvars = RemoteValues(api, "hud"), RemoteValues(api, "cvars")
        self.environment = RemoteEnvironment(api)
        self.photos = RemotePhotos(api)
        self.ui = RemoteUi(api)
        self._streams: WeakSet[Stream | Control] = WeakSet()

    def __repr__(self) -> str:
        return f"<RemoteGame at {self.api.url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __getitem__(self, id: str) -> RemoteEntity:
        return self.entity(id)

    def __contains__(self, entity: object) -> bool:
        if isinstance(entity, RemoteEntity):
            return entity == RemoteEntity(self, entity.id) and entity.alive
        return isinstance(entity, str) and bool(entity) and RemoteEntity(self, entity).alive

    @property
    def frame(self) -> int:
        """The number of the latest tick."""
        return self.api.get("/frame", int)

    @property
    def scene_path(self) -> str | None:
        """The running scene's file, relative to the project's root; None for a game that is all code."""
        return self.input.state().scene

    @property
    def paused(self) -> bool:
        """Whether the clock is stopped, so that ticks run only in `step`."""
        return self.api.get("/perf", PerfSample).paused

    def step(self, ticks: int = 1, until: Callable[[], object] | None = None) -> int:
        """Run `ticks` ticks, or stop after the first that makes `until()` true. Return how many ran."""
        if not hasattr(ticks, "__index__") or ticks < 0:
            raise TalosError(f"step takes a whole number of ticks, 0 or more, not {ticks!r}")
        if until is not None and not callable(until):
            raise TalosError(f"step's until is a function, such as lambda: game.hud['won'], not {until!r}")
        ran = 0
        while ran < ticks:
            asked = 1 if until else min(index(ticks) - ran, _LONGEST_STEP)
            stepped = self._clock(TimeRequest(step=asked)).stepped
            ran += stepped
            if stepped < asked or (until and until()):  # a run with --frames stops short
                break
        return ran

    def pause(self) -> None:
        """Stop the clock. The game's own pause, `ctx.session.pause()`, is another thing."""
        self._clock(TimeRequest(paused=True))

    def resume(self, scale: float | None = None) -> None:
        """Let the clock run; with `scale`, at that many times real time, from 0.1 to 10."""
        self._clock(TimeRequest(scale, paused=False))

    def entity(self, which: RemoteEntity | str) -> RemoteEntity:
        """Return a living entity, given its id."""
        if not isinstance(which, RemoteEntity | str):
            raise TalosError(f"a served game's entity is given by its id, not {which!r}")
        if which in self:
            return RemoteEntity(self, which) if isinstance(which, str) else which
        if isinstance(which, RemoteEntity):
            raise DeadEntityError(f'entity "{which.id}" was despawned, or belongs to another game')
        named = [row.id for row in self.entities(fields="id", limit=_MOST_SUGGESTED) if "#" not in row.id]
        raise TalosError(f'there is no entity "{which}"{suggest(which, named)}')

    def find(self, tag: str) -> list[RemoteEntity]:
        """Return the entities that have `tag`, in entity order."""
        return [RemoteEntity(self, row.id) for row in self.entities(tag=tag, fields="id")] if tag else []

    def entities(self, **query: object) -> list[EntitySnapshot]:
        """Return many entities as of one frame, narrowed by the parameters of `GET /entities`."""
        return self.api.get("/entities", list[EntitySnapshot], **query)

    def tree(self, **query: object) -> TreeView:
        """Return a page of the hierarchy's outline, opened or searched by the parameters of `GET /tree`."""
        return self.api.get("/tree", TreeView, **query)

    def spawn(
        self,
        *parts: object,
        id: str | None = None,
        name: str | None = None,
        tags: Iterable[str] = (),
        parent: RemoteEntity | str | None = None,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        scale: Numbers | float | None = None,
    ) -> RemoteEntity:
        """Spawn an entity from components, or from `{"type", "props"}` as a scene has them, which a script needs."""
        given = next((schema_of(Transform).to_props(part) for part in parts if isinstance(part, Transform)), {})
        components = [_authored(part) for part in parts if not isinstance(part, Transform)]
        return self._spawn({**given, "components": components}, id, name, tags, parent, position, rotation, scale)

    def instantiate(
        self,
        prefab: str,
        *,
        id: str | None = None,
        name: str | None = None,
        tags: Iterable[str] = (),
        parent: RemoteEntity | str | None = None,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        scale: Numbers | float | None = None,
    ) -> RemoteEntity:
        """Spawn a copy of one of the scene's prefabs. Without an `id`, the copies of `crate` are `crate#1` and on."""
        return self._spawn({"prefab": prefab}, id, name, tags, parent, position, rotation, scale)

    def load_scene(self, path: str | os.PathLike[str]) -> None:
        """Start a scene at frame 0, given its path from the project's root. One with a mistake changes nothing."""
        self.api.post("/scene", {"scene": PurePath(path).as_posix() if isinstance(path, os.PathLike) else path})

    def reload(self, *paths: str | os.PathLike[str]) -> ReloadResponse:
        """Take up the project's files that have changed, and `paths` even if they have not. State is kept.

        A broken edit raises nothing: the old version runs on, and the answer's `errors` give the file and line.
        """
        named = [PurePath(path).as_posix() if isinstance(path, os.PathLike) else path for path in paths]
        return self.api.post("/reload", {"paths": named}, ReloadResponse)

    def raycast(
        self,
        origin: Numbers,
        direction: Numbers,
        max_distance: float = 1000.0,
        exclude: Entities = (),
        triggers: bool = False,
        *,
        exclude_tags: Words = (),
    ) -> Hit | None:
        """Return the first collider along a ray, or None."""
        ray = {"from": origin, "dir": direction, "max": max_distance, "triggers": bool(triggers)}
        passed = many(exclude)
        hit = self.api.post("/raycast", {**ray, "exclude": passed, "exclude_tags": many(exclude_tags)}, HitView | None)
        if hit is None:
            return None
        return Hit(RemoteEntity(self, hit.entity), vector(hit.point), vector(hit.normal), *singles([hit.distance]))

    def path(self, start: Numbers, goal: Numbers) -> Path:
        """Return the route between two points over the navigation mesh."""
        found = self.api.post("/path", {"from": start, "to": goal}, PathResult, detail=1)
        links = [Crossing(*astuple(link)) for link in found.links]
        return Path(found.status, [vector(point) for point in found.waypoints], found.length, links)

    def feel(
        self,
        section: Words = (),
        *,
        entities: RemoteEntity | str | Iterable[RemoteEntity | str] | None = None,
        fields: Words = (),
    ) -> FeelView:
        """Measure the player, the camera, the animators and the sound. `entities` and `fields` narrow the animators."""
        ids = None if entities is None else tuple(self.entity(each).id for each in many(entities))
        limit = 0 if ids == () else None  # no ids would be no filter
        found = self.api.get("/feel", FeelView, section=many(section), id=ids, fields=many(fields), limit=limit)
        return replace(found, animator_misses=[]) if ids == () and found.animator_misses else found

    def contacts(self, entity: RemoteEntity | str | None = None) -> list[Contact]:
        """Return where colliders touched in the latest step. Given an entity, only its own, each with it as `a`."""
        own = None if entity is None else self.entity(entity).id
        found = []
        for each in self.api.get("/contacts", list[ContactRecord]):
            if own in (None, each.a, each.b):
                a, b, sign = (each.b, each.a, -1) if own == each.b else (each.a, each.b, 1)
                sides, (depth, impulse) = (
                    (RemoteEntity(self, a), RemoteEntity(self, b)),
                    singles([each.depth, each.impulse]),
                )
                found.append(Contact(*sides, vector(each.point), vector(each.normal) * sign, depth, impulse))
        return found

    def capture(self, width: int | None = None, height: int | None = None, *, overlays: "Overlays" = ()) -> "Image":
        """Return a picture of the game as it is, HUD included. `photos` has the other kinds, and the buffers."""
        return self.photos.frame(width=width, height=height, overlays=overlays).image

    def snapshot(self) -> RemoteSnapshot:
        """Return this moment as a value."""
        reply = self.api.request("GET", "/snapshot")
        return RemoteSnapshot(int(reply.headers["x-argus-frame"]), reply.body)

    def restore(self, snapshot: RemoteSnapshot) -> None:
        """Go back, or on, to a snapshot's moment, and to its scene. One that is refused changes nothing."""
        if not isinstance(snapshot, RemoteSnapshot):
            raise TalosError(
                f"a served game restores a RemoteSnapshot, not {snapshot!r}; read a file with RemoteSnapshot.load(path)"
            )
        self.api.post("/snapshot", snapshot.json)

    def state_hash(self) -> str:
        """Return a digest of all that affects later ticks: the one that the same game has in-process."""
        return self.api.get("/hash", HashView).hash

    def rewind(self, frame: int) -> None:
        """Go back to a frame of the last 30 seconds, as its tick left it. A refused rewind changes nothing."""
        self.api.post("/rewind", {"frame": frame})

    def redo(self, frame: int) -> None:
        """Go on to a frame that rewinds have just left behind, as it was."""
        self.api.post("/rewind", {"frame": frame, "redo": True})

    def rewindable(self) -> RewindView:
        """Return the `earliest` frame that `rewind` reaches, the present `frame`, and the `latest` that `redo` does."""
        return self.api.get("/rewind", RewindView)

    def stream(self) -> Stream:
        """Open a socket that brings every event from now on. It closes with the game, if not before."""
        self.api._require_open("WS /stream")
        stream = Stream(self.api)
        self._streams.add(stream)
        return stream

    def control(self) -> Control:
        """Open the control channel, for the window, screenshots and recordings. It closes with the game."""
        self._streams.add(channel := Control(self.api))
        return channel

    def lease(self, agent: str, task: str) -> Lease:
        """Keep the input and the clock from every other client, who is told `agent` and `task`, until it is closed."""
        self._streams.add(lease := Lease(self.api, agent, task))
        return lease

    def stop(self) -> None:
        """End the game's process, whoever started it, and close."""
        if self.process is None:
            self.api.post("/stop")
        self.close()

    def close(self) -> None:
        """End a game that this launched, or let go of one that it attached to. Closing twice is harmless."""
        try:
            for stream in list(self._streams):
                stream.close()
            if self.process is not None and self.process.status is None:
                # Asked first, because on Windows a process that is terminated gets no chance to write its saves.
                with suppress(TalosError):
                    self.api.timeout = 2
                    self.api.post("/stop")
                    self.process.wait(GRACE)
        finally:
            self.api.close()
            if self.process is not None:
                self.process.close()

    def _clock(self, request: TimeRequest) -> TimeResponse:
        return self.api.post("/time", request, TimeResponse)

    def _spawn(self, body: dict[str, Any], *placing: Any) -> RemoteEntity:
        id, name, tags, parent, position, rotation, scale = placing
        given = {"id": id, "name": name, "parent": parent, "position": position, "rotation": rotation}
        given |= {"tags": many(tags), "scale": per_axis(scale)}
        body |= {key: value for key, value in given.items() if value is not None}
        return RemoteEntity(self, self.api.post("/spawn", body, EditResponse).entity)


def _authored(part: object) -> object:
    """Return one of `spawn`'s parts as a scene file would have it."""
    if isinstance(part, dict | SpawnPart):
        return part
    if not is_component(type(part)):
        raise TalosError(
            f"a served game is sent components, such as Collider(), not {part!r}; name a behaviour by its file: "
            '{"type": "script", "props": {"module": "behaviors/coin.py"}}'
        )
    schema = schema_of(type(part))
    props = schema.to_props(part)
    for field in schema.fields:
        if field.kind == "handle" and props.pop(field.json_name, 0):
            raise TalosError(
                f"{schema.cls.__name__}.{field.name} holds a handle, which means nothing in another process; "
                f'give an id, as in {{"type": "{schema.name}", "props": {{"{field.json_name}": "door"}}}}'
            )
    return SpawnPart(schema.name, props)
