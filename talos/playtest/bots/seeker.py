"""The seeker: goes to each goal in order, and to the triggers that may open the way. It finds `goal-unreachable`."""

from collections import Counter

import numpy as np

from talos.game.entity import Entity
from talos.math import Vec3
from talos.physics.components import Goal, RigidBody, Trigger
from talos.playtest.bots.atlas import flat
from talos.playtest.bots.play import Play
from talos.playtest.bots.routes import FIRST_MOVER, Hop, Routes
from talos.playtest.bots.terrain import UP
from talos.playtest.bots.volumes import Box, body_of, having
from talos.playtest.bots.walker import Walker
from talos.playtest.findings import Fault
from talos.playtest.tape import Moment

_TRIES = 4  # at one errand, until another has been done
_CONSIDERED = 12  # of the nearest triggers
_PATIENCE = 3  # seconds that it waits for a door


def goals_left(play: Play) -> list[Entity]:
    """Return the goals that are yet to be reached and have a volume to walk into, in order."""
    game = play.game
    return [game[goal.id] for goal in game.goals if not goal.reached and goal.id in game and Goal in game[goal.id]]


def triggers_of(play: Play) -> list[Entity]:
    """Return the triggers that a player could go to, which leaves out those that it carries."""
    game, player = play.game, play.player
    triggers = (game.entity(handle) for handle in having(game, Trigger))
    return [each for each in triggers if each != player and each.parent != player and Goal not in each]


class Seeker:
    """Of one scene. With `hasty` it leaves the triggers alone while the way to a goal is open."""

    def __init__(self, play: Play, hasty: bool) -> None:
        self._play, self._hasty, self._scene = play, hasty, play.game.scene_path
        self.best: Moment | None = None  # after its last success
        self.verdict_at: Moment | None = None  # where it gave up
        self._visited: set[str] = set()
        self._tries: Counter[str] = Counter()
        self._shoved: Counter[str] = Counter()
        self._waited = 0

    def seek(self, walker: Walker) -> bool:
        """Do one errand, and return whether there may be more."""
        play = self._play
        walker.settle()
        self._take_stock()
        if play.game.goals.complete:
            play.hold(2.0)  # for whatever the game does on a win
            return False
        routes = walker.atlas.routes(walker.player)
        island, errands = walker.atlas.locate(walker.player, routes), self._errands()
        shut = False
        for errand in errands:
            target = walker.atlas.target(walker.player, errand)
            if (hops := routes.plan(island, walker.place, target)) is None:
                continue
            if self._is_shut(walker, routes, hops) and self._waited < _PATIENCE:
                shut = True
                continue
            self._attempt(walker, errand, target)
            return True
        if any(self._fetch_a_step(walker, routes, island, errand) for errand in errands):
            return True
        if errands and self._waited < (
            _PATIENCE if shut else 2 * _PATIENCE * any(not each.pushable for each in routes.movers)
        ):
            self._waited += 1  # a door may be opening, or a platform be on its way somewhere new
            play.hold(1.0)
            return True
        return False

    def judge(self, walker: Walker) -> None:
        """Report the goals that no player could reach from anywhere that this one has stood."""
        play, atlas, player = self._play, walker.atlas, walker.player
        goals = [goal for goal in goals_left(play) if (self._scene, goal.id) not in play.reached]
        routes = atlas.routes(player)
        here = atlas.locate(player, routes)
        goals = [goal for goal in goals if routes.plan(here, walker.place, atlas.target(player, goal)) is None]
        if not goals:
            return
        stood = [atlas.start, walker.place, *(at for cell, at in play.footholds.items() if cell[0] == self._scene)]
        untried = [each for each in triggers_of(play) if (self._scene, each.id) not in play.touched]
        for proof in atlas.proofs(player):
            islands = proof.closure(proof.terrain.snap(place, 1.5, 2.0) for place in stood)
            if not islands or any(proof.touches(islands, atlas.target(player, each, sure=False)) for each in untried):
                return  # there is no telling what that trigger does
            goals = [goal for goal in goals if not proof.touches(islands, atlas.target(player, goal, sure=False))]
        for goal in goals:
            if body_of(play.game, goal.handle):  # it rides on something
                continue
            x, y, z = goal.world_position
            message = (
                f'no walk, jump, drop, link or ride leads to the goal "{goal.id}" at ({x:.1f}, {y:.1f}, {z:.1f}); '
                "open a way, move the goal, or add a navlink for a move that the game's own code gives the player"
            )
            play.report(Fault("goal-unreachable", message, f"{self._scene}:{goal.id}", (x, y, z)))

    def give_up(self, walker: Walker) -> None:
        """Go as near to the next goal as it can, which is where its replay and its picture should end."""
        if goals := goals_left(self._play):
            self.verdict_at = self._play.mark()
            routes = walker.atlas.routes(walker.player)
            points = routes.terrain.points[routes.terrain.islands == walker.atlas.locate(walker.player, routes)]
            if len(points):
                nearest = points[np.linalg.norm(points - goals[0].world_position, axis=1).argmin()]
                walker.walk(routes.terrain.walk(walker.place, Vec3(*nearest.tolist())))
                self.verdict_at = self._play.mark()

    def _take_stock(self) -> None:
        if fresh := self._play.entered - self._visited:
            self._visited |= fresh
            self._tries.clear()
            self._waited = 0
        self.best = self._play.mark() if fresh or self.best is None else self.best

    def _errands(self) -> list[Entity]:
        play, place = self._play, self._play.place
        triggers = [
            each for each in triggers_of(play) if each.id not in self._visited and self._tries[each.id] < _TRIES
        ]
        triggers.sort(key=lambda each: (self._tries[each.id] // 2, each.world_position.distance(place)))
        goals = [goal for goal in goals_left(play)[:1] if self._tries[goal.id] < _TRIES]
        hasty = self._hasty and all(self._tries[goal.id] < 2 for goal in goals)
        return goals + triggers[:_CONSIDERED] if hasty else triggers[:_CONSIDERED] + goals

    def _attempt(self, walker: Walker, errand: Entity, target: Box) -> None:
        play, id = self._play, errand.id
        self._tries[id] += 1
        is_goal = Goal in errand

        def done() -> bool:
            return play.game.goals[id].reached if is_goal and id in play.game.goals else id in play.entered

        if walker.travel(target, done):
            play.hold(0.05, {"interact": not is_goal and errand.alive})  # it may be a switch
        if done():
            play.entered.add(id)

    def _is_shut(self, walker: Walker, routes: Routes, hops: list[Hop]) -> bool:
        """Return whether a kinematic body stands across one of a route's walks, as a door does."""
        game, place, chest = self._play.game, walker.place, UP * (walker.body.height * 0.8)
        for hop in hops:
            for corner in routes.terrain.walk(place, hop.start) if hop.origin < FIRST_MOVER else ():
                if (way := corner - place).length() > 0.1:
                    hit = game.raycast(place + chest, way, way.length(), [walker.player])
                    body = body_of(game, hit.entity.handle) if hit else 0
                    if body and game.world.get(body, RigidBody).kind == "kinematic":
                        return True
                place = corner
            place = hop.end
        return False

    def _fetch_a_step(self, walker: Walker, routes: Routes, island: int, errand: Entity) -> bool:
        """Push a crate up to a ledge that is too high without it, and from which the errand can be done."""
        terrain, reach, target = routes.terrain, routes.reach, walker.atlas.target(walker.player, errand)
        crates = [each for each in routes.movers if each.pushable and self._shoved[each.id] < 2]
        known = routes.closure([(island, walker.place)]) if crates else set()
        options = []
        for crate in (each for each in crates if each.box.size.y <= reach.height + reach.grab):
            top = Vec3(*crate.tops[0].tolist())
            within = (terrain.points[:, 1] - top.y <= reach.height + reach.grab) & (terrain.points[:, 1] > top.y)
            for ledge in set(terrain.islands[within].tolist()) - known:
                points = terrain.points[within & (terrain.islands == ledge)]
                spot = Vec3(*points[np.linalg.norm(points - top, axis=1).argmin()].tolist())
                options.append((flat(spot - top, walker.space).length(), crate.id, ledge, spot, crate))
        for _, _, ledge, spot, crate in sorted(options, key=lambda option: option[:3])[:_CONSIDERED]:
            if routes.plan(ledge, spot, target) is not None:
                self._shoved[crate.id] += 1
                walker.shove(routes, crate, spot)
                return True
        return False
