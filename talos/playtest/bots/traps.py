"""`stuck`: the player is somewhere with no way out. The map raises the suspicion, and trying to leave settles it."""

import math

import numpy as np

from talos.physics.components import Collider
from talos.playtest.bots.atlas import flat
from talos.playtest.bots.masher import buttons_of
from talos.playtest.bots.play import Play
from talos.playtest.bots.roamers import heading
from talos.playtest.bots.routes import FIRST_MOVER, Routes
from talos.playtest.bots.seeker import goals_left, triggers_of
from talos.playtest.bots.terrain import NOWHERE, UP
from talos.playtest.bots.walker import Walker
from talos.playtest.findings import Fault

_WAYS = 8
_LEEWAY = 1.5  # metres that a wedged character can still move
_SMALL = 60.0  # square metres, or side-on metres


def is_trapped(walker: Walker) -> bool:
    """Return whether the character is stuck, and report it if so. Asking may take some seconds of play."""
    play, atlas, player = walker.play, walker.atlas, walker.player
    if play.game.goals.complete or play.game.paused:
        return False
    routes = atlas.routes(player)
    island = atlas.locate(player, routes)
    if island == NOWHERE:
        return _is_wedged(walker)
    if not _is_dead_end(walker, routes, island):
        return False
    proof = atlas.proofs(player)[0]
    for each in atlas.proofs(player):
        if not _is_dead_end(walker, each, atlas.locate(player, each)):
            return False
    pit = proof.closure([(atlas.locate(player, proof), walker.place)])
    x, y, z = proof.terrain.points[np.isin(proof.terrain.islands, list(pit))].min(axis=0).tolist()
    key = f"{play.game.scene_path}:{x:.0f},{y:.0f},{z:.0f}"
    if ("stuck", key) not in play.sightings:
        began = play.ticks
        for way in range(_WAYS):
            _struggle(walker, way, 1.0)
            if walker.body.grounded and atlas.locate(player, proof) not in (*pit, NOWHERE):
                return False
        report_stuck(play, key, "is in a place that it cannot walk or jump out of", play.ticks - began)
    return True


def report_stuck(play: Play, key: str, how: str, ago: int) -> None:
    """Report the player as stuck where it is, after `ago` ticks of trying to leave."""
    x, y, z = play.place
    message = (
        f'"{play.player.id if play.player else "the player"}" {how}, at ({x:.1f}, {y:.1f}, {z:.1f}), and no button '
        "frees it; close the place off, add a way out, or teleport a player who gets there"
    )
    play.report(Fault("stuck", message, key), ago)


def surroundings(play: Play, radius: float) -> str:
    """Return a key for the place where the player is, made of the fixed colliders round it."""
    game = play.game
    near = game.overlap(Collider("sphere", radius=radius), play.place + UP * 0.5, [game.player])
    return f"{game.scene_path}:" + ",".join(sorted(each.entity.id for each in near if "rigidbody" not in each.entity))


def _is_dead_end(walker: Walker, routes: Routes, island: int) -> bool:
    """Return whether the player has lost its way back, for a pit or for somewhere that has none of the goals."""
    play, atlas, player, terrain = walker.play, walker.atlas, walker.player, routes.terrain
    start = terrain.snap(atlas.start, 1.5, 4.0)
    if NOWHERE in (island, start[0]) or island == start[0]:
        return False
    here = routes.closure([(island, walker.place)])
    if start[0] in here or any(each >= FIRST_MOVER and not routes.movers[each - FIRST_MOVER].pushable for each in here):
        return False
    goals = [atlas.target(player, goal, sure=False) for goal in goals_left(play)]
    triggers = [each for each in triggers_of(play) if (play.game.scene_path, each.id) not in play.touched]
    if any(routes.touches(here, box) for box in goals + [atlas.target(player, each, sure=False) for each in triggers]):
        return False
    if routes.leads_off(here):  # a fall may be the way back, and if it is not, that is the finding
        return False
    before = routes.closure([start])
    area, whole = (sum(terrain.areas.get(each, 0) for each in islands) for islands in (here, before))
    return any(routes.touches(before, box) for box in goals) or area < min(_SMALL, whole / 4)


def _is_wedged(walker: Walker) -> bool:
    play, place, began, blocked = walker.play, walker.place, walker.play.ticks, 0
    for way in range(_WAYS):
        blocked += _struggle(walker, way * 3, 0.6)
        if flat(walker.place - place, walker.space).length() > _LEEWAY or play.falls.falling:
            return False
    if blocked < _WAYS / 2:  # nothing is in its way, so it is the game that holds it still, as in a cutscene
        return False
    report_stuck(play, surroundings(play, _LEEWAY + 0.5), "is wedged", play.ticks - began)
    return True


def _struggle(walker: Walker, way: int, seconds: float) -> bool:
    """Run and jump one way, with a share of the other buttons. Return whether something was in the way."""
    velocity, blocked = heading(walker.space, way * math.tau / _WAYS + 0.1) * 99, False
    buttons = [each for each in buttons_of(walker.play.game) if each not in ("jump", "sprint", "pause")]
    for share, jump in ((0.15, False), (0.45, True), (0.05, False), (0.35, True)):
        also = dict.fromkeys(buttons[way % _WAYS :: _WAYS], 1.0) if not jump else None
        walker.push(velocity, seconds * share, jump, also)
        blocked |= walker.body.blocked
    return blocked
