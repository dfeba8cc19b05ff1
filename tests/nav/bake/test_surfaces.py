"""Where a baked mesh lies, and where it does not."""

import math

import numpy as np
import pytest
from pytest import approx

from talos.nav.bake import bake
from talos.nav.mesh import BLOCKED, GROUND
from talos.scene.navigation import NavSettings


def test_a_floor_is_covered_at_its_own_height_but_for_an_even_margin(level):
    baked = level.floor(12, y=0.37).bake()
    assert baked.mesh.vertices.min(axis=0).tolist() == [-5.4, 0.37, -5.4]
    assert baked.mesh.vertices.max(axis=0).tolist() == [5.4, 0.37, 5.4]
    assert baked.spreads.sum() == approx(10.8**2)


def test_a_level_far_from_the_origin_bakes_the_same(level):
    assert level.box((50_000, 900, -50_000), (12, 1, 12)).bake().spreads.sum() == approx(10.8**2)


@pytest.mark.parametrize("radius", [0, 0.2, 0.4, 1])
def test_the_mesh_keeps_the_agents_radius_from_both_faces_of_a_wall(level, radius):
    baked = level.floor().box((0, 1.5, 0), (0.4, 3, 12)).bake(agent_radius=radius)
    for side in (-1, 1):
        assert baked.heights(side * (0.21 + radius), 0) == [0] and baked.heights(side * (0.19 + radius), 0) == []


def test_a_wall_thinner_than_a_cell_still_divides_a_room(level):
    assert not level.floor().box((0.1, 1, 0), (0.001, 2, 20), yaw=20).bake().joins((-4, 0), (4, 0))


@pytest.mark.parametrize(("width", "passes"), [(0.7, False), (1.3, True)])
def test_a_doorway_must_be_wider_than_the_agent(level, width, passes):
    level.floor().box((0, 1, 3 + width / 2), (0.4, 2, 6)).box((0, 1, -3 - width / 2), (0.4, 2, 6))
    assert level.bake().joins((-4, 0), (4, 0)) == passes


@pytest.mark.parametrize(("step", "climbs"), [(0.35, True), (0.36, False)])
def test_a_step_is_climbed_up_to_the_agents_climb(level, step, climbs):
    assert level.floor().box((3, step / 2, 0), (6, step, 12)).bake().joins((-4, 0), (4, 0)) == climbs


@pytest.mark.parametrize(("room", "passes"), [(1.8, True), (1.79, False)])
def test_a_beam_is_passed_under_with_the_agents_height(level, room, passes):
    assert level.floor().box((0, room + 0.2, 0), (0.4, 0.4, 12)).bake().joins((-4, 0), (4, 0)) == passes


def test_a_kerb_with_no_level_top_is_stepped_over(level):
    baked = level.floor().box((0, 0, 0), (0.3, 0.3, 12), tilt=45).bake(agent_slope=30)
    assert baked.joins((-4, 0), (4, 0))


@pytest.mark.parametrize(("tilt", "climb", "walked"), [(45, 0.35, True), (46, 0.35, False), (30, 0, True)])
def test_a_ramp_is_walked_up_to_the_agents_slope_whatever_its_climb(level, tilt, climb, walked):
    baked = level.floor(y=-9).box((0, 0, 0), (10, 0.001, 6), tilt=tilt).bake(agent_climb=climb)
    ramp = [approx(2 * math.tan(math.radians(tilt)), abs=0.1)] if walked else []
    assert baked.heights(2, 0) == [-9, *ramp]


def test_storeys_lie_over_one_another_and_stairs_join_them(level):
    level.floor(16).box((4, 2.9, 0), (8, 0.2, 16))
    assert not level.bake().joins((-7, 5), (4, 0))
    for step in range(10):
        level.box((-4.75 + step / 2, 0.15 * (step + 1), 0), (0.5, 0.3 * (step + 1), 3))
    baked = level.bake()
    assert baked.heights(4, 4) == [0, 3] and baked.joins((-7, 5), (4, 0))


def test_a_spiral_stair_is_one_way_up_that_passes_over_itself(level):
    for step in range(72):
        angle = math.radians(step * 12)
        level.box((2 * math.cos(angle), step * 0.1, -2 * math.sin(angle)), (2.4, 0.1, 0.9), yaw=step * 12)
    baked = level.bake()
    assert baked.heights(0, -2) == approx([0.85, 3.85, 6.85], abs=0.2) and not baked.islands.any()


def test_there_is_no_floor_inside_a_solid_but_there_is_inside_a_shell(level):
    level.floor().box((0, 2, 0), (5, 4, 5))
    assert level.bake().heights(0, 0) == [4] and level.bake(filled=False).heights(0, 0) == [0, 4]


def test_pillars_leave_holes(level):
    pillars = [(x, z) for x in (-3, 0, 3) for z in (-3, 0, 3)]
    for x, z in pillars:
        level.box((x, 1, z), (0.3, 2, 0.3))
    baked = level.floor().bake()
    assert not any(baked.heights(x, z) for x, z in pillars)
    assert all(baked.heights(x + 1.5, z + 1.5) == [0] for x, z in pillars) and not baked.islands.any()


def test_a_speck_of_floor_is_dropped_and_a_small_platform_is_kept(level):
    baked = level.floor().box((-3, 1, 0), (1.6, 2, 1.6)).box((3, 1, 0), (2, 2, 2)).bake()
    assert baked.heights(-3, 0) == [] and baked.heights(3, 0) == [2]


def test_heights_follow_hills_within_a_cells_height():
    x, z = np.mgrid[-10:10:41j, -10:10:41j]
    vertices = np.stack([x, np.sin(x / 2) * np.cos(z / 2), z], axis=-1)
    at = np.arange(41 * 41).reshape(41, 41)[:-1, :-1].ravel()
    triangles = np.stack([at, at + 1, at + 42, at, at + 42, at + 41], axis=1)
    detail = bake(vertices, triangles, [], NavSettings(), cached=False).detail
    x, y, z = np.concatenate([detail.mean(axis=1), detail[:, 0]]).T
    assert np.abs(y - np.sin(x / 2) * np.cos(z / 2)).max() < 0.15


def test_a_turned_area_has_polygons_of_its_own(level):
    baked = level.floor().area(7, (0, 0, 0), (6, 1, 2), yaw=45).bake()
    assert (baked.area_at(1.5, -1.5), baked.area_at(1.5, 1.5)) == (7, GROUND) and not baked.islands.any()
    assert baked.spreads[baked.mesh.areas[baked.owners] == 7].sum() == approx(12, rel=0.1)
    assert baked.spreads.sum() == approx(10.8**2)


def test_the_later_of_two_areas_wins_and_neither_reaches_another_storey(level):
    baked = level.floor().floor(y=3).area(1, (0, 0, 0), (8, 1, 8)).area(2, (0, 0, 0), (2, 0, 2)).bake()
    assert (baked.area_at(3, 3), baked.area_at(0, 0), baked.area_at(0, 0, storey=1)) == (1, 2, GROUND)


@pytest.mark.parametrize("thickness", [0, 0.01, 0.4])
def test_a_blocked_area_is_kept_clear_of_as_a_wall_is_however_thin(level, thickness):
    baked = level.floor().area(BLOCKED, (0, 1, 0), (thickness, 2, 20)).area(5, (0, 0, 0), (3, 1, 3)).bake()
    assert not baked.joins((-4, 0), (4, 0)) and baked.heights(0.39 + thickness / 2, 0) == []


def test_an_area_off_the_level_changes_nothing(level):
    level.floor().area(BLOCKED, (0, 0, 1e9), (2, 2, 2)).area(BLOCKED, (-99, 0, 0), (2, 2, 2))
    assert level.bake().spreads.sum() == approx(10.8**2)


@pytest.mark.parametrize("yaw", [0, 30, 45])
@pytest.mark.parametrize(("riser", "tread"), [(0.18, 0.28), (0.2, 0.2), (0.35, 0.3)])
def test_a_flight_of_everyday_stairs_is_climbed(level, riser, tread, yaw):
    ahead = np.array([math.cos(math.radians(yaw)), -math.sin(math.radians(yaw))])
    for step in range(1, 9):
        x, z = ahead * (tread * step + 2)
        level.box((x, riser * step / 2, z), (4, riser * step, 2.4), yaw=yaw)
    assert level.floor(20).bake().joins((-3, 0), ahead * (tread * 8 + 2))
