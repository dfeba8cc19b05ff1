"""Makes a new snapshot from an old one: with some entities edited, and without those that the project has lost.

The work is done on a scratch world, so the game is touched only by the one restore that follows.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from msgspec.structs import replace

from talos.core.hierarchy import children_of
from talos.core.identity import Identity, make_tags
from talos.core.transform import Transform, Velocity
from talos.ecs import World, WorldState, schema_of
from talos.ecs.layout import SLOT_BITS, WORD
from talos.ecs.schema import Role
from talos.errors import TalosError, suggest
from talos.game.behavior import Behavior
from talos.game.catalog import field_types
from talos.game.census import Census
from talos.game.entity import Entity
from talos.game.library import Level
from talos.game.overrides import rewrite_overrides
from talos.game.snapshot import Part, Snapshot
from talos.game.state import open_part, refusing
from talos.game.values import encode
from talos.math import Quat, Vec2, Vec3
from talos.physics.recipes import Reader
from talos.scene.reading import convert

if TYPE_CHECKING:
    from talos.game.game import Game

Props = dict[str, Any]


class Origin(msgspec.Struct, frozen=True):
    """What a scene's file held when a snapshot was taken."""

    entities: list[str]
    prefabs: list[str]

    @classmethod
    def of(cls, game: "Game") -> "Origin":
        """Return that of the running scene."""
        blueprints = game._level.blueprints
        return cls(list(blueprints.entities), list(blueprints.prefabs))


class Edit(msgspec.Struct):
    """New values for some of one entity's fields, in JSON's terms."""

    transform: Props = {}
    velocity: Props = {}
    name: str | None = None
    tags: tuple[str, ...] | None = None
    overrides: dict[str, Props] | None = None  # all of them
    scripts: dict[int, Props] = {}  # by a behaviour's place among the entity's


class Revision:
    """One snapshot on its way into one game."""

    def __init__(self, game: "Game", snapshot: Snapshot, census: Census, origin: Origin) -> None:
        self._game, self._snapshot, self._census = game, snapshot, census
        self._level: Level = game._level_of(snapshot.scene)
        self._known = {(schema.role, schema.name): schema.cls for schema in game.world._schemas()}
        with refusing(game, 'plugin "behaviors"'):
            self._scripts: list[Props] = open_part(snapshot._plugins[game._scripts.name], game._scripts)
            # Looking for a behaviour imports its module, which may be the one that declares a component.
            gone = {name for name in {script["cls"] for script in self._scripts} if not self._exists(name)}
        self.lost = {script["handle"] for script in self._scripts if script["cls"] in gone} | self._unlisted(origin)
        """The handles of the entities that cannot be made again."""
        named = {name for table in snapshot._world.tables for name in table.components}
        self._unknown = {name for name in named if self._resolve(name, "component") is None}
        self.lost.update(census.handles[census.has(*self._unknown)].tolist())

    def made(self, edits: Mapping[int, Edit]) -> Snapshot:
        """Return the snapshot with these edits, by handle. Raises `TalosError`, naming the entity, for a bad one."""
        if not edits and not self.lost:
            return self._snapshot
        game, world = self._game, World()
        with refusing(game, "the world"):
            world.load(_without_tables(self._snapshot._world, self._unknown), self._resolve)
        leaving = sorted(self.lost)
        while leaving:
            self.lost.update(leaving)
            world.despawn(np.array([handle for handle in leaving if handle in world], np.int64))
            leaving = children_of(world, *leaving)
        scripts: dict[int, list[Props]] = {}
        for script in self._scripts:
            if script["handle"] not in self.lost:
                scripts.setdefault(script["handle"], []).append(script)
        reader = Reader(world, self._level.scene.meta.physics, self._level.scene.assets)
        for handle, edit in edits.items():
            if handle not in self.lost:
                try:
                    self._edit(world, handle, edit)
                    reader.recipe(handle)  # what physics would refuse at the next tick
                    for place, state in edit.scripts.items():
                        self._edit_script(scripts[handle][place], state)
                except TalosError as error:
                    id = self._census.ids[self._census.handles.tolist().index(handle)]
                    raise TalosError(f'cannot restore entity "{id}": {error}') from None
        part = Part(game._scripts.version, msgspec.msgpack.encode([each for on in scripts.values() for each in on]))
        return replace(
            self._snapshot, _world=world.save(), _plugins={**self._snapshot._plugins, game._scripts.name: part}
        )

    def _exists(self, behavior: str) -> bool:
        home = behavior.rpartition(":")[0]
        if home.endswith(".py") and (self._game.project.root / home).is_file():
            self._game._modules.load(home)  # a module with a mistake in it is not gone, and is refused
        with suppress(TalosError):
            return issubclass(self._game._modules.find_class(behavior), Behavior)
        return False

    def _resolve(self, name: str, role: Role) -> type | None:
        return self._known.get((role, name)) or self._game._catalog.resolve(name, role)

    def _unlisted(self, origin: Origin) -> set[int]:
        """Return the entities that the scene has lost, and the copies of the prefabs that it has lost."""
        now, census = self._level.blueprints, self._census
        entities = set() if origin.entities == list(now.entities) else set(origin.entities) - now.entities.keys()
        prefabs = tuple(f"{name}#" for name in origin.prefabs if name not in now.prefabs)
        if not entities and not prefabs:
            return set()
        pairs = zip(census.handles.tolist(), census.ids, strict=True)
        return {handle for handle, id in pairs if id in entities or id.startswith(prefabs)}

    def _edit(self, world: World, handle: int, edit: Edit) -> None:
        if edit.overrides is not None:
            rewrite_overrides(world, self._game._catalog, self._level.scene.assets, handle, edit.overrides)
        _write(world, handle, Transform, edit.transform)
        _write(world, handle, Velocity, edit.velocity)
        if edit.name is not None:
            _write(world, handle, Identity, {"name": edit.name})
        if edit.tags is not None:
            world.add(handle, make_tags(edit.tags))

    def _edit_script(self, script: Props, state: Props) -> None:
        cls: Any = self._game._modules.find_class(script["cls"])
        kinds = field_types(cls)
        for name, value in state.items():
            if name not in kinds and name not in script["state"]:
                raise TalosError(f'{cls.__name__} has no field "{name}"{suggest(name, kinds)}')
            try:
                script["state"][name] = encode(self._game, convert(value, kinds.get(name, Any), self._decode))
            except (TalosError, TypeError, ValueError, RecursionError) as error:
                raise TalosError(f"{cls.__name__}.{name}: {error}") from None

    def _decode(self, kind: type, value: Any) -> object:
        if kind is Entity and value in self._census.ids:
            return Entity(self._game, int(self._census.handles[self._census.ids.index(value)]), value)
        if issubclass(kind, Vec2 | Vec3 | Quat):
            return kind.of(value)
        if kind is object:
            return value
        raise TalosError(f"no {kind.__name__} can be made from {value!r}")


def _write(world: World, handle: int, cls: type[Any], props: Props) -> None:
    if props and not world.has(handle, cls):
        world.add(handle, cls())
    for name, value in props.items():
        try:
            setattr(world.get(handle, cls), name, schema_of(cls).field(name).from_json(value))
        except (TypeError, ValueError) as error:
            raise TalosError(f"{name}: {error}") from None
    if "rotation" in props and not any(props["rotation"]):
        raise TalosError("rotation: must be a quaternion, such as [0, 0, 0, 1]")


def _without_tables(world: WorldState, components: Collection[str]) -> WorldState:
    """Return a saved world in which the entities that have any of `components` have been despawned."""
    tables, serials, free, start = [], b"", world.free, 0
    for table in world.tables:
        size = len(table.handles) // WORD * WORD
        if any(name in components for name in table.components):
            free += (np.frombuffer(table.handles, np.int64) + (1 << SLOT_BITS)).tobytes()
        else:
            tables.append(table)
            serials += world.serials[start : start + size]
        start += size
    return replace(world, tables=tables, serials=serials, free=free)
