import numpy as np
import pytest
from pytest import approx

from talos import Collider, Controller, Goal, Mesh, Plugin, Quat, RigidBody, Trigger
from talos.camera.lens import Lens
from talos.capture import requests
from talos.capture.outlines import outline
from talos.capture.overlays import overlay_lines
from talos.core.view import View
from talos.physics.backend import Box, Capsule, Convex, Cylinder, Heightfield, Sphere, Trimesh

COLLIDERS, RAYS = requests.CollidersOverlay(), requests.RaysOverlay()
TETRAHEDRON = np.array([(0, 0, -1), (2, 0, 1), (0, 3, 1), (0, 0, 1), (0.1, 0.1, 0.9)], np.float32).tobytes()
FACES = np.array([(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)], np.uint32).tobytes()


def lines(game, overlay, only=None):
    return overlay_lines(game, [overlay], Lens(View(), 1), only)


def span(segments):
    points = np.asarray(segments).reshape(-1, 3)
    return [*points.min(axis=0), *points.max(axis=0)]


@pytest.mark.parametrize(
    ("shape", "solid", "flat"),
    [
        (Box((1, 2, 3)), (-1, -2, -3, 1, 2, 3), (-1, -2, 1, 2)),
        (Sphere(2), (-2, -2, -2, 2, 2, 2), (-2, -2, 2, 2)),
        (Capsule(1, 2), (-1, -3, -1, 1, 3, 1), (-1, -3, 1, 3)),
        (Cylinder(1, 2), (-1, -2, -1, 1, 2, 1), (-1, -2, 1, 2)),
        (Convex(TETRAHEDRON, (2, 1, 1)), (0, 0, -1, 4, 3, 1), (0, 0, 4, 3)),
        (Trimesh(TETRAHEDRON, FACES), (0, 0, -1, 2, 3, 1), (0, 0, 1, 1.5)),
        (Heightfield(np.arange(6, dtype="f4").tobytes(), 3, (4, 2, 6), (1, 0)), (-1, 0, -3, 3, 10, 3), (-1, 3, 3, 7)),
    ],
)
def test_every_shape_is_outlined_at_its_size_and_in_2d_by_its_section(shape, solid, flat):
    assert span(outline(shape, planar=False)) == approx(solid)
    assert span(outline(shape, planar=True)) == approx((*flat[:2], 0, *flat[2:], 0))


def test_a_far_ball_is_outlined_with_fewer_lines_than_a_near_one(game):
    eye = Lens(View(), 1)
    near, far = (game.spawn(Collider("sphere"), position=eye.position + eye.forward * away) for away in (2, 200))
    assert len(lines(game, COLLIDERS, [near.handle])) == 6 * len(lines(game, COLLIDERS, [far.handle]))


def test_a_hull_has_each_edge_once_and_none_to_a_point_inside():
    assert len(outline(Convex(TETRAHEDRON), planar=False)) == 6


def test_a_collider_is_drawn_where_it_is_now_on_its_body_before_a_tick_and_after(game):
    body = game.spawn(RigidBody("kinematic"), rotation=Quat.from_axis_angle((0, 1, 0), np.pi / 2))
    game.spawn(Collider(size=(4, 1, 1)), parent=body, position=(0, 0, 2), scale=2)
    for x in (0, 10):
        body.position = (x, 0, 0)
        for _ in range(2):
            assert span(lines(game, COLLIDERS)[:, :6]) == approx([x + 1, -1, -4, x + 3, 1, 4], abs=1e-4)
            game.step()
    body.despawn()
    assert not len(lines(game, COLLIDERS))


def test_each_kind_of_volume_has_its_own_colour_and_its_own_overlay(game):
    kinds = [(Collider(),), (Collider(), RigidBody()), (Collider(), RigidBody("kinematic")), (Controller(),)]
    solids = [game.spawn(*parts).handle for parts in kinds]
    sensors = [game.spawn(part).handle for part in (Trigger(), Goal())]
    colours = {tuple(lines(game, COLLIDERS, [each])[0, 6:9]) for each in solids}
    colours |= {tuple(lines(game, requests.TriggersOverlay(), [each])[0, 6:9]) for each in sensors}
    assert len(colours) == 6 and not len(lines(game, COLLIDERS, sensors))


def test_bounds_are_a_box_for_each_mesh(game):
    first = game.spawn(Mesh("cube"), position=(5, 0, 0), scale=(2, 4, 6))
    game.spawn(Mesh("sphere"))
    assert span(lines(game, requests.BoundsOverlay(), [first.handle])[:, :6]) == approx([4, -2, -3, 6, 2, 3])
    assert span(lines(game, requests.BoundsOverlay())[:, :6])[0] == approx(-0.5)


def test_the_last_ticks_rays_end_at_their_hit_or_their_reach(game):
    game.spawn(Collider(), position=(0, 0, -5))
    game.add_system(lambda game, dt: game.frame < 3 and game.raycast_batch((0, game.frame / 10, 0), ways, 9))
    ways = [(0, 0, -1), (1, 0, 0)]
    game.step(2)
    ends = {tuple(row[3:6].astype(float).round(3)) for row in lines(game, RAYS) if not (row[0] or row[2])}
    assert ends == {(0, 0.2, -4.5), (9, 0.2, 0)}
    game.step()
    assert not len(lines(game, RAYS))


def test_a_plugin_with_a_navigation_mesh_has_it_drawn(game):
    class Paths(Plugin):
        name = "paths"

        def navmesh_edges(self):
            return [[(1, 2, 3), (4, 5, 6)]]

    assert not len(lines(game, requests.NavmeshOverlay()))
    game.add_plugin(Paths())
    assert span(lines(game, requests.NavmeshOverlay())[:, :6]) == [1, 2, 3, 4, 5, 6]


def test_a_game_with_nothing_to_outline_has_no_lines(game):
    empty = [requests.FindingsOverlay(()), requests.PathsOverlay(((),)), requests.BoundsOverlay(), COLLIDERS, RAYS]
    assert not any(len(lines(game, overlay)) for overlay in empty)


def test_findings_and_paths_show_through_a_wall_and_are_in_no_buffer(game, opengl):
    game.spawn(Mesh("cube"), scale=(50, 50, 1))

    def photo(*overlays):
        return game.photos.at((0, 0, 9), (0, 0, 0), width=160, height=120, overlays=overlays, depth=True)

    plain = photo()
    for overlay in (
        {"positions": [(4, 2, -9)], "type": "findings"},
        {"paths": [[(3, 2, -9), (5, 2, -9)]], "type": "paths"},
    ):
        marked = photo(overlay)
        y, x = np.nonzero((np.asarray(marked.image) != plain.image).any(axis=2))
        assert (x.mean(), y.mean()) == approx(marked.project((4, 2, -9)), abs=2.5)
        assert (marked.depth == plain.depth).all() and marked.perf.overlay_vertices > plain.perf.overlay_vertices == 0
