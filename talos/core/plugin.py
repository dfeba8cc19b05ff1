"""The protocol by which a subsystem, or a user's own code, joins a game."""

from typing import Any, Protocol

from talos.errors import TalosError


class Plugin:
    """Adds systems, resources and `ctx` handles to a game, and saves whatever state it keeps outside the world.

    `name` keys its part of a snapshot and defaults to the class's name. Raise `version` when that part changes shape,
    and convert the older shapes in `migrate`.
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

    def migrate(self, data: Any, version: int) -> Any:
        """Return what an older `version` saved, as this one's `check` and `load` take it. It must change nothing."""
        raise TalosError(
            f"it was saved at version {version}, and is now at {self.version}; "
            f"give {type(self).__name__} a method migrate(data, version) that converts the older data"
        )

    def exposed(self) -> object:
        """Return data that differs whenever Python has changed this plugin's state between ticks.

        It is asked for twice in each call of `step`, so override it if `save` is slow.
        """
        return self.save()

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
