"""The protocol by which a subsystem, or a user's own code, joins a game."""

from typing import Any, Protocol


class Plugin:
    """Adds systems, resources and `ctx` handles to a game, and saves whatever state it keeps outside the world.

    `name` keys its part of a snapshot and defaults to the class's name. Raise `version` when that part changes shape.
    """

    name: str = ""
    version: int = 1

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def build(self, game: Any) -> None:
        """Join `game`: add systems and handles, and compile every kernel that play will need."""

    def ready(self) -> None:
        """Catch up with the world, once a scene and its `setup` have spawned their entities."""

    def save(self) -> object:
        """Return this plugin's state as plain data, bytes or msgspec structs. Leave it be if there is none.

        Equal states must give equal data, and saving must change nothing.
        """
        return None

    def check(self, data: Any) -> None:
        """Raise `TalosError` if `load` could not take `data`. Every plugin is asked before anything is restored."""

    def load(self, data: Any) -> None:
        """Take back what `save` returned, as lists, dicts, numbers, text and bytes. The world is restored first."""

    def close(self) -> None:
        """Release what this plugin holds outside Python."""


class EntityRef(Protocol):
    """What a `ctx` handle's factory may rely on in the entity that it is given."""

    @property
    def handle(self) -> int: ...

    @property
    def id(self) -> str: ...
