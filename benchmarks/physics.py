"""What the engine adds to its solvers: a big pile, a field of sleepers, and making bodies."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pymunk
import rapier3d as rp

import talos
from benchmarks.report import Figure, duration
from talos import Collider, Controller, RigidBody, Transform
from talos.physics.backend import CAPABILITIES, Triple
from talos.physics.munk.solver import new_space

BACKENDS = ("rapier", "rapier-2d", "pymunk")
GRAVITY, DT = (0.0, -9.81, 0.0), 1 / 60
FLOOR = (400.0, 1.0, 400.0)
Step = Callable[[], object]
Stick = Callable[[int], tuple[float, float]]
STICKS: dict[str, Stick] = {
    "stands": lambda frame: (0, 0),
    "walks straight": lambda frame: (-1, 0),
    "weaves": lambda frame: (math.sin(frame / 20), math.cos(frame / 20)),  # its velocity changes in every tick
}


def pile(planar: bool) -> list[Triple]:
    """Return where 1,000 unit boxes start: in staggered layers, a little apart, so that they drop onto each other."""
    across, deep = (50, 1) if planar else (10, 10)
    jitter = np.random.default_rng(1).uniform(-0.02, 0.02, 1000).tolist()
    places = []
    for number, nudge in enumerate(jitter):
        layer, at = divmod(number, across * deep)
        shift = 0.4 * (layer % 2)
        x, z = at % across * 1.1 + shift + nudge, 0.0 if planar else at // across * 1.1 + shift
        places.append((x, 0.6 + layer * 1.1, z))
    return places


def with_talos(physics: str, places: list[Triple]) -> talos.Game:
    game = talos.Game(physics=physics)
    game.spawn(Collider(size=FLOOR), position=(0, -0.5, 0))
    if places:
        game.world.spawn_batch(len(places), Transform(), Collider(), RigidBody())[Transform].position[:] = places
    return game


def bare_rapier(places: list[Triple], planar: bool) -> Step:
    world = rp.PhysicsWorld(gravity=GRAVITY)  # on the one-worker pool that the game has started
    world.physics_pipeline.counters.disable()
    floor = rp.Collider.cuboid(*(side / 2 for side in FLOOR))
    ground = world.add_body(rp.RigidBody.fixed(), colliders=[floor.translation((0, -0.5, 0))])
    for place in places:
        body = world.add_body(rp.RigidBody.dynamic().translation(place), colliders=[rp.Collider.cuboid(0.5, 0.5, 0.5)])
        if planar:
            world.rigid_bodies[body].enabled_rotations = (False, False, True)
            world.impulse_joints.insert(ground, body, rp.GenericJoint(rp.JointAxesMask.LIN_Z), True)
    return world.step


def bare_pymunk(places: list[Triple]) -> Step:
    space = new_space(GRAVITY)  # empty, with the engine's iterations and tolerances
    shapes = [pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(-FLOOR[0] / 2, -1, FLOOR[0] / 2, 0))]
    for x, y, _ in places:
        body = pymunk.Body(1, 1 / 6)
        body.position = x, y
        space.add(body)
        shapes.append(pymunk.Poly.create_box(body, (1, 1)))
    for shape in shapes:
        shape.friction = 0.5**0.5  # pymunk multiplies a pair's
    space.add(*shapes)
    return partial(space.step, DT)


def timed(work: Step) -> float:
    """Return the processor time of one call. A tick cannot be repeated for its best time, as `timing.race` would."""
    start = time.process_time()
    work()
    return time.process_time() - start


def in_turn(ticks: int, *steps: Step) -> list[list[float]]:
    """Return the time of each one's every tick. They take turns, so that a slow spell falls on all of them."""
    return [list(times) for times in zip(*([timed(step) for step in steps] for _ in range(ticks)), strict=True)]


def piled(physics: str) -> Iterator[Figure]:
    planar = CAPABILITIES[physics].planar
    places = pile(planar)
    with with_talos(physics, places) as game:
        game.step()
        bare = bare_pymunk(places) if physics == "pymunk" else bare_rapier(places, planar)
        bare()
        landing = [statistics.mean(times) for times in in_turn(60, game.step, bare)]
        settling = [statistics.median(times) for times in in_turn(60, game.step, bare)]
    for state, (ours, theirs), judged in (("piled and awake", settling, True), ("while they land", landing, False)):
        ratio = ours / theirs
        work, beside = f"`{physics}`: a tick of 1,000 boxes, {state}", f"its bare step {duration(theirs)}"
        target = ("within 1.5 times", ratio <= 1.5) if judged else ("", None)
        yield Figure(work, duration(ours), f"{beside}: {ratio:.2f} times", *target)


def field(planar: bool, count: int = 10_000) -> list[Triple]:
    """Return where boxes stand apart on the floor; in 2D, where there is less room, in stacks of four."""
    if planar:
        return [(number // 4 * 1.5 + 250, 0.5 + number % 4, 0.0) for number in range(count)]
    return [(number % 100 * 1.5 + 20, 0.5, number // 100 * 1.5) for number in range(count)]


def calls_in(work: Step) -> int:
    """Return how many functions, Python's or built in, are called from Python during some work."""
    calls = [0]

    def count(frame: object, event: str, argument: object) -> None:
        calls[0] += event in ("call", "c_call")

    sys.setprofile(count)
    try:
        work()
    finally:
        sys.setprofile(None)
    return calls[0]


def steered(game: talos.Game, stick: Stick) -> None:
    game.input.axis("move", stick(game.frame), frames=1)
    game.step()


def sleepers(physics: str) -> Iterator[Figure]:
    places = field(CAPABILITIES[physics].planar)
    with with_talos(physics, places) as full, with_talos(physics, []) as empty:
        for game in (full, empty):
            for tile in range(1, 11):
                game.spawn(Collider(size=FLOOR), position=(tile * FLOOR[0], -0.5, 0))
        made = timed(full._ready) / len(places)
        yield Figure(f"`{physics}`: adding a body and its collider", duration(made))
        for game in (full, empty):
            game.spawn(Controller(input_basis="world"))
            game.step(240)
        extra = calls_in(full.step) - calls_in(empty.step)
        yield Figure(
            f"`{physics}`: Python calls that 10,000 sleepers add", str(extra), target="none for each", met=extra < 100
        )
        for doing, stick in STICKS.items():
            steps = (partial(steered, game, stick) for game in (full, empty))
            ours, alone = map(statistics.median, in_turn(200, *steps))
            work = f"`{physics}`: what they add to a tick in which a character {doing}"
            added = max(ours - alone, 0)
            yield Figure(work, duration(added), f"without them {duration(alone)}", "under 0.3 ms", added < 3e-4)


def measure() -> Iterator[Figure]:
    for physics in BACKENDS:
        yield from piled(physics)
    for physics in BACKENDS:
        yield from sleepers(physics)
