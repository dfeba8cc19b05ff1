"""`Walker`: a character's hands on the controls. It walks, jumps, rides and pushes, in 3D and in 2D."""

import math
from collections.abc import Callable

from talos.core.view import View
from talos.game.entity import Entity
from talos.math import Vec3
from talos.physics.components import Controller
from talos.physics.steering import Space
from talos.playtest.bots.atlas import Atlas, flat
from talos.playtest.bots.play import Controls, Play
from talos.playtest.bots.routes import FIRST_MOVER, TARGET, Hop, Mover, Routes
from talos.playtest.bots.terrain import DOWN, UP
from talos.playtest.bots.volumes import Box

Done = Callable[[], bool]
BEAT = 0.05  # seconds between thoughts, where it matters
_STRIDE = 0.2  # and on open ground
_STALL, _LONGEST_WAIT, _LONGEST_FLIGHT = 0.4, 15.0, 8.0  # seconds
_MOST_HOPS = 40
STILL = Vec3(0, 0, 0)


class Walker:
    """Its moves return whether they came off. `hurry` is whether it sprints when it need not."""

    def __init__(self, play: Play, atlas: Atlas, player: Entity) -> None:
        self.play, self.atlas, self.player, self.space = play, atlas, player, atlas.space
        self.body, self.hurry = player[Controller], True

    @property
    def place(self) -> Vec3:
        return self.play.place

    def push(self, velocity: Vec3, seconds: float, jump: bool = False, also: Controls | None = None) -> None:
        """Hold the stick that asks for a velocity."""
        game, body = self.play.game, self.body
        stick = self.space.to_map(velocity) / max(body.speed, 1e-3)
        sprint = stick.length() > 1.05 and body.sprint > 1 and game.input._knows("sprint")
        stick = (stick / body.sprint if sprint else stick).clamp_length(1)
        if self.space is Space.SOLID and body.input_basis == "camera":
            stick = stick.rotated(-game.world.resource(View).rotation.yaw())
        move = (stick.x, stick.y) if math.isfinite(stick.x + stick.y) else 0.0
        self.play.hold(seconds, {"move": move, "sprint": sprint, "jump": jump, **(also or {})})

    def top_speed(self) -> float:
        """Return how fast it goes when nothing calls for care."""
        body = self.body
        return body.speed * (max(body.sprint, 1) if self.hurry and self.play.game.input._knows("sprint") else 1)

    def settle(self) -> None:
        """Let go of the controls until it has landed."""
        until = self.play.seconds + _LONGEST_FLIGHT
        while not (self.body.grounded and self.play.falls.standing) and self.play.seconds < until:
            self.play.hold(BEAT)

    def travel(self, target: Box, done: Done) -> bool:
        """Get into a box, by whatever hops that takes. It plans afresh after each."""
        for _ in range(_MOST_HOPS):
            self.settle()
            if done():
                return True
            routes = self.atlas.routes(self.player)
            hops = routes.plan(self.atlas.locate(self.player, routes), self.place, target)
            if hops is None:
                return False
            hop = hops[0]
            routes.failures[hop.origin, hop.to] += hop.to != TARGET  # until it is known to have come off
            if not self._take(routes, hop, done):
                return done()
            if hop.to == TARGET:
                return True
            self.settle()
            if self.atlas.locate(self.player, routes) != hop.to:
                return done()
            routes.failures[hop.origin, hop.to] -= 1
        return False

    def walk(self, corners: list[Vec3], done: Done = lambda: False) -> bool:
        """Follow a route, dodging or jumping over what the mesh does not know of."""
        play, stalls = self.play, 0
        for index, corner in enumerate(corners):
            last, nearest, since = index == len(corners) - 1, math.inf, play.seconds
            while (far := (way := flat(corner - self.place, self.space)).length()) > (0.2 if last else 0.45):
                if done():
                    return True
                if far < nearest - 0.1:
                    nearest, since = far, play.seconds
                elif play.seconds - since > _STALL:
                    if (stalls := stalls + 1) > 3:
                        return False
                    aside = Vec3(-way.y, way.x, 0) if self.space is Space.TOP_DOWN else way.cross(UP)
                    dodge = way + aside * play.rng.choice((-2, 2)) * (self.space is not Space.SIDE_ON)
                    self.push(
                        dodge.normalized() * self.body.speed, 0.35, jump=stalls > 1 or self.space is Space.SIDE_ON
                    )
                    nearest, since = far, play.seconds
                    continue
                speed = min(self.top_speed(), self._stoppable(far if last else far + 0.3, self.body.acceleration))
                self.push(way * (speed / far), _STRIDE if far > 2.5 * speed * _STRIDE else BEAT)
        return True

    def shove(self, routes: Routes, crate: Mover, to: Vec3) -> bool:
        """Push a body as near to a place as it will go."""
        play, body = self.play, self.play.game[crate.id]
        arm = max(crate.box.size.x, crate.box.size.z) * 0.7 + self.body.radius
        first = nearest = flat(to - body.world_position, self.space).length()
        since = play.seconds
        while (
            body.alive
            and play.seconds - since < 1
            and (way := flat(to - body.world_position, self.space)).length() > arm
        ):
            ahead, offset = way.normalized(), flat(body.world_position - self.place, self.space)
            if offset.length() > arm + 0.6 or offset.normalized().dot(ahead) < 0.8:
                behind = (body.world_position - ahead * (arm + 0.2)).with_y(crate.box.low.y)
                if since < play.seconds - BEAT * 1.5 or not self.walk(routes.terrain.walk(self.place, behind)):
                    break
                since = play.seconds
                offset = flat(body.world_position - self.place, self.space)
            self.push((offset.normalized() * 2 - ahead).normalized() * self.body.speed, BEAT)
            if way.length() < nearest - 0.05:
                nearest, since = way.length(), play.seconds
        return nearest < first - 0.5

    def _take(self, routes: Routes, hop: Hop, done: Done) -> bool:
        on, onto = (routes.movers[at - FIRST_MOVER] if at >= FIRST_MOVER else None for at in (hop.origin, hop.to))
        if on is None and not self.walk(routes.terrain.walk(self.place, hop.start), done):
            return False
        if done():
            return True
        if hop.link is not None:
            action, hold = hop.link._press
            if action != "jump":
                self.push(
                    flat(hop.end - self.place, self.space) * 10, hold or BEAT, also={action: 1} if action else None
                )
                return self.walk([hop.end])
        end, across = hop.end, flat(hop.end - hop.start, self.space)
        if end.y < hop.start.y - 0.1 and 0.3 < across.length() < 3 * self.body.radius + 0.5:
            end += across.normalized() * self.body.radius  # or its round foot would stay on the ledge
        aim = self._top_of(onto) if onto else lambda: (end, STILL)
        if any(mover and not mover.pushable for mover in (on, onto)):
            until = self.play.seconds + _LONGEST_WAIT
            while not self._is_near(routes, *aim(), max(hop.strain + 0.15, 0.55)):
                if done() or self.play.seconds > until:
                    return done()
                self.play.hold(2 * BEAT)
        return self._leap(routes, aim, done, hop.link is not None or (hop.to != TARGET and on is not None))

    def _top_of(self, mover: Mover) -> Callable[[], tuple[Vec3, Vec3]]:
        """Return a function that gives where a body's top is, and how it is moving."""
        game, id = self.play.game, mover.id
        offset = Vec3(*mover.tops[0].tolist()) - game[id].world_position if id in game else STILL
        seen = [(game.time, Vec3(*mover.tops[0].tolist()), STILL)]

        def look() -> tuple[Vec3, Vec3]:
            then, was, _ = seen[0]
            if game.time > then and id in game:
                top = game[id].world_position + offset
                seen[0] = game.time, top, (top - was) / (game.time - then) if game.time - then < 0.5 else STILL
            return seen[0][1:]

        return look

    def _is_near(self, routes: Routes, end: Vec3, drift: Vec3, strain: float) -> bool:
        way = end - self.place
        later = way + drift * float(routes.reach.airtime(way.y))
        return max(float(routes.reach.strain(each)) for each in (way, later)) <= min(strain, 1)

    def _leap(self, routes: Routes, aim: Callable[[], tuple[Vec3, Vec3]], done: Done, eager: bool) -> bool:
        play, body, reach, until = self.play, self.body, routes.reach, self.play.seconds + 3
        fastest = reach.speed / 0.85
        while True:
            way = aim()[0] - self.place
            across = flat(way, self.space)
            far, rise = across.length(), 0.0 if self.space is Space.TOP_DOWN else way.y
            if done() or (far < 0.2 and abs(rise) < 0.15):
                return True
            if play.seconds > until:
                return False
            if far < 0.3 and rise < 0:  # straight down, through a one-way platform
                play.hold(0.2, {"move": (0, -1), "jump": 1})
                return True
            easy = far < 0.6 * fastest * float(reach.airtime(rise))
            if (easy and (rise > 0.1 or eager)) or body.blocked or not body.grounded or self._at_brink(across):
                break
            self.push(across.normalized() * min(fastest, self._stoppable(far, body.acceleration)), BEAT / 2)
        jump = body.blocked or rise > -0.3 or far > 0.6 * fastest * math.sqrt(-2 * rise / reach.gravity)
        began, floor = play.seconds, self.place.y
        while play.seconds - began < _LONGEST_FLIGHT and not done():
            flown = play.seconds - began
            if body.grounded and flown > 0.15 and (jump or flown > 1 or self.place.y < floor - 0.3):
                break
            end, drift = aim()
            way, climb = end - self.place, self.player.velocity.y
            if jump and not flown:
                climb = math.sqrt(2 * reach.gravity * reach.height)
            left = (climb + math.sqrt(max(climb**2 - 2 * reach.gravity * way.y, 0))) / reach.gravity
            across = flat(way, self.space)
            speed = min(across.length() / max(left * 0.75, 0.1), fastest)
            speed = min(speed, self._stoppable(across.length(), body.acceleration * body.air_control))
            self.push(across.normalized() * speed + flat(drift - body.drift, self.space), BEAT, jump and climb > 0)
        return True

    def _at_brink(self, way: Vec3) -> bool:
        if self.space is Space.TOP_DOWN:
            return False
        ahead = self.place + way.normalized() * 0.15 + UP * 0.5
        return self.play.game.raycast(ahead, DOWN, 0.6 + self.body.step_height, [self.player]) is None

    @staticmethod
    def _stoppable(distance: float, braking: float) -> float:
        """Return the speed from which it can stop within a distance, thinking once a beat."""
        return min(math.sqrt(1.2 * max(braking, 1) * distance), distance / (1.5 * BEAT))
