"""Puts entities into a game's world: from code, from a prefab, or a whole scene's."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from msgspec import structs

from talos.core.arguments import Numbers, as_rotation, as_scale, as_vector
from talos.core.hierarchy import Parent, WorldTransform, ancestors, check_depth
from talos.core.identity import BARE, Identity, check_id, make_tags
from talos.core.transform import Static, Transform
from talos.ecs import is_component
from talos.errors import TalosError
from talos.game.behavior import Behavior
from talos.game.blueprints import Blueprint, Blueprints
from talos.game.entity import Entity
from talos.game.needs import check_assets, check_together
from talos.game.overrides import Authored
from talos.sprites.components import Tilemap

if TYPE_CHECKING:
    from talos.game.game import Game


@dataclass(frozen=True, slots=True)
class Placing:
    """What `spawn` and `instantiate` may say about a new entity. None leaves a matter to its prefab."""

    id: str | None = None
    name: str | None = None
    tags: Iterable[str] = ()
    parent: Entity | str | None = None
    position: Numbers | None = None
    rotation: Numbers | None = None
    scale: Numbers | float | None = None

    def over(self, base: Transform) -> Transform:
        """Return `base` with this placing's parts in it."""
        return Transform(
            base.position if self.position is None else as_vector(self.position, "position"),
            base.rotation if self.rotation is None else as_rotation(self.rotation),
            base.scale if self.scale is None else as_scale(self.scale),
        )


class Spawner:
    """Checks everything first, so that a refused spawn leaves no entity and uses up no id."""

    def __init__(self, game: "Game") -> None:
        self._game = game

    def sort(self, parts: Iterable[object]) -> tuple[list[object], list[Behavior]]:
        """Return the components among `parts`, and a copy of each behaviour."""
        components, behaviors = [], []
        for part in parts:
            if isinstance(part, Behavior):
                behaviors.append(deepcopy(part))  # as a component is copied, so that one value serves many entities
            elif is_component(type(part)):
                check_assets(part, self._game.assets)
                components.append(part)
            elif isinstance(part, type):
                raise TalosError(f"{part.__name__} is a class; give a value, as in {part.__name__}()")
            else:
                raise TalosError(f"{part!r} is neither a @talos.component nor a talos.Behavior")
        check_together(components, self._game.assets)
        self._game._subsystems.require(map(type, components))
        for behavior in behaviors:
            self._game._subsystems.expect_from(type(behavior))
        return components, behaviors

    def spawn(self, parts: Sequence[object], placing: Placing) -> Entity:
        """Spawn an entity from components and behaviours."""
        given = next((part for part in parts if isinstance(part, Transform)), None)
        transform, parent = placing.over(given or Transform()), self.check(placing, 0)
        components, behaviors = self.sort(part for part in parts if part is not given)
        if placing.id or placing.name:
            components.append(Identity(placing.id or "", 0, placing.name or ""))
        entity = self._spawn(transform, components, placing.tags, parent, placing.id)
        for behavior in behaviors:
            self._game._scripts.attach(entity, behavior)
        self._lay_maps(components)
        return entity

    def instantiate(self, blueprint: Blueprint, stem: str, placing: Placing) -> Entity:
        """Spawn a copy of a prefab, with its children."""
        doc = blueprint.doc
        parent = self.check(placing, blueprint.depth)
        tags = (*doc.tags, *make_tags(placing.tags).names)
        doc = structs.replace(doc, name=placing.name or doc.name, tags=tags)
        blueprint = replace(blueprint, doc=doc, transform=placing.over(blueprint.transform))
        spawned: list[tuple[Entity, Blueprint]] = []
        entity = self._grow(blueprint, placing.id, stem, parent, spawned)
        self._wire(spawned)
        return entity

    def place(
        self, blueprint: Blueprint, prefab: str, id: str | None, name: str | None, position: Numbers, rotation: Numbers
    ) -> Entity:
        """Spawn a copy of a prefab where a tile map has it."""
        return self.instantiate(blueprint, id or prefab, Placing(id, name, position=position, rotation=rotation))

    def populate(self, blueprints: Blueprints) -> None:
        """Spawn a scene's entities, in the order of its file."""
        game, spawned = self._game, list[tuple[Entity, Blueprint]]()
        handles = {id: self._grow(plan, id, id, 0, spawned).handle for id, plan in blueprints.entities.items()}
        # Parents and scripts come last, since either may name an entity that is further down the file.
        for id, doc in blueprints.scene.entities.items():
            if doc.parent is not None:
                game.world.add(handles[id], Parent(handles[doc.parent]))
                game.world.add(handles[id], WorldTransform())
        self._wire(spawned)

    def check(self, placing: Placing, depth: int) -> int:
        """Return the handle of the parent, if all that `placing` says is sound."""
        game = self._game
        if placing.id is not None:
            check_id(placing.id)
            if game._ids.handle_of(placing.id):
                raise TalosError(f'there is already an entity "{placing.id}"; choose another id, or give none')
        if placing.name is not None and not isinstance(placing.name, str):
            raise TalosError(f"a name is some text, not {placing.name!r}")
        if placing.parent is None:
            return 0
        parent = game.entity(placing.parent).handle
        check_depth(len(ancestors(game.world, parent)) + 1 + depth)
        return parent

    def _spawn(
        self, transform: Transform, components: list[object], tags: Iterable[str], parent: int, id: str | None
    ) -> Entity:
        game = self._game
        if (tagged := make_tags(tags)).names:
            components.append(tagged)
        if parent:
            components += [Parent(parent), WorldTransform()]
        handle = game.world.spawn(transform, *components)
        if id:
            game._ids.bind(id, handle)
        return game.entity(handle)

    def _grow(
        self, blueprint: Blueprint, id: str | None, stem: str, parent: int, spawned: list[tuple[Entity, Blueprint]]
    ) -> Entity:
        game, doc = self._game, blueprint.doc
        game._subsystems.require(type(use.value) for use in blueprint.components)
        if id or stem == BARE:  # an entity with neither an id nor a prefab is numbered by its serial
            identity = Identity(id or "", 0, doc.name or "")
        else:
            identity = Identity(stem, game._ids.take_number(stem), doc.name or "")
        components = [*(use.make() for use in blueprint.components), identity, Authored(blueprint.authored)]
        if doc.static:
            components.append(Static())
        entity = self._spawn(blueprint.transform, components, doc.tags, parent, id)
        spawned.append((entity, blueprint))
        for child in blueprint.children:
            word = (child.doc.name or child.doc.prefab or "child").replace("#", "-")
            self._grow(child, None, f"{stem}.{word}", entity.handle, spawned)
        return entity

    def _wire(self, spawned: list[tuple[Entity, Blueprint]]) -> None:
        """Add what may name other entities: the handles in components, and behaviours."""
        game = self._game
        for entity, blueprint in spawned:
            for use in blueprint.components:
                for field, id in use.links.items():
                    setattr(entity[type(use.value)], field, game._ids.handle_of(id))
            for script in blueprint.scripts:
                game._scripts.attach(entity, script.make(self._referent), script.module)
        self._lay_maps(use.value for _, blueprint in spawned for use in blueprint.components)

    def _lay_maps(self, components: Iterable[object]) -> None:
        """Give new tile maps their colliders and objects now, so that the code that spawned them finds those."""
        if (sprites := self._game._plugins.get("sprites")) and any(isinstance(each, Tilemap) for each in components):
            sprites.ready()

    def _referent(self, id: str) -> Entity:
        # A prefab may name an entity that has been despawned since; the reference is then to a dead one.
        return Entity(self._game, self._game._ids.handle_of(id), id)
