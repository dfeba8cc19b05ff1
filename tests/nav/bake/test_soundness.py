"""What holds of every mesh, tried on seeded levels of clutter."""

import numpy as np
import pytest
from pytest import approx

from talos.nav.bake import stages
from talos.nav.bake.holes import joined, turn
from talos.nav.bake.polygons import convex_polygons

SEEDS = [*range(24), 914, 1053]  # in the last two, a region lies against itself across a step


@pytest.fixture(params=SEEDS)
def cluttered(request, level, monkeypatch):
    """A level, its mesh, and the floors that the mesh was traced from."""
    chance = np.random.default_rng(request.param)
    level.floor(16)
    for _ in range(chance.integers(4, 40)):
        size, (x, z), yaw = chance.uniform(0.05, (6, 3, 3)), chance.uniform(-8, 8, 2), chance.uniform(0, 360)
        kind = chance.integers(6)
        if kind == 0:
            level.area(int(chance.integers(3)), (x, 0, z), size, yaw=yaw)
        elif kind == 1:
            level.box((x, chance.uniform(0, 3), z), (8, 0.2, 1 + size[2]), yaw=yaw, tilt=chance.uniform(0, 40))
        else:
            level.box((x, size[1] / 2, z), size, yaw=yaw * (kind > 2))
    traced, trace = [], stages.trace
    monkeypatch.setattr(stages, "trace", lambda floors, *rest: traced.append(floors) or trace(floors, *rest))
    return level, level.bake(agent_radius=(0.4, 0.2, 0, 0.6)[request.param % 4]), traced[0]


def test_a_mesh_is_sound(cluttered):
    level, baked, floors = cluttered
    assert_convex_and_mutual(baked.mesh)
    assert (baked.spreads > 0).all()
    assert len(set(baked.islands)) == islands_of(floors)
    assert baked.spreads.sum() == approx(np.count_nonzero(floors.areas) * 0.2**2, rel=0.1)
    weights = np.random.default_rng(0).dirichlet((0.5, 0.5, 0.5), 30)
    waists = (weights @ baked.mesh.detail).reshape(-1, 3) + np.array([0, 0.9, 0])
    for box in level.boxes:
        assert np.abs(np.linalg.solve(box[:3, :3], (waists - box[:3, 3]).T)).max(axis=0).min() > 0.499


def assert_convex_and_mutual(mesh):
    for polygon, size in enumerate(mesh.sizes):
        corners = mesh.vertices[mesh.polygons[polygon, :size]]
        edges = np.roll(corners, -1, 0) - corners
        assert (np.cross(edges, np.roll(edges, -1, 0))[:, 1] > 0).all()
        assert all(polygon in mesh.neighbours[other] for other in mesh.neighbours[polygon] if other >= 0)


def islands_of(floors):
    links, left, count = floors.links.tolist(), set(np.flatnonzero(floors.areas).tolist()), 0
    while left:
        count, island = count + 1, [left.pop()]
        for floor in island:
            found = left.intersection(links[floor])
            left -= found
            island += found
    return count


def test_holes_that_hide_one_another_are_all_cut_out():
    outline = [(0, 0, 0), (0, 9, 0), (30, 9, 0), (30, 0, 0)]
    holes = [[(x, 3, 0), (x + 3, 3, 0), (x + 3, 6, 0), (x, 6, 0)] for x in (21, 3, 15, 9)]
    polygons = convex_polygons(joined([*holes, outline]))
    areas = [turn(polygon[0], polygon[k - 1], polygon[k]) for polygon in polygons for k in range(2, len(polygon))]
    assert min(areas) > 0 and sum(areas) == 2 * (270 - 4 * 9)
