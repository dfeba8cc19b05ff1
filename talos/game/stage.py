"""Tries a change to a running game on copies of the entities concerned, so that physics refuses it now, not later."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from talos.core.hierarchy import Parent, generations, parent_of
from talos.core.transform import Transform, Velocity
from talos.ecs import World, schema_of
from talos.game.blueprints import Blueprint
from talos.physics.components import Controller, Joint, RigidBody
from talos.physics.joints import read_link
from talos.physics.recipes import PHYSICAL, Reader
from talos.physics.vehicle import Vehicle

if TYPE_CHECKING:
    from talos.game.game import Game

_PLACING = (Transform, Velocity, *PHYSICAL)


class Stage:
    """A scratch world, for one trial. Each trial raises `TalosError` for what the next tick would."""

    def __init__(self, game: "Game") -> None:
        self._game, self._world = game, World()
        self._reader = Reader(self._world, game.meta.physics, game.assets)
        self._copies: dict[int, int] = {}

    def try_write(self, handle: int, value: object) -> None:
        """Try an entity with a new value of one component. What is below it moves and scales with it."""
        if not isinstance(value, (*_PLACING, Joint)):
            return
        family = [self._copy(each) for level in generations(self._game.world, handle) for each in level]
        if isinstance(value, Joint):
            value = replace(value, to=self._copy(value.to))
        self._world.add(family[0], value)
        for each in family:
            self._reader.recipe(each)
        read_link(self._reader, family[0])

    def try_spawn(self, blueprint: Blueprint, id: str | None, parent: int) -> None:
        """Try a new entity, with its children, under `parent` or with 0 under none."""
        world, reader = self._world, self._reader
        placed = [(blueprint, self._spawn(blueprint, self._copy(parent)))]
        for plan, handle in placed:  # grows as it goes
            placed += [(child, self._spawn(child, handle)) for child in plan.children]
        for plan, handle in placed:
            reader.recipe(handle)
            for use in plan.components:
                if isinstance(use.value, Vehicle):
                    reader.check_vehicle(handle)
                elif isinstance(use.value, Joint):
                    to = use.links.get("to")
                    end = 0 if to is None else placed[0][1] if to == id else self._copy(self._game[to].handle)
                    world.add(handle, replace(use.value, to=end))
                    read_link(reader, handle)

    def _spawn(self, blueprint: Blueprint, parent: int) -> int:
        values = [use.value for use in blueprint.components]
        for value in values:
            self._reader.require(schema_of(type(value)).name)
        parts: list[Any] = [value for value in values if isinstance(value, _PLACING)]
        if Vehicle in (kinds := set(map(type, values))) and kinds.isdisjoint((RigidBody, Controller)):
            parts.append(RigidBody())  # as it will be given in play
        return self._world.spawn(blueprint.transform, *parts, *([Parent(parent)] if parent else []))

    def _copy(self, handle: int) -> int:
        """Return the stand-in for one of the game's entities, under stand-ins for its ancestors; 0 for a dead one."""
        real = self._game.world
        if handle not in real:
            return 0
        if handle not in self._copies:
            parts: list[Any] = [real.copy(handle, cls) for cls in _PLACING if real.has(handle, cls)]
            if parent := self._copy(parent_of(real, handle)):
                parts.append(Parent(parent))
            self._copies[handle] = self._world.spawn(*parts)
        return self._copies[handle]
