"""The vertex shader is held to the loader, which poses a model at rest by other code."""

import math

import numpy as np
import pytest
from pytest import approx

from talos import Animator, Camera, LookAt, Material, Mesh, Quat, Reach
from talos.host.forecast import forecast
from talos.render.bounds import mesh_boxes
from talos.render.context import open_offscreen
from talos.render.instances import Instances, figures_of
from talos.render.layer import Shot
from talos.render.poses import History
from talos.render.renderer import Renderer

SIZE = (128, 96)
STRIKE = Animator(initial="strike")
SWAY = "void vertex(inout Vertex v) { v.position.x += 0.3 * v.position.y; }"


@pytest.fixture
def game(project, mannequin):
    mannequin()
    project.scene(environment={"sky": {"color": "#000"}})
    game = project.load(strict=True)
    game.spawn(Camera(), position=(2, 5, 7), rotation=Quat.look_at((-2, -3.5, -7)))
    return game


def photo(game):
    """Return the colours, and where the id buffer has anything but the ground."""
    taken = game.photos.frame(width=SIZE[0], height=SIZE[1], ids=True)
    ids = np.asarray(taken.ids)
    return np.asarray(taken.image).astype(int), (ids != 0) & (ids != ids[-1, 0])


def unlike(one, other):
    return int((np.abs(one[0] - other[0]).max(axis=2) > 6).sum() + (one[1] != other[1]).sum())


def test_a_pose_looks_as_the_model_saved_in_that_pose_does_in_colour_shadow_and_ids(opengl, project, game, mannequin):
    project.write("sway.glsl", SWAY)
    game.spawn(Mesh("plane", "grey"), scale=30)
    mirrored = {("root", "scale"): (-1, 1, 1)}
    cases = [({}, "", 1), ({}, "", (-1, 1, 1)), ({"struck": mirrored}, "", 1)]
    cases += [({}, Material("red", opacity=0.6), 1), ({}, Material(shader="sway.glsl"), 1)]
    for number, (options, material, scale) in enumerate(cases):
        moving, baked = mannequin(f"{number}.glb", **options), mannequin(f"{number}b.glb", baked=True, **options)
        body = game.spawn(Mesh(moving, material), scale=scale)
        body.set("material", checker=0.5)
        at_rest = photo(game)
        body.add(STRIKE)
        game.step(40)
        posed = photo(game)
        body.remove(Animator)
        assert unlike(photo(game), at_rest) == 0
        body.set("mesh", asset=baked)
        assert unlike(posed, photo(game)) < 6 and unlike(posed, at_rest) > 200, number
        body.despawn()


def test_a_crowd_is_one_call_a_part_and_each_has_its_own_pose(opengl, game, mannequin):
    game.spawn(Mesh("mannequin.glb"), STRIKE, position=(-2, 0, 0), scale=0.6)
    photo(game)
    calls = game.profiler._counters["draw_calls"]
    for _ in range(200):  # whose poses take more than one row of their texture
        game.spawn(Mesh("mannequin.glb"), STRIKE, position=(0, 0, 50))
    game.spawn(Mesh("mannequin.glb"), Animator(initial="still"), position=(2, 0, 0), scale=0.6)
    game.step(40)
    crowd = photo(game)
    assert game.profiler._counters["draw_calls"] == calls
    game.world.despawn(game.world.query(Mesh).handles())
    game.spawn(Mesh(mannequin("baked.glb", baked=True)), position=(-2, 0, 0), scale=0.6)
    game.spawn(Mesh("mannequin.glb"), position=(2, 0, 0), scale=0.6)
    assert unlike(crowd, photo(game)) < 6


def test_a_restored_game_shows_the_same_bent_pose_and_pictures_change_nothing(opengl, game):
    lure = game.spawn(id="lure", position=(1, 3, 1))
    game.spawn(Mesh("mannequin.glb"), STRIKE, Reach(target="lure"), LookAt(target="lure", chain=2))
    game.step(8)
    lure.position = (0, 0, 5)
    saved, state, before = game.snapshot(), game.state_hash(), photo(game)
    assert game.state_hash() == state
    game.step(20)
    assert unlike(photo(game), before) > 50
    game.restore(saved)
    assert unlike(photo(game), before) == 0


def test_no_posing_shader_is_compiled_in_mid_play(opengl, project, mannequin, monkeypatch):
    parts = project.entity("", mesh={"asset": mannequin()}, animator={})["components"]
    project.scene(prefabs={"extra": {"components": parts}})
    game, gl = project.load(), open_offscreen()
    with gl:
        renderer, target = Renderer(game, game.meta, gl, History(game)), gl.simple_framebuffer(SIZE)
        renderer.warm(target, SIZE, forecast(game))
        monkeypatch.setattr(type(gl), "program", lambda *_, **__: pytest.fail("a shader was compiled"))
        game.instantiate("extra")
        renderer.draw(target, Shot(SIZE))
        assert renderer.stats.instances == 4
    gl.release()


def seen(game, instances, centre, alpha=1.0):
    """Return the batches of what is within a metre of a point."""
    instances.figures = figures_of(game)
    instances.gather(alpha)
    clip = np.eye(4)
    clip[:3, 3] = np.negative(centre)
    return [batch for kind in instances.seen(clip) for batch in kind]


@pytest.mark.parametrize(
    ("struck", "far", "parts"),
    [
        ({("hips", "translation"): (50, 1, 0)}, (50, 2, 0), 3),
        ({("flag", "weights"): (0, 0, 0, 0, 20)}, (-1.5, 38, 0), 1),
    ],
)
def test_parts_are_culled_where_their_pose_has_taken_them(game, mannequin, struck, far, parts):
    body, instances = game.spawn(Mesh(mannequin("far.glb", struck)), STRIKE), Instances(game.world, game.assets)
    assert not seen(game, instances, far)
    game.step(40)
    assert len(seen(game, instances, far)) == parts
    low, high = mesh_boxes(game, [body.handle])[0]
    assert (low <= far).all() and (high >= far).all()


def test_a_posed_box_holds_every_vertex(game, mannequin):
    body = game.spawn(Mesh("mannequin.glb"), STRIKE)
    game.step(40)
    room = (mesh_boxes(game, [body.handle])[0] - game.assets.model(mannequin("baked.glb", baked=True)).bounds).T
    assert ((room * (-1, 1) > -1e-5) & (room * (-1, 1) < 2.5)).all()


def test_a_window_draws_between_two_ticks_poses_but_not_across_a_cut(game, mannequin):
    asset = mannequin("spin.glb", {("hat", "rotation"): Quat.from_yaw(3), ("flag", "weights"): (30, 0, 0, 0, 0)})
    body, instances = game.spawn(Mesh(asset), STRIKE), Instances(game.world, game.assets, History(game))

    def hat_and_flag(alpha):
        hat = next(each for each in seen(game, instances, (0, 3.3, 0), alpha) if not any(each.style.bending))
        return math.atan2(hat.rows[0, 2], hat.rows[0, 0]), instances.figures.texels[-3, 0]

    game.step(10)
    assert hat_and_flag(1) == approx((1, 10), abs=1e-3) and hat_and_flag(0.25) == approx((0.925, 9.25), abs=1e-3)
    game.animator(body).set("still", fade=0)
    game.step()
    assert hat_and_flag(0.25) == (0, 0)


def test_a_hidden_figure_and_an_animator_with_no_model_are_drawn_as_any_mesh_is(game):
    game.spawn(Mesh("mannequin.glb"), STRIKE).set("mesh", visible=False)
    game.world.add(game.spawn(Mesh("cube")).handle, Animator())
    assert [each.style.geometry for each in seen(game, Instances(game.world, game.assets), (0, 0, 0))] == ["cube"]
