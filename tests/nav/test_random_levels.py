"""Routes over random levels of boxes, held against the boxes themselves and against the mesh's own polygons."""

import numpy as np
import pytest

import talos
from talos import Collider, Quat

SHARES = np.linspace(0, 1, 60)[:, None, None]


def build(game, chance):
    """Spawn a floor, and on it walls, crates, low steps and roofs. Return the boxes that are in an agent's way."""
    game.spawn(Collider(), position=(0, -0.5, 0), scale=(30, 1, 30))
    walls = []
    for _ in range(chance.integers(8, 30)):
        (x, z), yaw = chance.uniform(-14, 14, 2), chance.choice([0, chance.uniform(0, np.pi)])
        low, high = [(0, 3), (0, 3), (0, 1.2), (0, 0.25), (2.6, 2.8)][chance.integers(5)]
        size = np.array([chance.uniform(1, 12), high - low, chance.choice([0.05, chance.uniform(0.5, 4)])])
        turn = Quat(0, np.sin(yaw / 2), 0, np.cos(yaw / 2))
        game.spawn(Collider(), position=(x, (low + high) / 2, z), scale=size.tolist(), rotation=turn)
        if high > 1:
            walls.append((np.array([x, (low + high) / 2, z]), yaw, size / 2))
    return walls


def crosses(starts, ends, centre, yaw, half):
    """Whether any of the lines passes through a box."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    a, b = ((points - centre) @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]) for points in (starts, ends))
    times = (np.array([-half, half])[:, None] - a) / (b - a + 1e-12)
    return (np.maximum(times.min(0).max(1), 0) < np.minimum(times.max(0).min(1), 1)).any()


def on_mesh(mesh, points):
    corners = mesh.vertices[np.where(mesh.polygons >= 0, mesh.polygons, mesh.polygons[:, :1])]
    found = np.zeros(len(points), bool)
    for outline in corners:
        near = np.flatnonzero(((points > outline.min(0) - 0.6) & (points < outline.max(0) + 0.6)).all(1))
        run, to = np.roll(outline, -1, 0) - outline, points[near, None] - outline
        found[near] |= (run[:, 2] * to[..., 0] - run[:, 0] * to[..., 2] > -1e-6).all(1)
    return found.all()


@pytest.mark.parametrize("seed", range(12))
def test_every_route_stays_on_the_mesh_and_crosses_no_wall(seed):
    chance = np.random.default_rng(seed)
    with talos.Game() as game:
        walls = build(game, chance)
        starts, goals = chance.uniform((-15, 0, -15), (15, 1.8, 15), (2, 120, 3))
        paths, back = game.nav.paths(starts, goals), game.nav.paths(goals, starts)
        complete = paths.statuses == "complete"
        assert complete.sum() > 20 and (complete == (back.statuses == "complete")).all()
        legs = np.setdiff1d(np.arange(len(paths.points)), paths.starts[1:] - 1)
        here, there = paths.points[legs], paths.points[legs + 1]
        assert on_mesh(game.nav._level.graph.mesh, (here + SHARES * (there - here)).reshape(-1, 3))
        waist = np.array([0, 0.7, 0])
        assert not any(crosses(here + waist, there + waist, *wall) for wall in walls)
        assert not any(map(game.nav.wall_between, here[:150], there[:150]))
