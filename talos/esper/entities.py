"""Making and deleting entities, and giving and taking components.

These run in a game's inner loops, so each works on the index in place, where a call would double its cost.
"""

from typing import Any, TypeVar

from talos.esper.context import active, is_declared

C = TypeVar("C")


def create_entity(*components: Any) -> int:
    """Make an entity with these components, and return its id. Ids count up from 1."""
    context = active.context
    if context.link is not None:
        return context.link.create(components)
    entity, members = context.last + 1, context.members
    parts = context.entities[entity] = {}
    for value in components:
        cls = type(value)
        if cls not in members:
            if is_declared(cls):
                context.drop(entity)
                return context.linked().create(components)
            members[cls] = {}
        parts[cls] = members[cls][entity] = value
    context.last = entity
    if context.answers:
        context.answers.clear()
    return entity


def delete_entity(entity: int, immediate: bool = False) -> None:
    """Delete an entity when `process` next starts, or else at once. An unknown one is a KeyError at that time."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    if not immediate:
        context.doomed.add(entity)
        return
    members = context.members
    parts = context.entities.pop(entity)
    for cls in parts:
        del members[cls][entity]
    if context.answers:
        context.answers.clear()
    if context.link is not None:
        context.link.despawn([entity])


def clear_dead_entities() -> None:
    """Carry out the deletions that are waiting. If one names no entity, raises KeyError after doing the rest."""
    context = active.context
    if not context.doomed:
        return
    if context.link is not None:
        context.link.sync()
    entities, members = context.entities, context.members
    doomed, context.doomed = context.doomed, set()
    unknown = doomed.difference(entities)
    going = sorted(doomed - unknown if unknown else doomed)
    for entity in going:
        for cls in entities.pop(entity):
            del members[cls][entity]
    context.answers.clear()
    if context.link is not None:
        context.link.despawn(going)
    if unknown:
        raise KeyError(min(unknown, key=repr))


def clear_database() -> None:
    """Delete every entity at once, and count ids from 1 again. Processors and handlers stay."""
    context = active.context
    if context.link is not None:
        context.link.clear()
    context.empty()
    context.last = 0


def add_component(entity: int, component_instance: C, type_alias: type[C] | None = None) -> None:
    """Give an entity a component, in place of any of that class; raises KeyError for an unknown entity.

    With `type_alias`, it is found under that class instead of its own.
    """
    context, cls = active.context, type_alias or type(component_instance)
    members = context.members
    if context.link is not None or (cls not in members and is_declared(cls)):
        (context.link or context.linked()).add(entity, cls, component_instance)
        return
    context.entities[entity][cls] = component_instance
    try:
        members[cls][entity] = component_instance
    except KeyError:
        members[cls] = {entity: component_instance}
    if context.answers:
        context.answers.clear()


def remove_component(entity: int, component_type: type[C]) -> C:
    """Take a component from an entity and return it; raises KeyError if either is not there."""
    context = active.context
    if context.link is not None:
        return context.link.remove(entity, component_type)  # type: ignore[no-any-return]
    value: C = context.entities[entity].pop(component_type)
    del context.members[component_type][entity]
    if context.answers:
        context.answers.clear()
    return value


def try_remove_component(entity: int, component_type: type[C]) -> C | None:
    """Take a component from an entity and return it, or None if it has none.

    As in esper, an unknown entity is a KeyError only while some other entity has such a component.
    """
    context = active.context
    if context.link is not None:
        context.link.sync()
    if context.members.get(component_type) and component_type in context.entities[entity]:
        return remove_component(entity, component_type)
    return None
