"""`Entity`: one thing in a game, as game code holds it."""

from math import isfinite
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from talos.core.arguments import Numbers, as_rotation, as_scale, as_vector
from talos.core.hierarchy import children_of, generations, parent_of, set_parent, world_pose
from talos.core.identity import make_tags
from talos.core.transform import Transform, Velocity
from talos.ecs import is_component, schema_of
from talos.errors import DeadEntityError, MissingComponentError, TalosError
from talos.game.behavior import Behavior
from talos.game.overrides import override
from talos.math import Quat, Vec3
from talos.physics.components import RigidBody

if TYPE_CHECKING:
    from collections.abc import Iterable

    from talos.game.game import Game
    from talos.physics.handles import BodyHandle

C = TypeVar("C")


class Entity:
    """A reference, not a copy: it reads and writes the world. After a despawn only `id` and `alive` still answer."""

    __slots__ = ("_game", "_handle", "_id")
    __iter__ = None  # or `__getitem__` would be tried with 0, when an entity is given in place of its position

    def __init__(self, game: "Game", handle: int, id: str) -> None:
        self._game, self._handle, self._id = game, handle, id

    def __repr__(self) -> str:
        return f"<Entity {self._id}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entity) and other._game is self._game and other._handle == self._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __deepcopy__(self, memo: object) -> "Entity":
        return self

    @property
    def id(self) -> str:
        """The name that is this entity's alone: `door`, `crate#3` or `entity#17`."""
        return self._id

    @property
    def handle(self) -> int:
        """The integer by which `game.world` knows it."""
        return self._handle

    @property
    def alive(self) -> bool:
        """Whether it is still in the world."""
        return self._handle in self._game.world

    @property
    def name(self) -> str:
        """What people call it; its id, unless it was given a name."""
        return self._game._ids.name_of(self._living())

    @property
    def tags(self) -> tuple[str, ...]:
        """Its tags. Assign to replace them."""
        return self._game._ids.tags_of(self._living())

    @tags.setter
    def tags(self, tags: "Iterable[str]") -> None:
        self._game.world.add(self._living(), make_tags(tags))

    @property
    def position(self) -> Vec3:
        """Metres from its parent's origin, or the world's."""
        return self._transform().position

    @position.setter
    def position(self, value: Numbers) -> None:
        self._transform().position = as_vector(value, "position")

    @property
    def rotation(self) -> Quat:
        """Its rotation, local to its parent."""
        return self._transform().rotation

    @rotation.setter
    def rotation(self, value: Numbers) -> None:
        self._transform().rotation = as_rotation(value)

    @property
    def scale(self) -> Vec3:
        """Its scale, local to its parent. Assign one number or three."""
        return self._transform().scale

    @scale.setter
    def scale(self, value: Numbers | float) -> None:
        self._transform().scale = as_scale(value)

    @property
    def world_position(self) -> Vec3:
        """Where it is in the world, through all its parents."""
        return world_pose(self._game.world, self._living())[0]

    @property
    def velocity(self) -> Vec3:
        """Its linear velocity; zero if it has no `Velocity`, which assigning adds."""
        return self[Velocity].linear if Velocity in self else Vec3(0, 0, 0)

    @velocity.setter
    def velocity(self, value: Numbers) -> None:
        linear = as_vector(value, "velocity")
        if Velocity in self:
            self[Velocity].linear = linear
        else:
            self.add(Velocity(linear))

    @property
    def body(self) -> "BodyHandle":
        """Its rigid body, as `ctx.body` gives it: `apply_force`, `apply_impulse` and more."""
        self[RigidBody]
        self._game._subsystems.require([RigidBody])
        return cast("BodyHandle", self._game._contexts["body"](self))

    @property
    def parent(self) -> "Entity | None":
        """What its transform is local to. Assigning keeps the local transform, so the entity may jump."""
        parent = parent_of(self._game.world, self._living())
        return self._game.entity(parent) if parent else None

    @parent.setter
    def parent(self, parent: "Entity | str | None") -> None:
        set_parent(self._game.world, self._living(), 0 if parent is None else self._game.entity(parent).handle)

    @property
    def children(self) -> "list[Entity]":
        """The entities whose parent it is, in entity order."""
        return [self._game.entity(child) for child in children_of(self._game.world, self._living())]

    @overload
    def __getitem__(self, kind: type[C]) -> C: ...

    @overload
    def __getitem__(self, kind: str) -> Any: ...

    def __getitem__(self, kind: type | str) -> Any:
        """Return a live view of a component, by class or by its name in scenes; or a behaviour, by class or name."""
        found = self._find(kind)
        if found is None:
            name = kind if isinstance(kind, str) else kind.__name__
            remedy = "add one, or test with `in` first"
            for cls in self._game.world.components(self._handle):
                if cls.__name__ == kind:
                    remedy = f'a component goes by its name in scenes, so ask for "{schema_of(cls).name}"'
            raise MissingComponentError(f'entity "{self._id}" has no {name}; {remedy}')
        return found

    def __contains__(self, kind: type | str) -> bool:
        return self._find(kind) is not None

    def add(self, *parts: object) -> None:
        """Add components, which replace any of the same class, and behaviours."""
        components, behaviors = self._game._spawner.sort(parts)
        for part in components:
            self._game.world.add(self._living(), part)
        for behavior in behaviors:
            self._living()
            self._game._scripts.attach(self, behavior)

    def remove(self, kind: type | str) -> None:
        """Remove a component, or the behaviours of a class. It is harmless if there is none."""
        found = self._find(kind)
        if isinstance(found, Behavior):
            self._game._scripts.detach(self._handle, kind if isinstance(kind, type) else type(found))
        elif found is not None:
            self._game.world.remove(self._handle, self._game._catalog.find(kind) if isinstance(kind, str) else kind)

    def set(self, component: str, /, **fields: object) -> None:
        """Write fields of a component, or of "material", and keep them on record as this entity's overrides."""
        handle = self._living()
        try:
            override(self._game, handle, component, fields)
        except TalosError as error:
            raise TalosError(f'entity "{self._id}", set("{component}"): {error}') from None

    def teleport(self, position: Numbers, yaw: float | None = None) -> Vec3:
        """Put it somewhere outright, with its body, and return where it landed. `yaw` is radians about +Y."""
        if yaw is not None and not (isinstance(yaw, int | float) and isfinite(yaw)):
            raise TalosError(f"yaw takes a finite number of radians, not {yaw!r}")
        return self._game._teleport(self, as_vector(position, "position"), yaw)

    def despawn(self) -> None:
        """Take it and its descendants out of the world, once their behaviours have disposed. Twice is harmless."""
        if self.alive:
            doomed = [handle for level in generations(self._game.world, self._handle) for handle in level]
            try:
                for handle in doomed:
                    self._game._scripts.detach(handle)
            finally:
                for handle in doomed:
                    self._game.world.despawn(handle)

    def _living(self) -> int:
        if self._handle not in self._game.world:
            raise DeadEntityError(f'entity "{self._id}" was despawned; test entity.alive before using it')
        return self._handle

    def _transform(self) -> Transform:
        return self._game.world.get(self._living(), Transform)

    def _find(self, kind: type | str) -> Any:
        game, handle = self._game, self._living()
        if isinstance(kind, type) and is_component(kind):
            return game.world.get(handle, kind) if game.world.has(handle, kind) else None
        if not isinstance(kind, str) and not (isinstance(kind, type) and issubclass(kind, Behavior)):
            raise TalosError(f"an entity is indexed by a component or a behaviour, as a class or a name, not {kind!r}")
        for behavior in game._scripts.on(handle):
            if type(behavior).__name__ == kind if isinstance(kind, str) else isinstance(behavior, kind):
                return behavior
        return self._find(game._catalog.find(kind)) if isinstance(kind, str) and not kind[:1].isupper() else None
