"""Drives a vehicle: through the goals and triggers in turn, or off to somewhere new, or badly on purpose."""

import math

from talos.game.entity import Entity
from talos.math import Quat, Vec3
from talos.physics.vehicle import Vehicle
from talos.playtest.bots.masher import buttons_of
from talos.playtest.bots.play import Play
from talos.playtest.bots.seeker import goals_left, triggers_of
from talos.playtest.bots.traps import report_stuck, surroundings

_BEAT = 0.1  # seconds
_FEELERS = (0.0, 0.3, -0.3, 0.6, -0.6, 1.0, -1.0)  # radians from the way that it wants
_LEEWAY = 2.0  # metres


def race(play: Play, car: Entity, passed: set[str]) -> bool:
    """Drive to the next goal, or else to the handiest trigger not yet `passed`. Return whether there was one."""
    passed |= play.entered
    place, ahead = play.place, car.rotation.rotate(Vec3(0, 0, -1))

    def trouble(volume: Entity) -> float:
        way = volume.world_position - place
        return way.length() * (2 - way.normalized().dot(ahead))

    errands = [goal for goal in goals_left(play) if goal.id not in passed]
    errands = errands or sorted((each for each in triggers_of(play) if each.id not in passed), key=trouble)
    if not errands:
        return False
    passed.add(errands[0].id)
    _drive(play, car, errands[0].world_position, errands[0].id)
    return True


def cruise(play: Play, car: Entity) -> None:
    """Drive to the least seen of a few places round about."""
    angles = [play.rng.uniform(0, math.tau) for _ in range(6)]
    ways = [Vec3(math.cos(angle), 0, math.sin(angle)) for angle in angles]
    way = min(ways, key=lambda way: sum(play.visits[play.cell(play.place + way * far)] for far in range(4, 60, 2)))
    _drive(play, car, play.place + way * 60)


def swerve(play: Play) -> None:
    """Ram whatever is ahead, with the wheel and the buttons thrown about."""
    rng, buttons = play.rng, buttons_of(play.game)
    for _ in range(4):
        controls = {rng.choice(("throttle", "throttle", "brake")): 1.0, "steer": rng.choice((-1.0, 0.0, 1.0))}
        if buttons and rng.random() < 0.3:
            controls[rng.choice(buttons)] = 1.0
        play.hold(rng.uniform(0.4, 1.5), controls)


def is_stranded(play: Play, car: Entity) -> bool:
    """Return whether a vehicle at rest cannot be moved, and report it if so."""
    place, began, buttons = play.place, play.ticks, buttons_of(play.game)
    if abs(car[Vehicle].speed) > 0.5 or play.game.goals.complete:
        return False
    heeded = False
    for attempt in range(10):
        controls = {"brake" if attempt % 2 else "throttle": 1.0, "steer": attempt % 3 - 1.0}
        play.hold(1.2, controls)
        heeded |= bool(car[Vehicle].throttle) and car["rigidbody"].kind == "dynamic"
        if play.place.distance(place) > _LEEWAY:
            return False
        play.hold(_BEAT, dict.fromkeys(buttons[attempt::10], 1.0))
    if not heeded or (car[Vehicle].wheels_on_ground == 4 and len(play.game.contacts(car)) == 0):
        return False  # the game holds it, as before a start
    upset = car[Vehicle].wheels_on_ground == 0 and car.rotation.rotate(Vec3(0, 1, 0)).y < 0.5
    key = f"{play.game.scene_path}:overturned" if upset else surroundings(play, 2 * _LEEWAY)
    report_stuck(play, key, "has overturned" if upset else "cannot drive away", play.ticks - began)
    return True


def _drive(play: Play, car: Entity, to: Vec3, volume: str = "") -> None:
    vehicle, stalled = car[Vehicle], 0
    until = play.seconds + 6 + to.distance(play.place) / 8
    while play.seconds < until and volume not in play.entered and (way := (to - play.place).with_y(0)).length() > 2:
        way = _open_way(play, car, way, 6 + abs(vehicle.speed))
        seen = car.rotation.inverse().rotate(way)
        angle = math.atan2(seen.x, -seen.z)
        steer, fast = max(-1.0, min(2 * angle, 1.0)), vehicle.speed > 6 + 30 * max(0.0, 1 - abs(angle))
        play.hold(_BEAT, {"brake" if fast else "throttle": 1, "steer": steer})
        stalled = stalled + 1 if abs(vehicle.speed) < 0.5 else 0
        if stalled * _BEAT > 1:
            play.hold(1.2, {"brake": 1, "steer": -steer})
            stalled = 0


def _open_way(play: Play, car: Entity, way: Vec3, sight: float) -> Vec3:
    for angle in _FEELERS:
        turned = Quat.from_yaw(angle).rotate(way)
        hit = play.game.raycast(play.place, turned, min(sight, way.length()), [car])
        if hit is None or hit.normal.y > 0.5:
            return turned
    return way
