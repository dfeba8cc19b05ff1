"""`Game` and what game code holds: entities, behaviours and their `ctx`, and snapshots."""

from talos.game.behavior import Behavior
from talos.game.casts import Hit
from talos.game.context import Context
from talos.game.entity import Entity
from talos.game.game import Game
from talos.game.loading import check, load
from talos.game.snapshot import Snapshot

__all__ = ["Behavior", "Context", "Entity", "Game", "Hit", "Snapshot", "check", "load"]
