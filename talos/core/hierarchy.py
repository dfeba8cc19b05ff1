"""Parents and children. Only a child carries a world pose apart from its `Transform`, so flat scenes pay nothing."""

import numpy as np

from talos.core.transform import Transform
from talos.ecs import Handle, Lookup, World, component, stamped_since, system
from talos.errors import TalosError
from talos.math import Quat, Vec3

MAX_DEPTH = 64


@component(name="talos.parent", internal=True)
class Parent:
    """The entity that this one's `Transform` is local to."""

    handle: Handle = 0


@component(name="talos.world_transform", internal=True)
class WorldTransform:
    """A child's pose in the world, as of the last `Hierarchy.propagate`. Scales multiply by axis; there is no shear."""

    position: Vec3 = Vec3(0, 0, 0)
    rotation: Quat = Quat()
    scale: Vec3 = Vec3(1, 1, 1)


def _lift(above: Transform, position: Vec3, rotation: Quat, scale: Vec3) -> tuple[Vec3, Quat, Vec3]:
    """Return a pose that is local to `above` in the frame that `above` is local to."""
    return (
        above.position + above.rotation.rotate(above.scale * position),
        above.rotation * rotation,
        above.scale * scale,
    )


@system
def _place_children(
    local: Transform, parent: Parent, placed: WorldTransform, transforms: Lookup[Transform], parents: Lookup[Parent]
) -> None:
    # Each child climbs its own chain, so no order of tables or rows can give a stale parent.
    position, rotation, scale = local.position, local.rotation, local.scale
    above = parent.handle
    for _ in range(MAX_DEPTH):
        if above not in transforms:
            break
        position, rotation, scale = _lift(transforms[above], position, rotation, scale)
        if above not in parents:
            break
        above = parents[above].handle
    placed.position, placed.rotation, placed.scale = position, rotation, scale


def parent_of(world: World, handle: int) -> int:
    """Return an entity's living parent, or 0."""
    if not world.has(handle, Parent):
        return 0
    parent = world.get(handle, Parent).handle
    return parent if parent in world else 0


def ancestors(world: World, handle: int) -> list[int]:
    """Return an entity's parent, that one's parent, and so on."""
    found: list[int] = []
    while len(found) < MAX_DEPTH and (handle := parent_of(world, handle)):
        found.append(handle)
    return found


def children_of(world: World, *handles: int) -> list[int]:
    """Return the children of the given entities, in entity order."""
    query = world.query(Parent)
    if not len(query):
        return []
    among = np.equal if len(handles) == 1 else np.isin  # which takes twenty times as long
    found = np.concatenate([rows.handles[among(rows.handle, handles)] for (rows,) in query.tables(readonly=True)])
    return sorted(found.tolist(), key=world._serial)


def generations(world: World, handle: int) -> list[list[int]]:
    """Return an entity, its children, their children and so on, a list for each level."""
    levels = [[handle]]
    while len(levels) <= MAX_DEPTH and (children := children_of(world, *levels[-1])):
        levels.append(children)
    return levels


def world_pose(world: World, handle: int) -> tuple[Vec3, Quat, Vec3]:
    """Return an entity's position, rotation and scale in the world, from the transforms as they are now."""
    local = world.get(handle, Transform)
    pose = local.position, local.rotation, local.scale
    for above in ancestors(world, handle) if world.has(handle, Parent) else ():
        if not world.has(above, Transform):
            break
        pose = _lift(world.get(above, Transform), *pose)
    return pose


def check_depth(depth: int) -> None:
    """Raise `TalosError` if an entity may not have `depth` ancestors."""
    if depth > MAX_DEPTH:
        raise TalosError(f"entities nest at most {MAX_DEPTH} deep; attach this one nearer the root")


def set_parent(world: World, handle: int, parent: int) -> None:
    """Make `handle` a child of `parent`, or a root if that is 0. Its `Transform` is left as it is."""
    if not parent:
        world.remove(handle, Parent)
        world.remove(handle, WorldTransform)
        return
    chain = [parent, *ancestors(world, parent)]
    if handle in chain:
        raise TalosError("an entity cannot be its own ancestor; detach the new parent first")
    check_depth(len(chain) + len(generations(world, handle)) - 1)
    world.add(handle, Parent(parent))
    world.add(handle, WorldTransform())


class Hierarchy:
    """Keeps children with their parents."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._children = world.query(Parent)
        self._transforms = world.query(Transform)
        self._swept = self._placed = -1
        self._nested = False  # whether there were any children, at the structure `_placed`
        self._mark, self._written_since = world._mark(), stamped_since([])
        world._prepare(_place_children)

    def update(self) -> None:
        """Despawn the children of entities that are gone, and place the rest."""
        world = self._world
        while self._swept != world._structure and len(self._children):
            self._swept = world._structure
            handles = self._children.handles()
            orphans = handles[~world.alive(world.read(handles, Parent, "handle"))]
            if len(orphans):
                world.despawn(orphans)
        self.propagate()

    def propagate(self) -> None:
        """Bring every `WorldTransform` up to date.

        It only derives, and each tick starts with it, so a reader may call it without changing the future.
        """
        world = self._world
        if (structure := world._structure) != self._placed:
            self._placed, self._nested = structure, len(self._children) > 0
            if self._nested:
                self._written_since = stamped_since(
                    self._transforms._stamp_addresses() + self._children._stamp_addresses()
                )
        elif not (self._nested and self._written_since(self._mark)):
            return
        if self._nested:
            world.run(_place_children, dt=0.0)
            self._mark = world._mark()
