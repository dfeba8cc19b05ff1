"""All of the game's data. The systems that act on it are in ship.py, enemies.py and loot.py."""

from enum import Enum
from typing import Annotated

from msgspec import Meta

import talos
from talos import Vec3


@talos.component
class Rules:
    """What a round is made from. The scene gives these to the arena, and a restart reads them again."""

    crowd: Annotated[int, Meta(ge=0, le=1_000_000)] = 20_000
    seconds: Annotated[float, Meta(gt=0)] = 180.0
    hull: Annotated[float, Meta(gt=0)] = 100.0
    calm: Annotated[float, Meta(ge=0)] = 22.0  # seconds between surges


class Outcome(Enum):
    PLAYING = 0
    WON = 1
    LOST = 2


@talos.resource
class Round:
    outcome: Outcome = Outcome.PLAYING
    radius: float = 0.0  # of the arena
    time: float = 0.0
    seconds: float = 1.0  # that must be survived
    calm: float = 0.0
    surge: float = 0.0  # from 0, when only near enemies hunt, to 1, when all do
    missing: int = 0  # enemies still to hatch
    kills: int = 0

    @property
    def minutes(self) -> float:
        """Enemies get tougher and faster with these."""
        return self.time / 60


@talos.resource
class Player:
    """A resource, since every enemy and pickup needs it."""

    position: Vec3 = Vec3(0, 0, 0)
    yaw: float = 0.0
    hull: float = 100.0
    full_hull: float = 100.0
    hurt: float = 0.0  # seconds until it can be bitten again
    level: int = 1
    gems: int = 0  # towards the next level
    reload: float = 0.0  # seconds until the next volley
    recharge: float = 0.0  # seconds until the nova is ready

    @property
    def gems_needed(self) -> int:
        return 10 * self.level + 4 * self.level * self.level


@talos.component
class Ship: ...


@talos.component
class Enemy:
    health: float = 1.0
    size: float = 1.0
    anger: float = 0.0  # from 0, flocking, to 1, hunting


@talos.component
class Bullet:
    hits: int = 1  # left before it is spent


@talos.component
class Pickup:
    gems: int = 0
    repair: float = 0.0


@talos.component
class Fleeting:
    """Flies by its velocity, and shrinks away at the end of its life: bullets, sparks and pickups."""

    life: float = 1.0  # seconds
