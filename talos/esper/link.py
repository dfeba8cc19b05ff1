"""Link: keeps a context's index and a Talos world the same, whichever of them is changed."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from talos.ecs import Query, World, resource, schema_of
from talos.ecs.fields import NDArray
from talos.errors import TalosError
from talos.esper.census import Census
from talos.esper.context import Context, Parts, is_declared
from talos.game.objects import Bag, Objects


@resource(name="talos.esper", internal=True)
class Linked:
    """Marks a world that has a link. A restore to before it had one takes the mark away."""


class _Declared(dict[Any, type | None]):
    """For any class, the declared component that it is or whose views it makes, or None."""

    def __missing__(self, cls: Any) -> type | None:
        found = self[cls] = schema_of(cls).cls if is_declared(cls) else None
        return found


class Link:
    """Changes through esper's functions are written to the world at once. Others reach the index in `sync`.

    An entity's dict in the index is the very one in its `Objects`, so adding a plain component moves no row.

    The index after `sync` depends on the world alone, not on when it was last called, or reading would change the
    future. That is why a new entity's id is worked out from its spawn number, rather than counted.
    """

    def __init__(self, context: Context, world: World) -> None:
        self.world, self._context = world, context
        self.handles: dict[int, int] = {}  # by id
        self.ids: dict[int, int] = {}  # by handle
        self.shift = 0  # a new entity's id, less its spawn number
        self._bagged: set[int] = set()  # the ids whose entities have `Objects`
        self._leaving: set[int] = set()  # handles whose despawn waits for a loop over the world to end
        self._declared = _Declared()
        self._touched: set[int] = set()  # handles that were changed from here since the last census
        self._census = Census()
        self._queries: dict[type, tuple[Query, int, Census]] = {}  # each with its version when it was last read
        self._structure = -1

    def sync(self) -> None:
        """Catch up with what systems and the game have spawned, despawned, added and removed."""
        if self._structure != self.world._structure:
            if not self.world.has_resource(Linked):
                self.rebuild([], 0)
            touched = np.fromiter(self._touched, np.int64)
            self._sync_entities(touched)
            for schema in self.world._schemas():
                if schema.role == "component" and not schema.internal:
                    self._sync_class(schema.cls, touched)
            self._touched.clear()
            self._structure = self.world._structure

    def create(self, components: Iterable[Any]) -> int:
        """Do the work of `create_entity`."""
        self.sync()
        context, world, declared = self._context, self.world, self._declared
        parts, native = {}, {}
        for value in components:
            if cls := declared[type(value)]:
                native[cls] = value
            else:
                parts[type(value)] = value
        handle = world.spawn(*native.values(), Objects(Bag(parts))) if parts else world.spawn(*native.values())
        entity = world._spawned + self.shift
        if parts:
            self._bagged.add(entity)
        for cls in native:
            parts[cls] = world.get(handle, cls)
        self._enter(entity, handle, parts)
        context.answers.clear()
        self._structure = world._structure
        return entity

    def add(self, entity: int, cls: Any, value: Any) -> None:
        """Do the work of `add_component`."""
        self.sync()
        context, world, handle = self._context, self.world, self.handles[entity]
        if native := self._declared[cls]:
            if self._declared[type(value)] is not native:
                raise TalosError(
                    f"{native.__name__} is declared with @talos.component, so its columns cannot hold a "
                    f"{type(value).__name__}; use a plain class as the type_alias"
                )
            world.add(handle, value)
            self._touched.add(handle)
            if world.has(handle, native):  # inside a loop over one of the world's queries, it has not yet
                context.put(entity, native, world.get(handle, native))
            self._structure = world._structure
            return
        context.put(entity, cls, value)
        if entity not in self._bagged:
            world.add(handle, Objects(Bag(context.entities[entity])))
            self._bagged.add(entity)
            self._structure = world._structure

    def remove(self, entity: int, cls: Any) -> Any:
        """Do the work of `remove_component`. A declared component comes back as a value, since its row is gone."""
        self.sync()
        context, native = self._context, self._declared[cls]
        value = context.entities[entity].pop(native or cls)
        del context.members[native or cls][entity]
        context.answers.clear()
        if native:
            value = self.world._detach(value)
            self.world.remove(self.handles[entity], native)
            self._touched.add(self.handles[entity])
            self._structure = self.world._structure
        return value

    def despawn(self, entities: Sequence[int]) -> None:
        """Despawn entities that have just left an index that was up to date."""
        handles = [self._forget(entity) for entity in entities]
        self.world.despawn(handles[0] if len(handles) == 1 else handles)
        if handles and handles[0] in self.world:
            self._leaving.update(handles)
        self._structure = self.world._structure

    def clear(self) -> None:
        """Despawn everything, and make the next entity's id 1."""
        self.world.despawn(self.world.handles())
        self.rebuild([], -self.world._spawned)
        self._leaving.update(self.world.handles().tolist())

    def components(self, entity: int) -> tuple[Any, ...]:
        """Do the work of `components_for_entity`."""
        self.sync()
        parts = self._context.entities[entity]
        native = sorted(filter(self._declared.__getitem__, parts), key=lambda cls: schema_of(cls).name)
        return (*self.plain(entity).values(), *(parts[cls] for cls in native))

    def plain(self, entity: int) -> Parts:
        """Return those of an entity's components that are kept as objects."""
        return {cls: value for cls, value in self._context.entities[entity].items() if not self._declared[cls]}

    def rebuild(self, rows: Iterable[tuple[int, int, Parts]], shift: int) -> None:
        """Make the index anew, from the id, the handle and the plain components of each of the world's entities."""
        self._context.empty()
        self.world.set_resource(Linked())
        self.handles, self.ids, self._bagged, self._queries = {}, {}, set(), {}
        self._touched, self._leaving, self._census = set(), set(), Census()
        self.shift, self._structure = shift, -1
        for entity, handle, parts in rows:
            self._enter(entity, handle, parts)
            if handle in self.world and self.world.has(handle, Objects):
                self.world.get(handle, Objects).bag.parts = parts
                self._bagged.add(entity)

    def _enter(self, entity: int, handle: int, parts: Parts) -> None:
        self.handles[entity], self.ids[handle] = handle, entity
        self._context.entities[entity] = parts
        self._touched.add(handle)
        members = self._context.members
        for cls, value in parts.items():
            if cls not in members:
                members[cls] = {}
            members[cls][entity] = value

    def _forget(self, entity: int) -> int:
        handle = self.handles.pop(entity)
        del self.ids[handle]
        self._bagged.discard(entity)
        self._touched.discard(handle)
        return handle

    def _sync_entities(self, touched: NDArray) -> None:
        context, world = self._context, self.world
        joined, left = self._census.take(world.handles(), touched)
        for handle in left:
            if (entity := self.ids.get(handle)) is not None:
                context.drop(entity)
                context.doomed.discard(entity)
                self._forget(entity)
        self._leaving = set(filter(world.__contains__, self._leaving))
        if new := [handle for handle in joined if handle not in self.ids and handle not in self._leaving]:
            for serial, handle in sorted(zip(world._serials(new).tolist(), new, strict=True)):
                self._enter(serial + self.shift, handle, {})

    def _sync_class(self, cls: type, touched: NDArray) -> None:
        query, version, census = self._queries.get(cls) or (self.world.query(cls), -1, Census())
        if version == query._membership:
            return
        self._queries[cls] = query, query._membership, census
        context = self._context
        column = context.members.setdefault(cls, {})
        joined, left = census.take(query.handles(), touched)
        for entity in map(self.ids.get, left):
            if entity in column:
                del column[entity], context.entities[entity][cls]
                context.answers.clear()
        for handle, entity in zip(joined, map(self.ids.get, joined), strict=True):
            if entity is not None and entity not in column:
                context.put(entity, cls, self.world.get(handle, cls))
