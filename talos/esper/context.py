"""Contexts: what each named world holds, and which of them the functions act on."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.esper.link import Link

Parts = dict[Any, Any]


class Context:
    """One named world. Its components are indexed both ways, so that no lookup has to go through tables.

    It gets a `link` to a Talos world when something first has a use for one. Until then the index is all there is.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.link: Link | None = None
        self.game: App | None = None
        self.last = 0  # the newest id
        self.entities: dict[int, Parts] = {}
        self.members: dict[Any, dict[int, Any]] = {}  # by class, then by entity
        self.doomed: set[int] = set()
        self.answers: dict[Any, list[Any]] = {}  # to queries, until the next change
        self.processors: list[Any] = []
        self.by_kind: dict[Any, Any] = {}  # the newest processor of each class, or the one that runs a system
        self.systems: dict[str, Any] = {}  # all that were ever added, since a restore may bring one back
        self.handlers: dict[str, dict[Any, None]] = {}
        self.times: dict[str, int] = {}

    def put(self, entity: int, cls: Any, value: Any) -> None:
        """Enter one component in the index."""
        self.entities[entity][cls] = value
        try:
            self.members[cls][entity] = value
        except KeyError:
            self.members[cls] = {entity: value}
        self.answers.clear()

    def drop(self, entity: int) -> None:
        """Take an entity out of the index."""
        for cls in self.entities.pop(entity):
            del self.members[cls][entity]
        self.answers.clear()

    def empty(self) -> None:
        """Take every entity out of the index."""
        for part in (self.entities, self.members, self.doomed, self.answers):
            part.clear()

    def linked(self) -> Link:
        """Return the link, up to date, making it and a Talos world if there is none."""
        if self.link is None:
            from talos.ecs import World
            from talos.esper.moving import move

            return move(self, World())
        self.link.sync()
        return self.link


class _Active:
    context: Context


active = _Active()
active.context = Context("default")
contexts = {"default": active.context}


def is_declared(cls: Any) -> bool:
    """Return whether `cls` is a `@talos.component` or the class of its views, without importing the ECS."""
    return getattr(getattr(cls, "__dict__", {}).get("__schema__"), "role", None) == "component"


def activate(context: Context) -> None:
    """Make the functions act on `context`."""
    active.context = context
    # A module's `__getattr__` could serve these names, but it would slow every `esper.function` lookup down.
    public = vars(sys.modules["talos.esper"])
    public.update(current_world=context.name, event_registry=context.handlers, process_times=context.times)


def list_worlds() -> list[str]:
    """Return the name of every world, oldest first."""
    return list(contexts)


def switch_world(name: str) -> None:
    """Make the world called `name` current. A name that is new gets an empty one."""
    if name not in contexts:
        contexts[name] = Context(name)
    activate(contexts[name])


def delete_world(name: str) -> None:
    """Forget a world and all that is in it.

    Raises KeyError for an unknown name, and PermissionError for the current world or one that a game is running.
    """
    if contexts[name] is active.context:
        raise PermissionError(f'"{name}" is the current world; switch to another before deleting it')
    if contexts[name].game is not None:
        raise PermissionError(f'the world "{name}" is attached to a game; close the game before deleting it')
    del contexts[name]
