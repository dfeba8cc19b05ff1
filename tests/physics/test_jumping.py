"""Jumps: their height, and what they forgive."""

import pytest
from pytest import approx

import talos
from talos import Collider, Controller


@pytest.fixture
def player(backend, ground):
    player = ground.spawn(Controller(speed=4, input_basis="world"), id="player")
    ground.step(2)
    return player


def heights(game, ticks):
    return [game["player"].position.y for _ in range(ticks) if game.step()]


@pytest.mark.parametrize(("rate", "weight"), [(30, 1), (60, 3), (240, 1)])
def test_a_jump_reaches_its_height_once_at_any_tick_rate_and_gravity(backend, project, rate, weight):
    floor = project.entity("floor", (0, -0.5, 0), (9, 1, 9), collider={})
    player = project.entity("player", controller={"jumpHeight": 2, "gravityScale": weight})
    project.scene(floor, player, tickRate=rate, physics=backend)
    game = project.load()
    game.step(2)
    game.input.press("jump", frames=2 * rate)
    found = heights(game, 2 * rate)
    assert max(found) == approx(2, abs=0.01) and found[-rate // 2 :] == approx([0] * (rate // 2), abs=1e-3)


def test_a_jump_is_higher_the_longer_it_is_held(ground, player):
    def height(frames):
        ground.input.press("jump", frames=frames)
        return max(heights(ground, 70))

    assert [height(frames) for frames in (1, 10, 40)] == approx([0.36, 0.8, 1.2], abs=0.01)
    player[Controller].jump_cut = 1
    assert height(1) == approx(1.2, abs=0.01)


def test_letting_go_of_jump_does_not_cut_a_throw_short(ground, player):
    ground.input.press("jump")
    ground.step(60)
    player.velocity = (0, 9.81, 0)
    assert max(heights(ground, 90)) == approx(9.81 / 2, abs=0.01)


def test_it_cannot_jump_in_the_air(ground, player):
    ground.input.press("jump", frames=2)
    ground.step(3)
    ground.input.press("jump", frames=40)
    assert max(heights(ground, 90)) < 0.5
    player.teleport((0, 5, 0))
    ground.input.press("jump")
    assert max(heights(ground, 30)) < 5 and not player[Controller].grounded


@pytest.mark.parametrize("tilt", [0, 0.1])
def test_it_stops_rising_under_a_ceiling(ground, player, tilt):
    ground.spawn(Collider(), position=(0, 2.8, 0), scale=(4, 1, 4), rotation=talos.Quat.from_euler(0, 0, tilt))
    ground.input.press("jump", frames=40)
    found = heights(ground, 40)
    assert max(found) == approx(0.5, abs=0.02) and found[30] == approx(0, abs=1e-3)


def test_a_head_that_clips_a_corner_slips_past_it(ground, player):
    ground.spawn(Collider(), position=(1.37, 2.8, 0), scale=(2, 1, 2))
    ground.input.press("jump", frames=40)
    assert max(heights(ground, 40)) > 1.15


@pytest.mark.parametrize(("grace", "late", "jumps"), [(0.1, 0, True), (0.1, 5, True), (0.1, 6, False), (0, 0, False)])
def test_it_may_jump_just_after_leaving_a_ledge(ground, player, grace, late, jumps):
    player.set("controller", coyote_time=grace)
    player.teleport((19, 0, 0))
    ground.input.axis("move", (1, 0), frames=99)
    ground.step(60, until=lambda: not player[Controller].grounded)
    ground.step(late)
    ground.input.press("jump", frames=40)
    assert (max(heights(ground, 40)) > 0) == jumps


@pytest.mark.parametrize(("wait", "early", "jumps"), [(0.1, 1, True), (0.1, 6, True), (0.1, 7, False), (0, 1, False)])
def test_a_press_just_before_landing_jumps(ground, player, wait, early, jumps):
    player.set("controller", jump_buffer=wait)
    player.teleport((0, 1, 0))
    start = ground.snapshot()
    fall = ground.step(60, until=lambda: player[Controller].grounded)
    ground.restore(start)
    ground.step(fall - early)
    ground.input.press("jump", frames=60)
    assert max(heights(ground, 50)[early:]) == approx(1.2 if jumps else 0, abs=0.01)


@pytest.mark.parametrize(("end", "height"), [(0, 1.2), (20, 0.8)])
def test_a_script_jumps_and_may_let_go(backend, ground, end, height):
    class Hop(talos.Behavior):
        def update(self, ctx, dt):
            if ctx.frame == 10:
                ctx.controller.jump()
            if ctx.frame in (5, end):
                ctx.controller.end_jump()

    ground.spawn(Controller(input="script"), Hop(), id="player")
    assert max(heights(ground, 70)) == approx(height, abs=0.01)
