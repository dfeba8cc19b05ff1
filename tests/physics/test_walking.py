"""A character's capsule against the bare solver."""

import math
from itertools import pairwise
from random import Random

import pytest
from pytest import approx

from talos.math import Quat, Vec3
from talos.physics.backend import Box, Part, PartSpec, Pose, Role, find_backend
from talos.physics.walking import Walker

DT = 1 / 60
STILL, AHEAD, BACK = Vec3(0, 0, 0), Vec3(0, 0, -4), Vec3(0, 0, 4)
FLOOR = (0, -0.5, 0), (40, 1, 40)


def tilted(degrees, axis=(1, 0, 0)):
    return Quat.from_axis_angle(axis, math.radians(degrees))


class Hiker:
    """A character among fixed boxes, each given as a centre, a size and perhaps a rotation."""

    def __init__(self, *boxes, at=(0, 0, 0), step=0.35):
        backend = find_backend("rapier")((0, -9.81, 0), DT)
        for entity, (centre, size, *rotation) in enumerate(boxes, 1):
            shape = Box(tuple(side / 2 for side in size))
            backend.add_part(Part(entity, Role.SOLID), PartSpec(shape, Pose(centre, *rotation)))
        backend.refresh()
        self.walker = Walker(backend, 99, radius=0.4, height=1.8, step=step, slope=45)
        self.feet, self.rise, self.grounded = Vec3(*at), 0.0, False
        self.go(STILL, 1)

    def go(self, velocity, ticks):
        """Return its feet after each tick, and note whether it ever left the ground."""
        trail, self.flew = [], False
        for _ in range(ticks):
            stride = self.walker.stride(self.feet, velocity.with_y(self.rise), self.grounded, -9.81, DT)
            self.feet, self.rise, self.grounded = stride.feet, stride.velocity.y, bool(stride.ground)
            self.flew |= not self.grounded
            trail.append(self.feet)
        return trail


@pytest.mark.parametrize("width", [40, 1000])
def test_it_walks_level_and_at_full_speed_on_a_floor_of_any_size(width):
    hiker = Hiker(((0, -0.5, 0), (width, 1, width)))
    trail = hiker.go(Vec3(2.4, 0, -3.2), 240)
    assert trail[-1] == approx((9.6, 0, -12.8), abs=0.02)
    assert max(abs(feet.y) for feet in trail) < 0.002 and not hiker.flew


def test_it_crosses_the_seams_between_tiles():
    hiker = Hiker(*(((0, -0.5, -n), (1, 1, 1)) for n in range(10)))
    assert hiker.go(AHEAD, 120)[-1] == approx((0, 0, -8), abs=0.01) and not hiker.flew


@pytest.mark.parametrize("speed", [0.3, 4, 12])
@pytest.mark.parametrize(("rise", "climbs"), [(0.1, True), (0.35, True), (0.38, False), (0.6, False)])
def test_it_climbs_a_step_no_higher_than_its_limit(rise, climbs, speed):
    hiker = Hiker(FLOOR, ((0, rise / 2, -5), (6, rise, 8)))
    end = hiker.go(Vec3(0, 0, -speed), round(3 / speed / DT))[-1]
    assert end == approx((0, rise, -3) if climbs else (0, 0, -0.6), abs=0.05)


def test_it_keeps_to_steep_stairs_up_and_down():
    stairs = [((0, 0.15 + 0.3 * n, -6 - 0.3 * n), (4, 0.3, 10)) for n in range(8)]
    hiker = Hiker(FLOOR, *stairs)
    assert hiker.go(AHEAD, 75)[-1].y == approx(2.4, abs=0.01) and not hiker.flew
    assert hiker.go(BACK, 75)[-1].y == approx(0, abs=0.01) and not hiker.flew


def test_it_does_not_step_up_into_a_ceiling():
    hiker = Hiker(FLOOR, ((0, 0.15, -5), (6, 0.3, 8)), ((0, 2.5, 0), (20, 1, 20)))
    trail = hiker.go(AHEAD, 60)
    assert max(feet.y for feet in trail) < 0.21 and trail[-1].z > -1


@pytest.mark.parametrize(("degrees", "climbs"), [(10, True), (44, True), (47, False), (80, False)])
def test_it_climbs_a_slope_no_steeper_than_its_limit(degrees, climbs):
    hiker = Hiker(FLOOR, ((0, 0, -3), (6, 0.2, 30), tilted(degrees)))
    assert (hiker.go(AHEAD, 120)[-1].y > 0.5) == climbs and not hiker.flew
    assert hiker.go(BACK, 120)[-1].y == approx(0, abs=0.01) and not hiker.flew


def test_it_stands_on_a_slope_without_creeping():
    hiker = Hiker(((0, 0, 0), (20, 0.2, 20), tilted(40)), at=(0, 1, 0))
    landed = hiker.go(STILL, 60)[-1]
    assert set(hiker.go(STILL, 600)) == {landed} and (landed.x, landed.z) == (0, 0)


def test_it_slides_off_a_slope_that_is_too_steep():
    hiker = Hiker(FLOOR, ((0, 0, 0), (6, 0.2, 20), tilted(60)), at=(0, 5, -2))
    assert hiker.go(STILL, 120)[-1].y == approx(0, abs=0.01) and hiker.grounded


def test_it_can_stand_in_a_crevice():
    sides = [((0, 0, 0), (6, 0.2, 20), tilted(degrees)) for degrees in (60, -60)]
    hiker = Hiker(*sides, at=(0, 3, 0.3))
    hiker.go(STILL, 120)
    hiker.go(STILL, 60)
    assert not hiker.flew


def test_it_passes_the_top_of_a_ramp_along_its_very_edge():
    ramp, top = ((0, 0.91, -4), (2, 0.2, 4.48), tilted(26.57)), ((0, 1, -9), (2, 2, 6))
    hiker = Hiker(FLOOR, ramp, top, at=(1.05, 0, 0))
    end = hiker.go(AHEAD, 130)[-1]
    assert end.z < -8 and end.y == approx(2, abs=0.02)


def test_it_slides_along_a_wall():
    hiker = Hiker(FLOOR, ((0, 1.5, -1.5), (30, 3, 1)))
    assert hiker.go(Vec3(3, 0, -3), 120)[-1] == approx((6, 0, -0.6), abs=0.03)


def test_it_is_still_when_it_presses_into_a_sharp_corner():
    walls = [((0, 1.5, -4), (0.2, 3, 20), Quat.from_yaw(yaw)) for yaw in (0.3, -0.3)]
    hiker = Hiker(FLOOR, *walls, at=(0.1, 0, 2))
    hiker.go(AHEAD, 120)
    trail = hiker.go(AHEAD, 30)
    assert max(feet.distance(trail[0]) for feet in trail) < 0.01
    assert hiker.go(BACK, 30)[-1].z == approx(trail[-1].z + 2, abs=0.01)


def test_it_falls_off_a_ledge():
    hiker = Hiker(FLOOR, ((0, 1, 0), (2, 2, 2)), at=(0, 2, 0))
    assert hiker.go(AHEAD, 90)[-1] == approx((0, 0, -6), abs=0.1) and hiker.flew


@pytest.mark.parametrize(("at", "out"), [((0, -0.4, 0), (0, 0, 0)), ((7.7, 0, 0), (7.1, 0, 0))])
def test_it_gets_out_of_what_it_is_put_in(at, out):
    assert Hiker(FLOOR, ((8, 1.5, 0), (1, 3, 12)), at=at).feet == approx(out, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_no_wandering_among_rubble_gets_it_stuck_or_through_a_wall(seed):
    rng = Random(seed)
    walls = [((x, 5, z), (1 if x else 13, 10, 1 if z else 13)) for x, z in ((6, 0), (-6, 0), (0, 6), (0, -6))]
    rubble = [
        ((rng.uniform(-5, 5), 0, rng.uniform(-5, 5)), [rng.uniform(0.2, 2) for _ in "xyz"], turn)
        for turn in (Quat.from_euler(rng.random(), rng.random() * 3, rng.random()) for _ in range(14))
    ]
    hiker = Hiker(FLOOR, *walls, *rubble, at=(0, 3, 0))
    for _ in range(40):
        hiker.rise = 4.5 if hiker.grounded and rng.random() < 0.3 else hiker.rise
        trail = [hiker.feet, *hiker.go(Quat.from_yaw(rng.uniform(0, math.tau)) * AHEAD, 50)]
        assert all(abs(feet.x) < 5.13 and abs(feet.z) < 5.13 and feet.y > -0.02 for feet in trail)
        assert max((b - a).with_y(0).length() for a, b in pairwise(trail)) < 0.2
    hiker.go(STILL, 90)
    assert hiker.grounded
