"""Which entity each local player drives."""

from collections.abc import Callable

from talos.core.identity import Spawn
from talos.ecs import World


class Roster:
    """Read from the world's `Spawn` components, and kept until one of them changes."""

    def __init__(self, world: World, unmarked: Callable[[], int]) -> None:
        self._world, self._unmarked = world, unmarked
        self._spawns = world.query(Spawn)
        self._mark = 0
        self._entities: dict[int, int] = {}  # by player
        self._players: dict[int, int] = {}  # by entity

    @property
    def size(self) -> int:
        """The highest number that a player has."""
        self._catch_up()
        return max(self._entities, default=1)

    def entity_of(self, player: int) -> int:
        """Return the entity that a player drives, or 0."""
        self._catch_up()
        if player in self._entities:
            return self._entities[player]
        found = self._unmarked() if player == 1 else 0
        return 0 if found in self._players else found

    def player_of(self, entity: int) -> int:
        """Return the number of the player who drives an entity, or 0."""
        self._catch_up()
        if entity in self._players:
            return self._players[entity]
        return 1 if entity and 1 not in self._entities and entity == self._unmarked() else 0

    def _catch_up(self) -> None:
        world, spawns = self._world, self._spawns
        if spawns._was_written(self._mark):  # as it is when one has come or gone
            self._entities = {}
            for handle in sorted(spawns.handles().tolist(), key=world._serial):
                self._entities.setdefault(world.get(handle, Spawn).player, handle)
            self._players = {handle: player for player, handle in self._entities.items()}
            self._mark = world._mark()
