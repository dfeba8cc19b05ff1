"""`fell-out-of-world`: the player goes on falling below the level, and the game does nothing about it."""

import math

import numpy as np

from talos.game.entity import Entity
from talos.game.game import Game
from talos.math import Vec3
from talos.physics.components import Collider, Controller, RigidBody
from talos.physics.steering import Space
from talos.physics.vehicle import Vehicle
from talos.playtest.bots.volumes import Box, around, body_of, box_of, having
from talos.playtest.findings import Fault

GRACE = 2.5  # seconds that the game has to bring the player back
_DEPTH = 10.0  # metres under the lowest collider at which a level without bounds ends
_COLUMNS, _FINEST = 100, 0.5  # across the level, in the search for holes; and their least width in metres
_DROPPED = 0.5  # metres


class Falls:
    """Watches the player in one scene."""

    def __init__(self, game: Game) -> None:
        self._game, self._space = game, Space.of(game.meta)
        self.standing = True
        self._way: list[tuple[Vec3, int]] = []  # places and frames, from where it last stood
        self._out: float | None = None  # since when
        self._level: Box | None = None

    @property
    def falling(self) -> bool:
        """Whether the player is in the air, and lower than where it left the ground."""
        return len(self._way) > 1 and self._way[-1][0].y < self._way[0][0].y - _DROPPED

    def reset(self) -> None:
        """Forget the player's way so far."""
        self._way, self._out, self.standing = [], None, False

    def look(self, player: Entity) -> tuple[Fault, int] | None:
        """Return a fall that has gone on too long, and how many ticks ago it began."""
        game, world, place = self._game, self._game.world, player.world_position
        if world.has(player.handle, Controller):
            self.standing = world.get(player.handle, Controller).grounded
        elif world.has(player.handle, Vehicle):
            self.standing = world.get(player.handle, Vehicle).wheels_on_ground > 0
        if not math.isfinite(sum(place)):
            return None
        if self._space is Space.TOP_DOWN:
            bounds = game.meta.bounds
            self.standing = not bounds or all(bounds[0][axis] <= place[axis] <= bounds[1][axis] for axis in (0, 1))
        sinking = self._space is Space.TOP_DOWN or bool(self._way and place.y < self._way[-1][0].y)
        if self.standing:
            self._way = []
        self._way.append((place, game.frame))
        if self.standing or not sinking or not self._beyond(place):
            self._out = None
        elif self._out is None:
            self._out = game.time
        elif game.time - self._out > GRACE:
            return self._fault(player)
        return None

    def _beyond(self, place: Vec3) -> bool:
        if self._space is Space.TOP_DOWN:
            return True
        if bounds := self._game.meta.bounds:
            return place.y < bounds[0][1]
        if place.y > self._way[0][0].y - _DEPTH:
            return False
        return (level := self._extent()) is None or place.y < level.low.y - _DEPTH

    def _extent(self) -> Box | None:
        if self._level is None:
            game = self._game
            fixed = (each for each in having(game, Collider) if each != game.player)
            self._level = around([box_of(game, handle, Collider) for handle in fixed if not _loose(game, handle)])
        return self._level

    def _fault(self, player: Entity) -> tuple[Fault, int]:
        game, (x, y, z) = self._game, self._way[0][0]
        hole = "edge" if self._space is Space.TOP_DOWN else self._hole(player)
        how = "left meta.bounds" if self._space is Space.TOP_DOWN else "fell out of the level"
        where = "over its edge" if hole == "edge" else "through a gap in its colliders"
        message = (
            f'"{player.id}" {how} {where}, from ({x:.1f}, {y:.1f}, {z:.1f}), and nothing brought it back; '
            "give the floor or a wall there a collider, or teleport a player who falls"
        )
        frame = next((frame for place, frame in self._way if place.y < y - _DROPPED), self._way[0][1])
        return Fault("fell-out-of-world", message, f"{game.scene_path}:{hole}", (x, y, z)), game.frame - frame

    def _hole(self, player: Entity) -> str:
        """Name the stretch of nothing that the player fell into, whichever side it came from."""
        if (level := self._extent()) is None:
            return "edge"
        low, size, flat = level.low, level.size, self._space is not Space.SOLID
        step = max(_FINEST, max(size.x, size.z) / _COLUMNS)
        across, along = math.ceil(size.x / step), 1 if flat else math.ceil(size.z / step)
        xs, zs = np.meshgrid(np.arange(across) + 0.5, np.arange(along) + 0.5, indexing="ij")
        top = self._way[0][0].y + 1
        origins = np.stack([low.x + xs * step, np.full_like(xs, top), low.z + zs * step], axis=-1).reshape(-1, 3)
        hits = self._game.raycast_batch(origins, (0, -1, 0), max(top - low.y, 1), exclude=[player])
        empty = ~hits.hit.reshape(across, along)
        for place, _ in self._way:
            cell = math.floor((place.x - low.x) / step), 0 if flat else math.floor((place.z - low.z) / step)
            if not (0 <= cell[0] < across and 0 <= cell[1] < along):
                return "edge"
            if empty[cell]:
                break
        else:
            return f"{round(self._way[0][0].x / 4)},{round(self._way[0][0].z / 4)}"
        found, frontier = {cell}, [cell]
        while frontier:
            x, z = frontier.pop()
            for near in ((x - 1, z), (x + 1, z)) + (() if flat else ((x, z - 1), (x, z + 1))):
                if not (0 <= near[0] < across and 0 <= near[1] < along):
                    return "edge"
                if near not in found and empty[near]:
                    found.add(near)
                    frontier.append(near)
        return "{},{}".format(*min(found))


def _loose(game: Game, handle: int) -> bool:
    return (body := body_of(game, handle)) != 0 and game.world.get(body, RigidBody).kind == "dynamic"
