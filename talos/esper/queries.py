"""Finding entities and reading their components. Whatever lists entities lists them by rising id."""

from collections.abc import Generator
from typing import Any, TypeVar, overload

from talos.esper.context import active

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")


def entity_exists(entity: int) -> bool:
    """Return whether there is such an entity, and it is not waiting to be deleted."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    return entity in context.entities and entity not in context.doomed


def get_entities() -> Generator[int, None, None]:
    """Yield every entity's id, those that are waiting to be deleted included."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    yield from list(context.entities)


def component_for_entity(entity: int, component_type: type[C]) -> C:
    """Return one component of an entity; raises KeyError if either is not there."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    return context.entities[entity][component_type]  # type: ignore[no-any-return]


def components_for_entity(entity: int) -> tuple[Any, ...]:
    """Return an entity's plain components in the order of adding, then its declared ones; raises KeyError."""
    context = active.context
    if context.link is not None:
        return context.link.components(entity)
    return tuple(context.entities[entity].values())


def has_component(entity: int, component_type: type) -> bool:
    """Return whether an entity has a component; raises KeyError for an unknown entity."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    return component_type in context.entities[entity]


def has_components(entity: int, *component_types: type) -> bool:
    """Return whether an entity has all these components; raises KeyError for an unknown entity."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    return all(map(context.entities[entity].__contains__, component_types))


def try_component(entity: int, component_type: type[C]) -> C | None:
    """Return one component of an entity, or None if either is not there."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    parts = context.entities.get(entity)
    return parts.get(component_type) if parts else None


@overload
def try_components(entity: int, a: type[A], b: type[B], /) -> tuple[A, B] | None: ...
@overload
def try_components(entity: int, a: type[A], b: type[B], c: type[C], /) -> tuple[A, B, C] | None: ...
@overload
def try_components(entity: int, a: type[A], b: type[B], c: type[C], d: type[D], /) -> tuple[A, B, C, D] | None: ...
@overload
def try_components(entity: int, *component_types: type) -> tuple[Any, ...] | None: ...
def try_components(entity: int, *component_types: type) -> tuple[Any, ...] | None:
    """Return these components of an entity, or None unless it has them all."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    parts = context.entities.get(entity)
    if not parts:
        return None
    found = []
    for cls in component_types:
        if cls not in parts:
            return None
        found.append(parts[cls])
    return tuple(found)


def get_component(component_type: type[C]) -> list[tuple[int, C]]:
    """Return `(entity, component)` for each entity that has one. Later changes leave the list as it is."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    answer = context.answers.get(component_type)
    if answer is None:
        answer = context.answers[component_type] = sorted(context.members.get(component_type, {}).items())
    return answer


@overload
def get_components(a: type[A], b: type[B], /) -> list[tuple[int, tuple[A, B]]]: ...
@overload
def get_components(a: type[A], b: type[B], c: type[C], /) -> list[tuple[int, tuple[A, B, C]]]: ...
@overload
def get_components(a: type[A], b: type[B], c: type[C], d: type[D], /) -> list[tuple[int, tuple[A, B, C, D]]]: ...
@overload
def get_components(*component_types: type) -> list[tuple[int, tuple[Any, ...]]]: ...
def get_components(*component_types: type) -> list[tuple[int, Any]]:
    """Return `(entity, components)` for each entity that has them all. Later changes leave the list as it is."""
    context = active.context
    if context.link is not None:
        context.link.sync()
    answer = context.answers.get(component_types)
    if answer is None:
        answer = context.answers[component_types] = _join([context.members.get(cls, {}) for cls in component_types])
    return answer


def _join(columns: list[dict[int, Any]]) -> list[tuple[int, Any]]:
    if not columns:
        return []
    fewest, *others = sorted(columns, key=len)
    shared: Any = fewest
    for column in others:
        shared = filter(column.__contains__, shared)
    ids = sorted(shared)
    return list(zip(ids, zip(*[map(column.__getitem__, ids) for column in columns], strict=True), strict=True))


def clear_cache() -> None:
    """Forget the lists that queries have returned. Every change does this by itself."""
    active.context.answers.clear()
