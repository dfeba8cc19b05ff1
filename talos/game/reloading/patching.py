"""Writes into a running world just what an edit has changed in a scene or its prefabs, and leaves the rest to play."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from talos.core.identity import Identity
from talos.core.transform import Static, Transform
from talos.ecs import schema_of
from talos.ecs.symbols import known_symbol
from talos.errors import TalosError
from talos.game.behavior import default_of
from talos.game.blueprints import Blueprint, Blueprints, ComponentUse, ScriptUse
from talos.game.entity import Entity
from talos.game.overrides import Authored, Overrides
from talos.game.values import show

if TYPE_CHECKING:
    from talos.game.game import Game


class Patch:
    """The difference between two readings of a scene."""

    def __init__(self, game: "Game", old: Blueprints, new: Blueprints) -> None:
        self._game, self._old, self._new = game, old, new
        self._spawned: list[tuple[Entity, Blueprint]] = []
        self._edits: list[tuple[Entity, Blueprint, Blueprint]] = []
        self._fields: dict[tuple[int, int], list[str]] = {}  # a level repeats a few components many times over

    def apply(self) -> bool:
        """Spawn what was added, write what was edited, and despawn what was taken out. Say whether there was any."""
        game, old, new = self._game, self._old.entities, self._new.entities
        for name, was in self._old.prefabs.items():
            if (now := self._new.prefabs.get(name)) is not None and self._differs(was, now):
                self._edits += [(copy, was, replace(now, transform=_placed(was, now))) for copy in self._copies(name)]
        for id, blueprint in new.items():
            if id not in old:
                if id in game:
                    raise TalosError(f"{self._new.scene.place(id)}: play has spawned one with this id; choose another")
                game._spawner._grow(blueprint, id, id, 0, self._spawned)
            elif self._differs(old[id], blueprint) and id in game:
                self._edits.append((game[id], old[id], blueprint))
        self._reparent()
        for entity, was, now in self._edits:  # which grows, by their children
            if entity.alive:
                self._edit(entity, was, now)
        game._spawner._wire(self._spawned)
        for id in old:
            if id not in new and id in game:
                game[id].despawn()
        return bool(self._edits) or old.keys() != new.keys()

    def _reparent(self) -> None:
        game, before = self._game, self._old.scene.entities
        parents = {id: doc.parent for id, doc in self._new.scene.entities.items()}
        moved = [id for id, to in parents.items() if to != (before[id].parent if id in before else None) and id in game]
        for id in moved:  # all let go first, or two that change places would make a circle
            game[id].parent = None
        for id in moved:
            game[id].parent = parents[id] if parents[id] in game else None

    def _copies(self, prefab: str) -> list[Entity]:
        """Return the entities that play has made from a prefab."""
        game, world = self._game, self._game.world
        handles = world.query(Authored, Identity).handles()
        if (symbol := known_symbol(self._old.prefabs[prefab].authored)) is None:
            return []
        found = []
        for handle in sorted(handles[world.read(handles, Authored, "json") == symbol].tolist(), key=world._serial):
            identity = world.get(handle, Identity)
            if identity.stem == prefab if identity.number else identity.stem not in self._old.entities:
                found.append(game.entity(handle))
        return found

    def _differs(self, was: Blueprint, now: Blueprint) -> bool:
        return (
            was.doc != now.doc
            or any(map(self._changed, was.components, now.components))
            or any(map(self._differs, was.children, now.children))
            or len(was.children) != len(now.children)
        )

    def _changed(self, was: ComponentUse, now: ComponentUse) -> list[str]:
        """Return the fields that differ, whether a document or the class's default has changed them."""
        key = id(was), id(now)
        if key not in self._fields:
            before, after = (schema_of(type(use.value)).to_props(use.value) for use in (was, now))
            self._fields[key] = [
                field.name
                for field in schema_of(type(now.value)).fields
                if field.json_name in after
                and (
                    before.get(field.json_name) != after[field.json_name]
                    or was.links.get(field.name) != now.links.get(field.name)
                )
            ]
        return self._fields[key]

    def _edit(self, entity: Entity, was: Blueprint, now: Blueprint) -> None:
        world, handle = self._game.world, entity.handle
        for part in ("position", "rotation", "scale"):
            if getattr(was.transform, part) != (value := getattr(now.transform, part)):
                setattr(entity, part, value)
        if was.doc.name != now.doc.name:
            world.get(handle, Identity).name = now.doc.name or ""
        if was.doc.tags != now.doc.tags:
            entity.tags = [*(tag for tag in entity.tags if tag not in was.doc.tags), *now.doc.tags]
        if now.doc.static and not was.doc.static:
            world.add(handle, Static())
        elif was.doc.static and not now.doc.static:
            world.remove(handle, Static)
        world.add(handle, Authored(now.authored))
        self._components(entity, was.components, now.components)
        self._scripts(entity, was.scripts, now.scripts)
        self._children(entity, was.children, now.children)

    def _components(self, entity: Entity, was: Sequence[ComponentUse], now: Sequence[ComponentUse]) -> None:
        game, world, handle = self._game, self._game.world, entity.handle
        leaving = {schema_of(type(use.value)).name: use for use in was}
        game._subsystems.require(type(use.value) for use in now)
        for use in now:
            schema, value = schema_of(type(use.value)), use.make()
            links = {field: game._ids.handle_of(id) for field, id in use.links.items()}
            if (before := leaving.pop(schema.name, None)) is None:
                world.add(handle, replace(value, **links))  # type: ignore[type-var]
            elif (fields := self._changed(before, use)) and world.has(handle, schema.cls):
                values = {name: links.get(name, getattr(value, name)) for name in fields}
                world.add(handle, replace(world.copy(handle, schema.cls), **values))
                written = world.get(handle, Overrides).written if world.has(handle, Overrides) else {}
                for name in fields:
                    written.get(schema.name, {}).pop(schema.by_name[name].json_name, None)
        for name in leaving:
            if (cls := game._catalog.resolve(name)) is not None:
                world.remove(handle, cls)

    def _scripts(self, entity: Entity, was: Sequence[ScriptUse], now: Sequence[ScriptUse]) -> None:
        game, leaving = self._game, list(was)
        running = list(zip(game._scripts.views(entity.handle), game._scripts.on(entity.handle), strict=True))

        def take(module: str) -> Any:
            index = next((index for index, (view, _) in enumerate(running) if view.module == module), None)
            return None if index is None else running.pop(index)[1]

        for use in now:
            if (before := next((each for each in leaving if each.module == use.module), None)) is None:
                game._scripts.attach(entity, use.make(game._spawner._referent), use.module)
                continue
            leaving.remove(before)
            if (behavior := take(use.module)) is None:
                continue
            values = use.values(game._spawner._referent)
            given, gives = ({name: show(json) for name, (_, json) in each.state.items()} for each in (before, use))
            for name, default in use.cls._defaults.items():
                if (name in given, given.get(name)) != (name in gives, gives.get(name)):
                    setattr(behavior, name, values[name] if name in values else default_of(default))
        for use in leaving:
            if (behavior := take(use.module)) is not None:
                game._scripts.detach(entity.handle, type(behavior))

    def _children(self, entity: Entity, was: Sequence[Blueprint], now: Sequence[Blueprint]) -> None:
        """Pair the children by name, and those of one name in order."""
        if not (was or now):
            return
        world, living = self._game.world, entity.children
        stem = world.get(entity.handle, Identity).stem
        for word in dict.fromkeys(map(_word, (*was, *now))):
            before, after = ([child for child in each if _word(child) == word] for each in (was, now))
            named = [child for child in living if child.id.rpartition("#")[0] == f"{stem}.{word}"]
            self._edits += [trio for trio in zip(named, before, after, strict=False) if self._differs(*trio[1:])]
            for child in named[len(after) : len(before)]:
                child.despawn()
            for blueprint in after[len(before) :]:
                self._game._spawner._grow(blueprint, None, f"{stem}.{word}", entity.handle, self._spawned)


def _word(child: Blueprint) -> str:
    return (child.doc.name or child.doc.prefab or "child").replace("#", "-")


def _placed(was: Blueprint, now: Blueprint) -> Transform:
    """Return a prefab's new transform as its copies take it: each stays where play has put it."""
    return replace(now.transform, position=was.transform.position, rotation=was.transform.rotation)
