"""Finds the mistakes that no component can see alone, before a scene is let into a running game."""

from collections.abc import Iterator

from talos.animation.components import Animator
from talos.assets.shapes import BUILT_IN_MESHES
from talos.camera.components import Camera
from talos.core.hierarchy import Parent
from talos.ecs import World, schema_of
from talos.game.blueprints import Blueprint, Blueprints
from talos.physics.components import Collider, Controller, Joint, RigidBody
from talos.physics.joints import check_joint, read_link
from talos.physics.recipes import PHYSICAL, Reader, checked_vector
from talos.physics.vehicle import Vehicle
from talos.render.components import Mesh
from talos.rigging.components import Attachment, LookAt, Reach
from talos.scene.reading import Problems
from talos.sprites.components import Tilemap


def check_maps(blueprints: Blueprints, problems: Problems) -> set[str]:
    """Note what would stop a tile map's colliders or objects from being made. Return the ids that its objects get."""
    ids: set[str] = set()
    if Tilemap in blueprints.classes:
        from talos.sprites.laying import rehearse

        for place, blueprint in _everything(blueprints):
            for part in (use.value for use in blueprint.components if isinstance(use.value, Tilemap)):
                with problems.at(place):
                    ids |= rehearse(blueprints.scene.assets._tilemap(part.asset), part, blueprints.prefabs)
    return ids


def check_cameras(blueprints: Blueprints, problems: Problems, mapped: set[str]) -> None:
    """Note each camera that follows an id that is neither the scene's nor among those that its maps give."""
    scene = blueprints.scene
    for id, blueprint in blueprints.entities.items():
        for part in (use.value for use in blueprint.components):
            if isinstance(part, Camera) and part.follow and part.follow not in scene.entities.keys() | mapped:
                hint = problems.suggest(part.follow, scene.entities)
                problems.add(scene.place(id), f'its camera follows no entity "{part.follow}"{hint}')


def check_rigging(blueprints: Blueprints, problems: Problems) -> None:
    """Note each look-at, reach and attachment that names a joint which its own model, or its parent's, lacks."""
    if blueprints.classes.isdisjoint((Attachment, LookAt, Reach)):
        return
    from talos.animation.rig import rig_of
    from talos.rigging.joints import check_joints

    scene, everything = blueprints.scene, list(_everything(blueprints))
    cases: list[tuple[str, Blueprint, Blueprint | None]] = [(place, each, None) for place, each in everything]
    for id, each in blueprints.entities.items():
        if above := blueprints.entities.get(scene.entities[id].parent or ""):
            cases.append((scene.place(id), each, above))
    for place, each in everything:
        cases += [(f"{place}, child {number}", child, each) for number, child in enumerate(each.children, 1)]
    for place, blueprint, parent in cases:
        own, parts = _animated_model(blueprint), [use.value for use in blueprint.components]
        # An attachment is always to the parent, and the others are only where the entity has no animator.
        about = [each for each in parts if (isinstance(each, Attachment) or not own) == (parent is not None)]
        if asset := own if parent is None else _animated_model(parent):
            with problems.at(place):
                check_joints(about, asset, rig_of(scene.assets.model(asset)))


def _animated_model(blueprint: Blueprint) -> str:
    parts = {type(use.value): use.value for use in blueprint.components}
    mesh = parts.get(Mesh)
    return mesh.asset if Animator in parts and isinstance(mesh, Mesh) and mesh.asset not in BUILT_IN_MESHES else ""


def check_bodies(blueprints: Blueprints, problems: Problems) -> None:
    """Note what the scene's physics would refuse, by trying its entities in a world of their own."""
    scene = blueprints.scene
    with problems.at(f"{scene.path}: meta"):
        checked_vector("gravity", scene.meta.gravity)
    if not blueprints.classes:
        return
    reader, tried, related = Reader(World(), scene.meta.physics, scene.assets), set(), False
    for place, blueprint in _everything(blueprints):
        # Nearness to the origin is all that matters of a position, so a level of like blocks is tried once.
        case = blueprint.authored, blueprint.transform.scale, max(map(abs, blueprint.transform.position)) // 1000
        if case not in tried:
            tried.add(case)
            with problems.at(place):
                for part in (use.value for use in blueprint.components):
                    reader.require(schema_of(type(part)).name)
                    if isinstance(part, Joint):
                        check_joint(reader, part)
                    related = related or _depends_on_others(part)
                reader.recipe(_spawn(reader.world, blueprint))
    if related and not any(problems):  # an entity that was left out for a mistake would look like a missing end
        _check_together(blueprints, reader, problems)


def _depends_on_others(part: object) -> bool:
    hollow = isinstance(part, Collider) and part.shape in ("trimesh", "heightfield")
    return hollow or isinstance(part, Joint | Vehicle)


def _spawn(world: World, blueprint: Blueprint) -> int:
    parts = [use.value for use in blueprint.components if isinstance(use.value, (*PHYSICAL, Joint, Vehicle))]
    if Vehicle in (kinds := set(map(type, parts))) and kinds.isdisjoint((RigidBody, Controller)):
        parts.append(RigidBody())  # as it will be given in play
    return world.spawn(blueprint.transform, *parts)


def _check_together(blueprints: Blueprints, reader: Reader, problems: Problems) -> None:
    """Try joints, vehicles and surfaces again, now among their parents and the entities that they name."""
    scene, world = blueprints.scene, reader.world
    handles = {id: _spawn(world, blueprint) for id, blueprint in blueprints.entities.items()}
    for id, handle in handles.items():
        if (parent := scene.entities[id].parent) is not None:
            world.add(handle, Parent(handles[parent]))
    waiting = [(scene.place(id), blueprint, handles[id], True) for id, blueprint in blueprints.entities.items()]
    waiting += [
        (scene.prefab_places[name], each, _spawn(world, each), False) for name, each in blueprints.prefabs.items()
    ]
    for place, blueprint, handle, placed in waiting:  # grows as it goes
        for number, child in enumerate(blueprint.children, 1):
            world.add(below := _spawn(world, child), Parent(handle))
            waiting.append((f"{place}, child {number}", child, below, placed))
    for place, blueprint, handle, placed in waiting:
        for use in (use for use in blueprint.components if _depends_on_others(use.value)):
            with problems.at(place):
                reader.recipe(handle)
                if isinstance(use.value, Vehicle):
                    reader.check_vehicle(handle)
                if placed and isinstance(use.value, Joint):  # a prefab's may find its body once it has a parent
                    world.get(handle, Joint).to = handles[use.links["to"]] if use.links else 0
                    read_link(reader, handle)


def _everything(blueprints: Blueprints) -> Iterator[tuple[str, Blueprint]]:
    scene, seen = blueprints.scene, set()
    waiting = [(scene.prefab_places[name], blueprint) for name, blueprint in blueprints.prefabs.items()]
    waiting += [(scene.place(id), blueprint) for id, blueprint in blueprints.entities.items()]
    for place, blueprint in waiting:  # grows as it goes
        if id(blueprint) not in seen:
            seen.add(id(blueprint))
            yield place, blueprint
            waiting += [(f"{place}, child {number}", child) for number, child in enumerate(blueprint.children, 1)]
