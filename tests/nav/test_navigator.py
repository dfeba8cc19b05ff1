import math

import numpy as np
import pytest
from pytest import approx

from talos import Collider, NavArea, TalosError


def block(project, id, position, size, **more):
    return project.entity(id, position, size, collider={}, **more)


def court(project, *more, **meta):
    """A floor 20 m square, with a wall from z = -6 to 6 across its middle."""
    floor, wall = block(project, "floor", (0, -0.5, 0), (20, 1, 20)), block(project, "wall", (0, 1.5, 0), (1, 3, 12))
    project.scene(floor, wall, *more, **meta)
    return project.load()


def test_a_path_is_answered_before_the_first_tick(project):
    path = court(project, nav={}).path((-4, 0, 0), (4, 1, 0))
    assert (path.status, path.links) == ("complete", [])
    assert path.waypoints[0] == (-4, 0, 0) and path.waypoints[-1] == (4, 0, 0)
    assert path.length == approx(sum(map(math.dist, path.waypoints, path.waypoints[1:]))) == approx(16.3, abs=0.7)


def test_asking_in_a_scene_without_navigation_changes_nothing(project):
    game = court(project)
    before = game.state_hash()
    assert game.path((-4, 0, 0), (4, 0, 0)).status == "complete" and game.nav.wall_between((-4, 0, 0), (4, 0, 0))
    assert game.state_hash() == before


def test_a_path_fails_where_there_is_nowhere_to_stand(game):
    assert game.path((0, 0, 0), (1, 0, 1)) == ("failed", [], 0, []) and not game.nav.exists
    with pytest.raises(TalosError, match="no walkable surface"):
        game.nav.nearest((0, 0, 0))


def test_there_is_no_mesh_to_draw_where_there_is_only_an_area(game):
    game.spawn(NavArea())
    game.step()
    assert not len(game._plugins["nav"].navmesh_edges())


def test_a_walk_towards_the_far_distance_ends_at_the_rim(game):
    game.spawn(Collider(size=(20, 1, 20)), position=(0, -0.5, 0))
    assert game.nav.wall_between((0, 0, 0), (1e30, 0, 5e29)).point == approx((9.4, 0, 4.7), abs=0.01)


def test_the_overlay_and_the_nearest_point_follow_hills(game):
    def hills(x, z):
        return np.sin(x / 2) * np.cos(z / 3)

    x, z = np.mgrid[-10:10:41j, -10:10:41j].reshape(2, -1)
    at = np.arange(41 * 41).reshape(41, 41)[:-1, :-1].reshape(-1, 1, 1)
    game.meshes.add(
        "hills", np.stack([x, hills(x, z), z], 1), (at + np.array([(0, 1, 41), (1, 42, 41)])).reshape(-1, 3)
    )
    game.spawn(Collider("trimesh", asset="hills"))
    x, y, z = game.nav.edges().mean(axis=1).T
    assert y == approx(hills(x, z), abs=0.25)
    for x, z in np.random.default_rng(0).uniform(-9, 9, (200, 2)).tolist():
        assert game.nav.nearest((x, hills(x, z), z)) == approx((x, hills(x, z), z), abs=0.2)


def test_the_overlay_has_each_edge_once_and_an_arc_for_a_link(project):
    link = project.entity("over", navlink={"start": [-2, 0, 0], "end": [2, 0, 0]})
    edges = court(project, link).nav.edges()
    assert len(np.unique(np.sort(edges, axis=1).round(3), axis=0)) == len(edges) > 8
    assert edges[..., 1].max() == approx(1, abs=0.1) and abs(edges[..., 0]).max() == approx(9.4, abs=0.25)


def test_many_paths_are_the_same_as_each_alone(project):
    game, goals = court(project), [(4, 0, 0), (99, 0, 0), (-5, 0, 1)]
    paths = game.nav.paths((-4, 0, 0), goals)
    assert list(paths) == [game.path((-4, 0, 0), goal) for goal in goals] and paths[-1].length == paths.lengths[2]
    assert paths[1:] == list(paths)[1:]
    assert paths.statuses.tolist() == ["complete", "goal_off_mesh", "complete"]
    assert paths.points[paths.starts[2] : paths.starts[3]] == approx(np.array([(-4, 0, 0), (-5, 0, 1)]))
    assert len(game.nav.paths([], [])) == len(game.nav.paths((0, 0, 0), [])) == 0


def test_the_nearest_point_keeps_the_agents_radius_from_a_wall(project):
    nav = court(project).nav
    assert nav.nearest((0.4, 0, 0)) == approx((1, 0, 0), abs=0.25)
    assert nav.nearest((0.4, 0, 0), within=0.2) is None and nav.nearest((30, 0, 0)) is None
    assert nav.nearest((30, 0, 0), within=math.inf) == approx((9.4, 0, 0), abs=0.25)


def test_a_straight_walk_and_a_slide_stop_at_a_wall(project):
    nav = court(project).nav
    wall = nav.wall_between((-4, 0, 0), (4, 0, 0))
    assert wall.point == approx((-1, 0, 0), abs=0.25) and wall.normal == approx((-1, 0, 0), abs=0.05)
    assert wall.distance == approx(4 + wall.point.x) and nav.wall_between((-4, 0, 8), (4, 0, 8)) is None
    assert nav.slide((-2, 0, 0), (0, 0, 2)) == approx((-1, 0, 2), abs=0.25)


def test_random_points_are_reachable_near_and_evenly_spread(project):
    game = court(project, block(project, "tower", (-6, 1.5, -6), (4, 3, 4)))
    anywhere = np.array([tuple(game.nav.random_point((4, 0, 0))) for _ in range(400)])
    assert set(game.nav.paths((4, 0, 0), anywhere).statuses) == {"complete"}
    assert 0.4 < np.mean(anywhere[:, 0] > 0) < 0.66 and abs(anywhere[:, 1]).max() < 0.1
    near = np.array([tuple(game.nav.random_point((2, 0, 0), 4)) for _ in range(100)])
    assert near[:, 0].min() > 0.5 and 3.5 < np.linalg.norm(near - (2, 0, 0), axis=1).max() <= 4.001
    assert game.nav.random_point((2, 0, 0), 0) == (2, 0, 0)


def test_random_points_repeat_after_a_restore(project):
    game = court(project)
    snapshot, first = game.snapshot(), game.nav.random_point((4, 0, 0))
    assert game.nav.random_point((4, 0, 0)) != first
    game.restore(snapshot)
    assert game.nav.random_point((4, 0, 0)) == first


def test_a_costly_area_is_avoided_and_a_blocked_one_is_never_crossed(project):
    mud = project.entity("mud", (0, 0, 8), navarea={"size": [6, 2, 5], "cost": 20})
    assert min(point.z for point in court(project, mud).path((-4, 0, 2), (4, 0, 2)).waypoints) < -6
    bar = project.entity("bar", navarea={"size": [1, 2, 30], "blocked": True})
    assert court(project, bar, nav={"autoLinks": True}).path((-4, 0, 8), (4, 0, 8)).status == "partial"


def test_a_top_down_scene_is_asked_in_its_own_plane(project):
    project.scene(
        block(project, "wall", (0, 0, 0), (1, 12, 1)),
        *(block(project, f"post{x}", (x, x, 0), (1, 1, 1)) for x in (-10, 10)),
        physics="rapier-2d",
        gravity=[0, 0, 0],
    )
    game = project.load()
    path = game.path((-4, 1, 0), (4, 1, 0))
    assert path.waypoints[-1] == (4, 1, 0) and path.waypoints[1] == approx((-1, 6.4, 0), abs=0.5)
    assert game.nav.paths((-4, 1, 0), (4, 1, 0))[0] == path
    assert game.nav.wall_between((0, 9, 0), (0, 0, 0)).normal == approx((0, 1, 0), abs=0.2)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda nav: nav.path((0, math.nan, 0), (1, 0, 1)), "start takes 3 finite numbers"),
        (lambda nav: nav.path((4, 0, 0), "door"), "goal takes 3 finite numbers"),
        (lambda nav: nav.paths([(1, 2)], (1, 0, 1)), r"starts takes one point, or an array of \(n, 3\)"),
        (lambda nav: nav.paths([(1, 2, 3)] * 2, [(1, 2, 3)] * 3), "2 starts and 3 goals"),
        (lambda nav: nav.random_point((4, 0, 0), -1), "radius takes a number of metres"),
        (lambda nav: nav.slide((99, 0, 0), (0, 0, 0)), "off the navmesh"),
    ],
)
def test_a_bad_question_is_refused_by_name(project, ask, message):
    with pytest.raises(TalosError, match=message):
        ask(court(project).nav)
