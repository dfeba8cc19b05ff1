"""How a character meets the level. It walks along X, so that a test holds on every backend."""

import math

import pytest
from pytest import approx

from talos import Collider, Controller, Quat, RigidBody, Vec2

STILL, AHEAD, BACK = (0, 0), (4, 0), (-4, 0)
FLOOR = (0, -0.5, 0), (40, 1, 40)


def tilted(degrees):
    return Quat.from_axis_angle((0, 0, 1), math.radians(degrees))


class Hiker:
    """A character among fixed boxes, each given as a centre, a size and perhaps a rotation."""

    def __init__(self, game, *boxes, at=(0, 0, 0)):
        for centre, size, *rotation in boxes:
            game.spawn(Collider(), position=centre, scale=size, rotation=next(iter(rotation), None))
        # While anything in the level moves a character is never left to rest, which would hide any creep.
        game.spawn(Collider(), RigidBody("kinematic", velocity=(0, 1, 0)), position=(0, 500, 0))
        self.game, self.me = game, game.spawn(Controller(speed=20, acceleration=1e5, input="script"), position=at)
        self.go(STILL, 1)

    @property
    def grounded(self):
        return self.me[Controller].grounded

    def go(self, velocity, ticks):
        """Return its feet after each tick, and note whether it ever left the ground."""
        trail, self.flew = [], False
        self.me[Controller].move = Vec2(*velocity) / 20
        for _ in range(ticks):
            self.game.step()
            self.flew |= not self.grounded
            trail.append(self.me.position)
        return trail


@pytest.mark.parametrize("width", [40, 1000])
def test_it_walks_level_and_at_full_speed_on_a_floor_of_any_size(backend, game, width):
    hiker = Hiker(game, ((0, -0.5, 0), (width, 1, width)))
    trail = hiker.go((2.4, 3.2), 240)
    assert trail[-1] == approx((9.6, 0, -12.8 if backend == "rapier" else 0), abs=0.02)
    assert max(abs(feet.y) for feet in trail) < 0.002 and not hiker.flew


def test_it_crosses_the_seams_between_tiles(backend, game):
    hiker = Hiker(game, *(((n, -0.5, 0), (1, 1, 1)) for n in range(10)))
    trail = hiker.go(AHEAD, 120)
    assert trail[-1] == approx((8, 0, 0), abs=0.01) and max(abs(feet.y) for feet in trail) < 0.002 and not hiker.flew


def test_it_jumps_up_a_wall_of_tiles_without_catching_on_a_seam(backend, game):
    hiker = Hiker(game, FLOOR, *(((1, 0.15 + 0.3 * n, 0), (1, 0.3, 4)) for n in range(12)))
    hiker.go(AHEAD, 10)
    hiker.me[Controller].jump = True
    trail = hiker.go(AHEAD, 62)
    assert max(feet.y for feet in trail) == approx(1.2, abs=0.01) and trail[-1] == approx((0.1, 0, 0), abs=0.01)


@pytest.mark.parametrize("speed", [0.6, 4, 12])
@pytest.mark.parametrize(("rise", "climbs"), [(0.1, True), (0.35, True), (0.38, False), (0.6, False)])
def test_it_climbs_a_step_no_higher_than_its_limit(backend, game, rise, climbs, speed):
    hiker = Hiker(game, FLOOR, ((5, rise / 2, 0), (8, rise, 6)))
    end = hiker.go((speed, 0), round(2 / speed * 60))[-1]
    assert end == approx((2, rise, 0) if climbs else (0.6, 0, 0), abs=0.05)
    assert hiker.me[Controller].blocked != climbs


def test_it_keeps_to_steep_stairs_up_and_down(backend, game):
    hiker = Hiker(game, FLOOR, *(((6 + 0.3 * n, 0.15 + 0.3 * n, 0), (10, 0.3, 4)) for n in range(8)))
    assert hiker.go(AHEAD, 75)[-1].y == approx(2.4, abs=0.01) and not hiker.flew
    assert hiker.go(BACK, 75)[-1].y == approx(0, abs=0.01) and not hiker.flew


def test_it_does_not_step_up_into_a_ceiling(backend, game):
    trail = Hiker(game, FLOOR, ((5, 0.15, 0), (8, 0.3, 6)), ((0, 2.5, 0), (20, 1, 20))).go(AHEAD, 60)
    assert max(feet.y for feet in trail) < 0.21 and trail[-1].x < 1


def test_it_walks_through_a_passage_that_is_just_high_enough(backend, game):
    assert Hiker(game, FLOOR, ((4, 2.31, 0), (4, 1, 4))).go(AHEAD, 120)[-1] == approx((8, 0, 0), abs=0.01)


def test_it_stops_where_a_ceiling_slopes_down_and_backs_out(backend, game):
    hiker = Hiker(game, FLOOR, ((4, 2, 0), (12, 0.2, 6), tilted(-15)))
    trail = hiker.go(AHEAD, 120)
    assert trail[-1] == approx(trail[-30], abs=0.01) and min(feet.y for feet in trail) > -0.005
    assert hiker.go(BACK, 30)[-1].x == approx(trail[-1].x - 2, abs=0.01)


@pytest.mark.parametrize(("degrees", "climbs"), [(10, True), (44, True), (47, False), (80, False)])
def test_it_climbs_a_slope_no_steeper_than_its_limit(backend, game, degrees, climbs):
    hiker = Hiker(game, FLOOR, ((3, 0, 0), (30, 0.2, 6), tilted(degrees)))
    assert (hiker.go(AHEAD, 120)[-1].y > 0.5) == climbs and not hiker.flew
    assert hiker.go(BACK, 120)[-1].y == approx(0, abs=0.01) and not hiker.flew


def test_it_cannot_jump_its_way_up_a_slope_that_is_too_steep(backend, game):
    hiker = Hiker(game, FLOOR, ((3, 0, 0), (30, 0.2, 6), tilted(55)))
    for _ in range(60):
        hiker.me[Controller].jump = True
        assert hiker.go(AHEAD, 4)[-1].y < 1.5


def test_it_stands_on_a_slope_without_creeping(backend, game):
    hiker = Hiker(game, ((0, 0, 0), (20, 0.2, 20), tilted(40)), at=(0, 1, 0))
    landed = hiker.go(STILL, 60)[-1]
    assert set(hiker.go(STILL, 200)) == {landed} and (landed.x, landed.z) == (0, 0)


def test_it_slides_off_a_slope_that_is_too_steep(backend, game):
    hiker = Hiker(game, FLOOR, ((0, 0, 0), (20, 0.2, 6), tilted(60)), at=(2, 5, 0))
    assert hiker.go(STILL, 120)[-1].y == approx(0, abs=0.01) and hiker.grounded


def test_it_can_stand_in_a_crevice_and_jump_out(backend, game):
    hiker = Hiker(game, *(((0, 0, 0), (20, 0.2, 6), tilted(degrees)) for degrees in (60, -60)), at=(0.3, 3, 0))
    hiker.go(STILL, 120)
    bottom = hiker.go(STILL, 60)[-1]
    assert not hiker.flew
    hiker.me[Controller].jump = True
    assert hiker.go(STILL, 30)[-1].y > bottom.y + 1


@pytest.mark.parametrize("aside", [0.9, 1, 1.05, 1.15])
def test_it_passes_the_top_of_a_ramp_along_its_very_edge(backend, game, aside):
    ramp, top = ((4, 0.91, 0), (4.48, 0.2, 2), tilted(26.57)), ((9, 1, 0), (6, 2, 2))
    end = Hiker(game, FLOOR, ramp, top, at=(0, 0, aside)).go(AHEAD, 130)[-1]
    assert end.x > 8 and end.y == approx(2, abs=0.05)


def test_it_passes_the_top_of_a_ramp_while_it_leans_on_the_wall_beside_it(game):
    ramp, top = ((4, 0.91, 0), (4.48, 0.2, 2), tilted(26.57)), ((9, 1, 0), (6, 2, 2))
    end = Hiker(game, FLOOR, ramp, top, ((5, 3, -1.5), (20, 6, 1))).go((4, 2), 130)[-1]
    assert end == approx((8.67, 2, -0.6), abs=0.1)


def test_it_slides_along_a_wall_of_tiles_at_full_speed(game):
    hiker = Hiker(game, FLOOR, *(((n, 1.5, -1.5), (1, 3, 1)) for n in range(9)))
    assert hiker.go((3, 3), 120)[-1] == approx((6, 0, -0.6), abs=0.03)


def test_it_slips_round_an_outside_corner_that_it_clips(game):
    end = Hiker(game, FLOOR, ((3, 1.5, -1.25), (2, 3, 2))).go(AHEAD, 90)[-1]
    assert end.x > 5.5 and end.z == approx(0.15, abs=0.03)


@pytest.mark.parametrize("half_angle", [0.3, math.pi / 4, 1.2])
def test_it_is_still_when_it_presses_into_a_corner(game, half_angle):
    walls = [((4, 1.5, 0), (20, 3, 0.2), Quat.from_yaw(yaw)) for yaw in (half_angle, -half_angle)]
    hiker = Hiker(game, FLOOR, *walls, at=(-2, 0, 0.1))
    hiker.go(AHEAD, 120)
    trail = hiker.go(AHEAD, 30)
    assert max(feet.distance(trail[0]) for feet in trail) < 0.01
    assert hiker.go(BACK, 30)[-1].x == approx(trail[-1].x - 2, abs=0.01)


def test_it_falls_off_a_ledge(backend, game):
    hiker = Hiker(game, FLOOR, ((0, 1, 0), (2, 2, 2)), at=(0, 2, 0))
    assert hiker.go(AHEAD, 90)[-1] == approx((6, 0, 0), abs=0.1) and hiker.flew


def test_a_long_fall_ends_on_a_thin_floor(backend, game):
    hiker = Hiker(game, ((0, -0.005, 0), (4, 0.01, 4)), at=(0, 100, 0))
    assert hiker.go(STILL, 300)[-1] == approx((0, 0, 0), abs=0.002)


@pytest.mark.parametrize(("at", "out"), [((0, -0.4, 0), (0, 0, 0)), ((7.7, 0, 0), (7.1, 0, 0))])
def test_it_gets_out_of_what_it_is_put_in(backend, game, at, out):
    assert Hiker(game, FLOOR, ((8, 1.5, 0), (1, 3, 12)), at=at).me.position == approx(out, abs=0.01)
