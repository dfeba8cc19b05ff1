"""Finds the mistakes that no component can see alone, before a scene is let into a running game."""

from collections.abc import Iterator

from talos.camera.components import Camera
from talos.ecs import World
from talos.game.blueprints import Blueprint, Blueprints
from talos.physics.recipes import PHYSICAL, read_recipe
from talos.scene.reading import Problems


def check_cameras(blueprints: Blueprints, problems: Problems) -> None:
    """Note each camera that follows an id that the scene lacks."""
    scene = blueprints.scene
    for id, blueprint in blueprints.entities.items():
        for part in (use.value for use in blueprint.components):
            if isinstance(part, Camera) and part.follow and part.follow not in scene.entities:
                hint = problems.suggest(part.follow, scene.entities)
                problems.add(scene.place(id), f'its camera follows no entity "{part.follow}"{hint}')


def check_bodies(blueprints: Blueprints, problems: Problems) -> None:
    """Note what physics would refuse, by trying each entity alone in a world of its own."""
    if blueprints.classes.isdisjoint(PHYSICAL):
        return
    world, tried = World(), set()
    for place, blueprint in _everything(blueprints):
        # Nearness to the origin is all that matters of a position, so a level of like blocks is tried once.
        case = blueprint.authored, blueprint.transform.scale, max(map(abs, blueprint.transform.position)) // 1000
        parts = [use.value for use in blueprint.components if isinstance(use.value, PHYSICAL)]
        if parts and case not in tried:
            with problems.at(place):
                read_recipe(world, world.spawn(blueprint.transform, *parts))
                tried.add(case)


def _everything(blueprints: Blueprints) -> Iterator[tuple[str, Blueprint]]:
    scene, seen = blueprints.scene, set()
    waiting = [(scene.prefab_places[name], blueprint) for name, blueprint in blueprints.prefabs.items()]
    waiting += [(scene.place(id), blueprint) for id, blueprint in blueprints.entities.items()]
    for place, blueprint in waiting:  # grows as it goes
        if id(blueprint) not in seen:
            seen.add(id(blueprint))
            yield place, blueprint
            waiting += [(f"{place}, child {number}", child) for number, child in enumerate(blueprint.children, 1)]
