"""The explorer, who goes where nobody has been, and the prodder, who tries odd moves at walls and edges."""

import math

import numpy as np

from talos.math import Vec3
from talos.physics.steering import Space
from talos.playtest.bots.masher import buttons_of
from talos.playtest.bots.play import CELL
from talos.playtest.bots.routes import Routes
from talos.playtest.bots.terrain import DOWN, UP
from talos.playtest.bots.volumes import Box
from talos.playtest.bots.walker import STILL, Walker

_SAMPLED = 60  # spots that are weighed for each choice
_NEAR = Vec3(0.3, 0.3, 0.3)


def explore(walker: Walker) -> None:
    """Go to a spot that has been seen little, on an island that has been seen little if there is one."""
    play = walker.play
    walker.hurry = play.rng.random() < 0.7
    routes = walker.atlas.routes(walker.player)
    terrain = routes.terrain
    if not (spots := _within_reach(walker, routes)):
        wander(walker)
        return
    seen = {terrain.snap(haunt.place)[0] for haunt in play.haunts.values()}
    fresh = [spot for spot in spots if terrain.islands[spot] not in seen]

    def dullness(spot: int) -> float:
        x, y, z = point = terrain.points[spot].tolist()
        near = ((x + dx * CELL, y, z + dz * CELL) for dx, dz in ((0, 0), (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)))
        return sum(min(play.visits[play.cell(each)], 2) for each in near) + abs(math.dist(point, walker.place) - 12) / 6

    pool = fresh if fresh and play.rng.random() < 0.6 else spots
    _go_to(walker, routes, min(play.rng.choices(pool, k=_SAMPLED), key=dullness))


def prod(walker: Walker, prodded: set[tuple[int, ...]]) -> None:
    """Go to a rim that has not been tried, a brink rather than a wall, and do what no sensible player would."""
    play, rng = walker.play, walker.play.rng
    walker.hurry = True
    routes = walker.atlas.routes(walker.player)
    terrain = routes.terrain
    rims = [spot for spot in _within_reach(walker, routes) if terrain.outward[spot].any()]
    if not rims:
        wander(walker)
        return

    def patch(spot: int) -> tuple[int, ...]:
        return tuple((terrain.points[spot] // (2 * CELL)).astype(int).tolist())

    def dullness(spot: int) -> float:
        point, outward = Vec3(*terrain.points[spot].tolist()), Vec3(*terrain.outward[spot].tolist())
        beyond = point + outward * (walker.body.radius + 0.8) + UP * 0.5
        open_ = walker.space is Space.TOP_DOWN or play.game.raycast(beyond, DOWN, 3) is None
        brink = open_ and terrain.is_clear(point + UP * 0.5, beyond)
        return 60 * (patch(spot) in prodded) - 30 * brink + point.distance(walker.place)

    spot = min(rng.choices(rims, k=_SAMPLED), key=dullness)
    prodded.add(patch(spot))
    _go_to(walker, routes, spot)
    play.mark()
    outward = Vec3(*terrain.outward[spot].tolist())
    walker.push(outward * rng.choice((walker.body.speed, 99)), 0.6)
    for _ in range(rng.randint(2, 4)):
        if play.falls.falling:
            return
        _odd_move(walker, outward)


def wander(walker: Walker) -> None:
    """Make a few moves in any direction, where there is no map to go by."""
    way = heading(walker.space, walker.play.rng.uniform(0, math.tau))
    walker.push(way * 99, walker.play.rng.uniform(0.5, 2))
    _odd_move(walker, way)


def heading(space: Space, angle: float) -> Vec3:
    """Return a direction that a character can walk in."""
    x, y = math.cos(angle), math.sin(angle)
    return Vec3(math.copysign(1, x), 0, 0) if space is Space.SIDE_ON else space.to_world(x, y)


def _odd_move(walker: Walker, outward: Vec3) -> None:
    play, rng, space = walker.play, walker.play.rng, walker.space
    turned = space.to_world(*space.to_map(outward).rotated(rng.choice((-1.1, -0.5, 0.5, 1.1))))
    look = {"look": (rng.uniform(-1, 1), rng.uniform(-1, 1))}
    move = rng.choice(("jump", "scrape", "hammer", "shake", "run-up", "button"))
    if move == "jump":
        walker.push(outward * 99, 0.6, jump=True)
    elif move == "scrape":
        walker.push(turned * 99, 0.8, also=look)
    elif move == "hammer":
        floor, highest = walker.place.y, 0.0
        standing = walker.body.grounded
        for beat in range(6):
            walker.push(STILL, 0.05 if beat % 2 else 0.3, jump=beat % 2 == 0)
            highest = max(highest, walker.place.y - floor)
        if standing and highest > walker.body.jump_height + 0.2:
            walker.atlas.highest_jump = max(walker.atlas.highest_jump, 2 * walker.body.jump_height, highest)
    elif move == "shake":
        for beat in range(6):
            walker.push(turned * (99 if beat % 2 else -99), 0.1, also=look)
    elif move == "run-up":
        walker.push(outward * -99, 0.3)
        walker.push(outward * 99, 0.2)
        walker.push(turned * 99, 0.6, jump=True)
    elif buttons := buttons_of(play.game):
        walker.push(turned * walker.body.speed, 0.3, also={rng.choice(buttons): 1})


def _within_reach(walker: Walker, routes: Routes) -> list[int]:
    islands = routes.closure([(walker.atlas.locate(walker.player, routes), walker.place)])
    spots: list[int] = np.flatnonzero(np.isin(routes.terrain.islands, list(islands))).tolist()
    return spots


def _go_to(walker: Walker, routes: Routes, spot: int) -> None:
    point, until = Vec3(*routes.terrain.points[spot].tolist()), walker.play.seconds + 10
    walker.play.visits[walker.play.cell(point)] += 1  # so that one which it fails to get to loses its charm
    walker.travel(Box(point - _NEAR, point + _NEAR), lambda: walker.play.seconds > until)
