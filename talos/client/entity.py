"""An entity of a served game, under the names that `talos.Entity` has."""

from typing import TYPE_CHECKING, Any, TypeVar, overload
from urllib.parse import quote

from talos.client.errors import RefusedError
from talos.client.values import Numbers, per_axis, singles, typed, vector
from talos.core.transform import Transform, Velocity
from talos.ecs import is_component, schema_of
from talos.errors import DeadEntityError, MissingComponentError, TalosError, suggest
from talos.math import Quat, Vec3
from talos.wire import ComponentView, EntitySnapshot, SetRequest, TeleportRequest, TeleportResponse

if TYPE_CHECKING:
    from talos.client.game import RemoteGame

C = TypeVar("C")


class RemoteEntity:
    """An id in a served game: each attribute is one request. After a despawn only `id` and `alive` still answer."""

    __slots__ = ("_game", "_id")

    def __init__(self, game: "RemoteGame", id: str) -> None:
        self._game, self._id = game, id

    def __repr__(self) -> str:
        return f"<Entity {self._id}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RemoteEntity) and other._game is self._game and other._id == self._id

    def __hash__(self) -> int:
        return hash(self._id)

    @property
    def id(self) -> str:
        """The name that is this entity's alone: `door`, `crate#3` or `entity#17`."""
        return self._id

    @property
    def alive(self) -> bool:
        """Whether it is still in the world."""
        try:
            self.read()
        except DeadEntityError:
            return False
        return True

    @property
    def name(self) -> str:
        """What people call it; its id, unless it was given a name."""
        return self.read().name or self._id

    @property
    def tags(self) -> tuple[str, ...]:
        """Its tags."""
        return self.read().tags or ()

    @property
    def position(self) -> Vec3:
        """Metres from its parent's origin, or the world's."""
        return Vec3(*self._local("position"))

    @position.setter
    def position(self, value: Numbers) -> None:
        self.set("transform", position=value)

    @property
    def rotation(self) -> Quat:
        """Its rotation, local to its parent."""
        return Quat(*self._local("rotation"))

    @rotation.setter
    def rotation(self, value: Numbers) -> None:
        self.set("transform", rotation=value)

    @property
    def scale(self) -> Vec3:
        """Its scale, local to its parent. Assign one number or three."""
        return Vec3(*self._local("scale"))

    @scale.setter
    def scale(self, value: Numbers | float) -> None:
        self.set("transform", scale=per_axis(value))

    @property
    def world_position(self) -> Vec3:
        """Where it is in the world, through all its parents."""
        return vector(self.read().position or (0, 0, 0))

    @property
    def velocity(self) -> Vec3:
        """Its linear velocity; zero if it has no `Velocity`."""
        if shown := self.read().velocity:  # only a body's is published
            return vector(shown.linear)
        found = self._find(Velocity)
        return vector(found.props["linear"]) if found else Vec3(0, 0, 0)

    @velocity.setter
    def velocity(self, value: Numbers) -> None:
        self.set("velocity", linear=value)

    @property
    def parent(self) -> "RemoteEntity | None":
        """What its transform is local to."""
        parent = self.read().parent
        return RemoteEntity(self._game, parent) if parent else None

    @property
    def children(self) -> "list[RemoteEntity]":
        """The entities whose parent it is, in entity order."""
        self.read()
        rows = self._game.entities(fields="parent")
        return [RemoteEntity(self._game, row.id) for row in rows if row.parent == self._id]

    @overload
    def __getitem__(self, kind: type[C]) -> C: ...

    @overload
    def __getitem__(self, kind: str) -> Any: ...

    def __getitem__(self, kind: type | str) -> Any:
        """Return a live view of a component or of a behaviour's fields, by class or by name."""
        self._require(kind)
        return _View(self, kind)

    def __contains__(self, kind: type | str) -> bool:
        return self._find(kind) is not None

    def read(self) -> EntitySnapshot:
        """Return all that is published of it, as of one frame. Its transform there is in the world's space."""
        return self._call("GET", "", EntitySnapshot)

    def set(self, component: str, /, **fields: object) -> None:
        """Write fields of a component, or of "material" or "script", all or none."""
        self._write(SetRequest(component, fields))

    def teleport(self, position: Numbers, yaw: float | None = None) -> Vec3:
        """Put it somewhere outright, with its body, and return where it landed. `yaw` is radians about +Y."""
        request = TeleportRequest(position, yaw)  # type: ignore[arg-type]  # the game checks it
        return vector(self._call("POST", "/teleport", TeleportResponse, request).position)

    def despawn(self) -> None:
        """Take it and its descendants out of the world, once their behaviours have disposed. Twice is harmless."""
        try:
            self._call("POST", "/despawn", object, {})
        except DeadEntityError:
            return

    def _local(self, field: str) -> list[float]:
        shown = self.read()  # which waits for no tick, and is the local transform of all but a child
        return singles(self._require(Transform).props[field] if shown.parent else getattr(shown, field))

    def _write(self, request: SetRequest) -> None:
        self._call("POST", "/set", object, request)

    def _find(self, kind: type | str) -> ComponentView | None:
        try:
            return self._call("GET", "/get", ComponentView, component=_name(kind))
        except RefusedError as error:
            if error.code == "not_found":  # the component, since a missing entity is a `DeadEntityError`
                return None
            raise

    def _require(self, kind: type | str) -> ComponentView:
        found = self._find(kind)
        if found is None:
            name = kind if isinstance(kind, str) else kind.__name__
            raise MissingComponentError(f'entity "{self._id}" has no {name}; test with `in` first')
        return found

    @overload
    def _call(self, method: str, verb: str, into: type[C], body: object = None, **query: object) -> C: ...

    @overload
    def _call(self, method: str, verb: str, into: object, body: object = None, **query: object) -> Any: ...

    def _call(self, method: str, verb: str, into: Any, body: object = None, **query: object) -> Any:
        path = f"/entity/{quote(self._id, safe='', errors='replace')}{verb}"
        try:
            return self._game.api.request(method, path, body, query).json(into)
        except RefusedError as error:
            if error.code == "not_found" and not (verb and self.alive):
                raise DeadEntityError(f'entity "{self._id}" was despawned; test entity.alive before using it') from None
            raise


class _View:
    """The fields of a component or a behaviour, each read and written in the game when it is used."""

    __slots__ = ("_entity", "_kind")
    _entity: RemoteEntity
    _kind: type | str

    def __init__(self, entity: RemoteEntity, kind: type | str) -> None:
        object.__setattr__(self, "_entity", entity)
        object.__setattr__(self, "_kind", kind)

    def __repr__(self) -> str:
        return f"<{_name(self._kind)} of {self._entity.id}: {self._entity._require(self._kind).props}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        kind, props = self._kind, self._entity._require(self._kind).props
        if is_component(kind) and name in schema_of(kind).by_name:
            field = schema_of(kind).by_name[name]
            if field.json_name in props:
                return typed(field, props[field.json_name])
        first, *rest = name.rstrip("_").split("_")
        for key in (name, first + "".join(map(str.capitalize, rest))):
            if key in props:
                return props[key]
        raise _NoFieldError(f'{_name(kind)} has no field "{name}"{suggest(name, props)}')

    def __setattr__(self, name: str, value: object) -> None:
        kind = self._entity._require(self._kind).type
        self._entity._write(SetRequest(kind, {name: value}, _name(self._kind) if kind == "script" else None))


class _NoFieldError(TalosError, AttributeError):
    """It is an `AttributeError` too, so that `hasattr` works."""


def _name(kind: type | str) -> str:
    if isinstance(kind, type):
        return schema_of(kind).name if is_component(kind) else kind.__name__
    if not isinstance(kind, str):
        raise TalosError(f"an entity is indexed by a component or a behaviour, as a class or a name, not {kind!r}")
    return kind
