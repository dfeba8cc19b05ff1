"""A level that cannot be baked is refused with the setting to change."""

import re

import pytest

from talos.errors import TalosError
from talos.nav.bake import NoSurfaceError, voxels
from talos.nav.bake.level import grid_over
from talos.nav.mesh import BLOCKED


def test_a_level_with_nothing_in_it_asks_for_a_collider(level):
    with pytest.raises(NoSurfaceError, match="no fixed collider"):
        level.bake()


def test_a_level_that_is_all_steep_names_the_slope(level):
    with pytest.raises(NoSurfaceError, match="agentSlope"):
        level.box((0, 0, 0), (5, 5, 5), tilt=45).bake(agent_slope=30)


def test_a_level_too_narrow_for_the_agent_names_its_radius(level):
    with pytest.raises(NoSurfaceError, match=r'"agentRadius" of 7\b'):
        level.floor().bake(agent_radius=7)


def test_a_level_smaller_than_a_cell_names_the_cell_size(level):
    with pytest.raises(NoSurfaceError, match='"cellSize" of 50'):
        level.floor().bake(cell_size=50)


def test_a_level_that_is_all_blocked_says_so(level):
    with pytest.raises(NoSurfaceError, match='"blocked" navarea'):
        level.floor().area(BLOCKED, (0, 0, 0), (99, 1, 99)).bake()


@pytest.mark.parametrize("side", [700, 10_000, 1e6])
def test_a_level_too_large_is_told_a_cell_size_that_fits(level, side):
    with pytest.raises(TalosError, match='raise "cellSize" to') as refusal:
        level.floor(side).bake()
    advised = float(re.search(r'"cellSize" to (\S+)', str(refusal.value))[1])
    assert 2500 < grid_over(level.boxes[0][:3, :3], advised).width <= 3000


def test_a_level_with_too_many_floors_names_the_cell_size(level, monkeypatch):
    for storey in range(5):
        level.floor(y=3 * storey)
    assert level.bake().heights(0, 0) == [0, 3, 6, 9, 12]
    monkeypatch.setattr(voxels, "MOST_SPANS", 10_000)
    with pytest.raises(TalosError, match=r'too many floors.*raise "cellSize"'):
        level.bake()


@pytest.mark.parametrize(("y", "message"), [(float("nan"), "not a finite number"), (-1e6, "far above or below")])
def test_a_collider_that_is_nowhere_is_refused(level, y, message):
    with pytest.raises(TalosError, match=message):
        level.floor().floor(y=y).bake()


def test_a_level_too_far_out_to_measure_is_refused(level):
    with pytest.raises(TalosError, match="from the origin"):
        level.box((1e20, 0, 0), (9, 1, 9)).bake()
