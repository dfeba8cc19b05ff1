"""`Atlas`: what the bots know of the level that a character is in, kept up as its colliders change."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import structs

from talos.core.hierarchy import world_pose
from talos.errors import TalosError
from talos.game.entity import Entity
from talos.math import Quat, Vec3
from talos.nav.links import Link
from talos.nav.survey import Survey, surveyed_cells, take_survey
from talos.physics.components import Collider, Controller, Goal, RigidBody, Trigger
from talos.physics.steering import Space
from talos.playtest.bots.play import Play
from talos.playtest.bots.routes import FIRST_MOVER, Mover, Reach, Routes
from talos.playtest.bots.terrain import Terrain
from talos.playtest.bots.volumes import Box, around, bodies_of, body_of, box_of
from talos.playtest.sources import sources_of

_MOST_SURVEYS = 6  # a scene whose fixed colliders never keep still is not baked for ever
_MOST_MOVERS, _NARROWEST, _MOST_TOPS = 16, 0.5, 60


class _Body(NamedTuple):
    """All that a `Mover` is worked out from. `tracked` counts the places where it has been seen."""

    id: str
    pushable: bool
    pose: tuple[Vec3, Quat, Vec3]
    parts: list[int]
    tracked: int


class Atlas:
    """Of one scene."""

    def __init__(self, play: Play) -> None:
        self._play, self._game = play, play.game
        self.space, self.start = Space.of(play.game.meta), play.place
        self.highest_jump = 0.0  # that has been seen, which a game's own code may make more than the controller's
        self._surveyed: tuple[object, Survey] | None = None  # with what it was taken from
        self._bodies: dict[str, tuple[_Body, Mover | None]] = {}  # each as it was last seen
        self._routes: dict[Survey, Routes] = {}
        self._proofs: dict[tuple[Survey, Reach], Routes] = {}
        self._generous: dict[Survey, Terrain] = {}
        self._latest: tuple[tuple[int, int, int], Routes] | None = None  # the bots ask several times between two ticks

    def reach(self, player: Entity) -> Reach:
        """Return the jumps that a bot trusts itself with."""
        game, body = self._game, player[Controller]
        height = body.jump_height if game.input._knows("jump") and self.space is not Space.TOP_DOWN else 0.0
        speed = body.speed * (max(body.sprint, 1) if game.input._knows("sprint") else 1)
        gravity = max(-game.meta.gravity[1] * body.gravity_scale, 0.1)
        return Reach(height, 0.85 * speed, gravity, 0.6 * body.radius, 2 * body.radius)

    def routes(self, player: Entity) -> Routes:
        """Return the ways through the level as it is."""
        now = self._play.ticks, self._game.input._loads, player.handle
        if self._latest is not None and self._latest[0] == now:
            return self._latest[1]
        survey = self._survey()
        if survey not in self._routes and len(self._routes) == _MOST_SURVEYS:
            survey = next(reversed(self._routes))
        if survey not in self._routes:
            terrain = Terrain(self._game, survey, player[Controller], opening=not self._routes)
            self._routes[survey] = Routes(terrain, self.reach(player), self._links(survey))
        routes = self._routes[survey]
        routes.movers = self._movers(player, _MOST_MOVERS)
        self._latest = now, routes
        return routes

    def proofs(self, player: Entity) -> list[Routes]:
        """Return routes that err on the player's side: for the level as it is, and without what its code may move."""
        survey, body, sure = self._survey(), player[Controller], self.reach(player)
        movers = self._movers(player, 4 * _MOST_MOVERS)
        boost = sum(sorted(mover.box.size.y for mover in movers if mover.pushable)[-2:])
        height, speed = max(sure.height, round(self.highest_jump, 1)), sure.speed / 0.85
        opened = structs.replace(
            survey, solids=tuple(each for each in survey.solids if not self._may_move(each.entity))
        )
        found = []
        for each in dict.fromkeys([survey, opened]):
            if each not in self._generous:
                self._generous[each] = Terrain(self._game, each, body, generous=True, opening=len(self._routes) < 2)
            slack = 2 * body.radius + speed * body.coyote_time + self._generous[each].spacing
            reach = Reach(height + round(boost, 1), speed, sure.gravity, body.radius + 0.1, slack)
            if (each, reach) not in self._proofs:
                self._proofs[each, reach] = Routes(self._generous[each], reach, self._links(survey), proving=True)
            found.append(self._proofs[each, reach])
            found[-1].movers = movers
        return found

    def locate(self, player: Entity, routes: Routes) -> int:
        """Return the island that a character stands on."""
        if body := body_of(self._game, player[Controller].ground):
            id = self._game._ids.id_of(body)
            for island, mover in enumerate(routes.movers, FIRST_MOVER):
                if mover.id == id:
                    return island
        return routes.terrain.snap(player.world_position)[0]

    def target(self, player: Entity, volume: Entity, sure: bool = True) -> Box:
        """Return where a character's feet are when it is well inside a goal or a trigger, or else just touches it."""
        box = box_of(self._game, volume.handle, Goal if Goal in volume else Trigger)
        half = box.size * (0.25 if sure else 0.5)
        low, high = box.centre - half, box.centre + half
        low = low.with_y(low.y - player[Controller].height * (0.75 if sure else 1))
        return Box(low, high) if self.space is Space.SOLID else Box(low.with_z(0), high.with_z(0))

    def _survey(self) -> Survey:
        cells = surveyed_cells(self._game)
        if self._surveyed is None or self._surveyed[0] != cells:
            try:
                self._surveyed = cells, take_survey(self._game)
            except TalosError:  # a collider is not finite, which is a finding of its own
                self._surveyed = cells, Survey((), (), ())
        return self._surveyed[1]

    def _links(self, survey: Survey) -> list[Link]:
        nav = self._game.meta.nav
        if self.space is Space.SIDE_ON or not (survey.links or (nav and nav.auto_links)):
            return []
        return self._game.nav.links if self._game.nav.exists else []

    def _movers(self, player: Entity, most: int) -> list[Mover]:
        if self.space is Space.TOP_DOWN:
            return []
        game, place, bodies = self._game, player.world_position, []
        for handle, parts in bodies_of(game).items():
            if math.isfinite(sum((pose := world_pose(game.world, handle))[0])):
                id, pushable = game._ids.id_of(handle), game.world.get(handle, RigidBody).kind == "dynamic"
                track = self._play.tracks.get((game.scene_path, id), ())
                bodies.append(_Body(id, pushable, pose, parts, len(track)))
        nearest = sorted(bodies, key=lambda each: (each.pushable, each.pose[0].distance(place)))[:most]
        for body in nearest:
            if self._bodies.get(body.id, (None, None))[0] != body:
                self._bodies[body.id] = body, self._mover(body)
        return [mover for id in sorted(body.id for body in nearest) if (mover := self._bodies[id][1])]

    def _mover(self, body: _Body) -> Mover | None:
        game, position = self._game, body.pose[0]
        box = around([box_of(game, handle, Collider) for handle in body.parts])
        if box is None or min(box.size.x, box.size.z if self.space is Space.SOLID else math.inf) < _NARROWEST:
            return None
        top = box.centre.with_y(box.high.y)
        track = list(self._play.tracks.get((game.scene_path, body.id), ()))
        places = np.array([position, *track[:: len(track) // _MOST_TOPS + 1]], np.float64)
        tops = (places + (top - position)) * (1, 1, self.space is Space.SOLID)
        stamp = body.id, len(track) if len(track) > 1 else tuple(round(part * 4) for part in top)
        return Mover(body.id, tops, box, body.pushable, stamp)

    def _may_move(self, id: str) -> bool:
        """Return whether a fixed collider has a behaviour, or the game's code names it: it may be a door."""
        entity: Entity | None = self._game[id]
        while entity is not None:
            named = (f"{quote}{name}{quote}" in self._code for name in (entity.id, *entity.tags) for quote in "\"'")
            if self._game._scripts.views(entity.handle) or any(named):
                return True
            entity = entity.parent
        return False

    @cached_property
    def _code(self) -> str:
        """The project's Python but for its tests, and the settings of the scene's behaviours."""
        game, texts = self._game, list(sources_of(self._game.project.root))
        texts += [repr(view.state) for handle in game.world.handles().tolist() for view in game._scripts.views(handle)]
        return "\n".join(texts)


def flat(way: Vec3, space: Space) -> Vec3:
    """Return the part of a way that is walked rather than jumped."""
    return space.to_world(*space.to_map(way))
