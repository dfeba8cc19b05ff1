"""Puts a context's entities in a Talos world: its first, or a game's."""

from typing import Any

from talos.ecs import World, is_component
from talos.esper.context import Context, Parts
from talos.esper.link import Link
from talos.game.objects import Objects


def move(context: Context, world: World) -> Link:
    """Put a context's entities in `world`, under the ids that they have. Those already there get the next ids."""
    old, residents = context.link, world.handles().tolist()
    if old is not None:
        old.sync()
        # First all that can be refused, such as a class whose name is taken, so that a refusal moves nothing.
        for schema in old.world._schemas():
            world._register(schema.cls)
        for system in context.systems.values():
            world._prepare(system)
    first = 1 + (old.world._spawned + old.shift if old else context.last)
    rows, doomed = _transplant(old, world) if old else _plant(context, world), set(context.doomed)
    rows += [(first + at, handle, {}) for at, handle in enumerate(residents)]
    link = context.link = Link(context, world)
    link.rebuild(rows, first + len(residents) - 1 - world._spawned)
    context.doomed = doomed
    link.sync()
    return link


def _plant(context: Context, world: World) -> list[tuple[int, int, Parts]]:
    return [(entity, world.spawn(Objects()), parts) for entity, parts in context.entities.items()]


def _transplant(old: Link, world: World) -> list[tuple[int, int, Parts]]:
    source = old.world
    rows, moved = [], {}
    for entity, handle in old.handles.items():
        moved[handle] = world.spawn(*(source.copy(handle, cls) for cls in source.components(handle)))
        rows.append((entity, moved[handle], old.plain(entity)))
    for schema in source._schemas():
        views: list[Any] = []
        if is_component(schema.cls):
            views = [world.get(moved[handle], schema.cls) for handle in source.query(schema.cls).handles().tolist()]
        elif schema.role == "resource" and source.has_resource(schema.cls):
            world.set_resource(source.resource(schema.cls))
            views = [world.resource(schema.cls)]
        for name in (field.name for field in schema.fields if field.kind == "handle"):
            for view in views:
                setattr(view, name, moved.get(getattr(view, name), 0))
    source.despawn(source.handles())  # so that a view from before says that it is stale
    return rows
