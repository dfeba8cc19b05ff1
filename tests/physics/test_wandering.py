"""Seeded random walks, on which a character must never be inside anything, pass through it, hang, stick or creep."""

import math
from random import Random

import pytest

from talos import Collider, Controller, Quat, RigidBody, Vec2, Vec3
from talos.physics.backend import Capsule, Sieve

WAIST = Vec3(0, 0.9, 0)
CORE = Capsule(0.4 - 0.03, 0.5)  # all of it but its skin


class Wanderer:
    """Walks, sprints and jumps at random, and checks every tick."""

    def __init__(self, game, at, seed):
        self.game, self.rng, self.planar = game, Random(seed), game.meta.physics != "rapier"
        self.top_down = self.planar and not game.meta.gravity[1]
        # While anything in the level moves a character is never left to rest, which would hide any creep.
        game.spawn(Collider(), RigidBody("kinematic", velocity=(0, 1, 0)), position=(0, 500, 0))
        self.me = game.spawn(Controller(input="script", speed=10))
        self.me.teleport(at)
        self.controller = self.me[Controller]

    def go(self, move, ticks):
        """Return how far it got."""
        self.controller.move, start = move, self.me.position
        queries, others = self.game._plugins["physics"].queries, Sieve(exclude=frozenset([self.me.handle]))
        for _ in range(ticks):
            before = self.me.position + WAIST
            self.game.step()
            centre = self.me.position + WAIST
            step = centre - before
            assert not queries.overlaps(CORE, centre, others), f"inside something at {centre}"
            assert math.hypot(step.x, step.z) < 0.45 and step.y < 0.6, f"leapt by {step} from {before}"
            if step.length() > 0.01:
                assert not self.game.raycast(before, step, step.length(), exclude=self.me), f"went through at {before}"
        return self.me.position.distance(start)

    def way(self, angle):
        return (
            Vec2.from_angle(angle) if self.top_down or not self.planar else Vec2(math.copysign(1, math.cos(angle)), 0)
        )

    def leg(self):
        self.controller.jump = self.rng.random() < 0.4
        self.go(self.way(self.rng.uniform(0, math.tau)) * self.rng.choice([0.1, 0.4, 0.4, 1]), self.rng.randint(5, 50))

    def rest(self):
        """It comes down, stays exactly where it is, and can then leave."""
        for _ in range(30):
            if not self.go(Vec2(0, 0), 12) and self.controller.grounded:
                break
        assert self.controller.grounded, f"hangs at {self.me.position}"
        assert self.go(Vec2(0, 0), 20) == 0, f"creeps at {self.me.position}"
        self.controller.jump = True
        assert any(self.go(self.way(turn * math.tau / 8) * 0.4, 8) > 0.1 for turn in range(8)), "stuck"

    def wander(self, rounds):
        for _ in range(rounds):
            for _ in range(5):
                self.leg()
            self.rest()


def fence(game):
    for x, z in ((6, 0), (-6, 0), (0, 6), (0, -6))[: 4 if game.meta.physics == "rapier" else 2]:
        game.spawn(Collider(), position=(x, 10, z), scale=(1 if x else 13, 30, 1 if z else 13))


def clutter(game, seed, height=1.0):
    rng, solid = Random(seed), game.meta.physics == "rapier"
    for _ in range(22 if solid else 7):
        tilt = rng.choice([0, rng.uniform(-1, 1)])
        game.spawn(
            Collider(rng.choice(["box", "box", "box", "sphere", "capsule", "cylinder"])),
            position=(rng.uniform(-5, 5), rng.choice([0, 0, rng.uniform(0, 3 * height)]), rng.uniform(-5, 5) * solid),
            scale=(rng.uniform(0.1, 2.5), rng.uniform(0.1, 1.5), rng.uniform(0.1, 2.5)),
            rotation=Quat.from_euler(tilt * solid, rng.uniform(0, 3) * solid, tilt * rng.random()),
        )


def hills(project, seed, physics, shape="trimesh", roughness=0.5):
    """Return a game whose ground is a grid of uneven triangles."""
    rng, side = Random(seed), range(15)
    points = [f"v {x - 7} {rng.uniform(-roughness, roughness):.3f} {z - 7.3}" for z in side for x in side]
    corners = [15 * z + x + 1 for z in side[:-1] for x in side[:-1]]
    project.write("hills.obj", "\n".join(points + [f"f {n} {n + 15} {n + 16} {n + 1}" for n in corners]))
    ground = project.entity("ground", collider={"shape": shape, "asset": "hills"})
    scene = {"format": 1, "meta": {"physics": physics}, "entities": [ground]}
    project.write("scenes/main.scene.json", {**scene, "assets": {"hills": {"kind": "model", "path": "hills.obj"}}})
    game = project.load(strict=True)
    fence(game)
    return game


@pytest.mark.parametrize("seed", range(2))
def test_wandering_among_clutter(backend, ground, seed):
    fence(ground)
    clutter(ground, seed)
    Wanderer(ground, (0, 6, 0), seed).wander(4)


@pytest.mark.parametrize(("seed", "roughness"), [(0, 0.2), (1, 0.9)])
def test_wandering_over_uneven_triangles(backend, project, seed, roughness):
    Wanderer(hills(project, seed, backend, roughness=roughness), (0, 3, 0), seed).wander(4)


def test_it_crosses_the_seams_between_level_triangles_at_full_speed(backend, project):
    game = hills(project, 0, backend, roughness=0)
    me = game.spawn(Controller(input="script", speed=4, move=(0.8, -0.6)), position=(-4, 0, -3))
    game.step(9)
    for _ in range(120):
        game.step()
        assert me.velocity.x == pytest.approx(3.2) and abs(me.position.y) < 1e-3 and not me[Controller].blocked


def test_wandering_among_crates_and_moving_blocks_never_leaves_the_level(backend, ground):
    fence(ground)
    rng, solid = Random(0), backend == "rapier"
    for n in range(6):
        ground.spawn(Collider(), RigidBody(mass=10), position=(n * 1.5 - 4, 1, rng.uniform(-4, 4) * solid), scale=0.8)
    sweeper = ground.spawn(Collider(), RigidBody("kinematic"), position=(0, 1, 0), scale=(2, 0.5, 12))
    ground.add_system(lambda game, dt: setattr(sweeper, "position", (6 * math.sin(game.time), 1, 0)))
    me = ground.spawn(Controller(input="script", speed=8), position=(0, 3, 0))
    for _ in range(30):
        me[Controller].move, me[Controller].jump = Vec2.from_angle(rng.uniform(0, math.tau)), rng.random() < 0.3
        for _ in range(25):
            ground.step()
            assert max(abs(me.position.x), abs(me.position.z)) < 5.13 and me.position.y > -0.03


def test_wandering_in_a_room_seen_from_above(planar, project):
    project.scene(physics=planar, gravity=[0, 0, 0])
    game = project.load(strict=True)
    fence(game)
    for y in (-4, 8):
        game.spawn(Collider(), position=(0, y, 0), scale=(13, 1, 1))
    clutter(game, 0, height=2)
    Wanderer(game, (0, -3, 0), 0).wander(4)
