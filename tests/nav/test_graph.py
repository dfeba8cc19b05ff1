import math

import numpy as np
import pytest
from pytest import approx

from talos.nav import search
from talos.nav.graph import Graph
from talos.nav.links import Link
from talos.nav.surface import ray, slide
from talos.scene.navigation import NavSettings
from tests.nav.meshes import mesh_of, rectangle


def tiles(*rows, costs=None):
    """A graph of 2 m squares: `.` is ground, a digit is that area, and a space is nothing."""
    cells = [(2 * x, 2 * z, mark) for z, row in enumerate(rows) for x, mark in enumerate(row) if mark != " "]
    outlines = [rectangle(x, z, x + 2, z + 2) for x, z, _ in cells]
    return Graph(mesh_of(*outlines, areas=[63 if m == "." else int(m) for *_, m in cells]), NavSettings(), costs)


def corners(graph, start, goal):
    return [(x, z) for x, _, z, *_ in graph.route((start[0], 0, start[1]), (goal[0], 0, goal[1]))[2]]


def test_a_route_in_the_open_is_one_straight_line():
    graph = tiles(*["....."] * 5)
    for goal in [(9, 9), (9, 1), (10, 10), (9.5, 4.25), (2, 2)]:
        assert corners(graph, (1, 1), goal) == [(1, 1), goal]


def test_a_route_turns_only_at_the_corners_in_its_way():
    graph = tiles("..", " .", "..")
    assert corners(graph, (1, 1), (1, 5)) == [(1, 1), (2, 2), (2, 4), (1, 5)]
    assert corners(graph, (1, 5), (1, 1)) == [(1, 5), (2, 4), (2, 2), (1, 1)]
    assert corners(graph, (2, 2), (2, 4)) == [(2, 2), (2, 4)]


def test_a_route_to_where_it_starts_is_one_point():
    assert tiles(".").route((1, 0.3, 1), (1, 0, 1)) == (search.COMPLETE, 0, [[1, 0, 1, 0, -1]])


def test_a_goal_that_cannot_be_reached_is_come_as_near_to_as_can_be():
    graph = tiles("...  .", ".     ")
    assert graph.route((1, 0, 3), (11, 0, 0.5))[0] == search.PARTIAL
    assert corners(graph, (1, 3), (11, 0.5)) == [(1, 3), (2, 2), (6, 0.5)]


@pytest.mark.parametrize("far", [(4.1, 0, 1), (1, 4.1, 1), (1, -4.1, 1), (1e300, 0, -1e300), (math.nan, 0, 0)])
def test_an_end_far_from_the_mesh_is_named(far):
    graph = tiles(".")
    assert graph.route(far, (1, 0, 1)) == graph.route(far, far) == (search.START_OFF_MESH, 0, [])
    assert graph.route((1, 0, 1), far) == (search.GOAL_OFF_MESH, 0, [])


def test_a_point_is_taken_to_the_nearest_of_several_floors():
    graph = Graph(mesh_of(rectangle(0, 0, 4, 4), rectangle(0, 0, 4, 4, y=3)), NavSettings())
    polygons, points = graph.snap(np.array([(1, 1, 1), (1, 2, 1), (5, 3, 5), (9, 0, 9)]))
    assert polygons.tolist() == [0, 1, 1, -1] and points[:3].tolist() == [[1, 0, 1], [1, 3, 1], [4, 3, 4]]


@pytest.mark.parametrize(("cost", "detour"), [(1.1, False), (5, True)])
def test_costly_ground_is_gone_round_when_that_is_cheaper(cost, detour):
    graph = tiles(".111.", ". . .", ".....", costs={1: cost})
    assert (len(corners(graph, (1, 1), (9, 1))) > 2) == detour


def test_a_link_leads_back_only_if_it_is_bidirectional():
    graph = tiles(".  .  .")
    graph.connect([Link((1, 0.2, 1), (5.5, 0, 1)), Link((7, 0, 1), (13, 0, 1), bidirectional=False)])
    status, length, rows = graph.route((0, 0, 1), (14, 0, 1))
    assert (status, length) == (search.COMPLETE, 14)
    assert [(row[0], row[4]) for row in rows] == [(0, -1), (1, 0), (6, -1), (7, 1), (13, -1), (14, -1)]
    assert graph.route((7, 0, 1), (0, 0, 1))[0] == search.COMPLETE
    assert graph.route((14, 0, 1), (0, 0, 1))[0] == search.PARTIAL
    assert corners(graph, (14, 1), (0, 1)) == [(14, 1), (12, 1)]


def test_links_can_follow_each_other_and_lead_straight_up():
    graph = Graph(mesh_of(*(rectangle(0, 0, 2, 2, y=y) for y in (0, 5, 10))), NavSettings())
    graph.connect([Link((1, 0, 1), (1, 5, 1)), Link((1, 5, 1), (1, 10, 1))])
    assert [(row[1], row[4]) for row in graph.route((1, 0, 1), (1, 10, 1))[2]] == [(0, 0), (5, 1), (10, -1)]


def test_many_routes_are_those_found_one_by_one_whatever_came_before():
    graph = tiles("....", ".  .", ".. .", "    ", "..  ")
    starts, goals = np.random.default_rng(1).uniform(-3, 12, (2, 6000, 3)) * (1, 0, 1)
    found = graph.routes(starts, goals)
    assert len(found.points) > len(graph._points), "too few to fill the kernel's buffer"
    for at in range(5999, 0, -37):
        status, length, rows = graph.route(starts[at], goals[at])
        assert (status, length) == (found.statuses[at], found.lengths[at])
        assert [row[:3] for row in rows] == found.points[found.starts[at] : found.starts[at + 1]].tolist()


def test_a_ray_passes_along_a_wall_and_round_its_corner_but_not_through_it():
    shapes, polys, *_ = tiles("...", ". .", "...").ground
    assert ray(shapes, polys, 0, 0.0, 2.0, 6.0, 2.0)[::2] == (1, -1)
    assert ray(shapes, polys, 3, 2.0, 2.0, 5.0, 1.5)[::2] == (1, -1)
    assert ray(shapes, polys, 0, 1.0, 1.0, 5.0, 5.0)[0] == approx(0.25)


def test_a_slide_follows_a_wall_and_stops_in_a_corner():
    shapes, polys, *_ = tiles("...").ground
    assert slide(shapes, polys, 0, 1.0, 1.0, 5.0, 3.0) == approx((2, 5, 2))
    assert slide(shapes, polys, 0, 1.0, 1.0, 9.0, 3.0) == approx((2, 6, 2))
