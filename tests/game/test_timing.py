"""Timers and tweens."""

import math
from typing import Annotated

import msgspec
import numpy as np
import pytest
from pytest import approx

import talos
from talos import Behavior, Light, Quat, TalosError, Transform
from talos.game.easing import EASINGS


@talos.component
class Gauge:
    level: Annotated[float, msgspec.Meta(ge=0)] = 1.0
    count: int = 0
    lit: bool = False


class Bomb(Behavior):
    fuse: float = 0.5
    private: bool = True

    def init(self, ctx):
        ctx.after(self.fuse, "boom", private=self.private)

    def on_event(self, ctx, name, data):
        if name == "boom":
            ctx.entity.despawn()
        elif name == "defuse" and data == ctx.entity.id:
            ctx.cancel("boom")


def frames(game, name):
    return [record.frame for record in game.events.named(name)]


def test_timers_ring_once_on_time_and_in_the_order_in_which_they_were_set(game):
    for index in range(3):
        game.after(0.1, "ring", {"n": index})
    game.step(30)
    assert [(r.frame, r.data["n"]) for r in game.events.named("ring")] == [(6, 0), (6, 1), (6, 2)]


def test_a_repeating_timer_does_not_drift_and_rings_at_most_once_a_tick(game):
    game.after(0.025, "often", repeat=True)
    game.after(0, "always", repeat=True)
    game.step(300)
    assert len(frames(game, "often")) == 200 and frames(game, "always") == list(range(1, 301))


def test_a_cancelled_timer_stays_silent(game):
    first, _ = game.after(1, "a"), game.after(1, "b", repeat=True)
    kept = game.after(1, "c")
    for _ in range(200):
        game.cancel(game.after(1, "a"))
    assert game.cancel(first) and game.cancel("b") and not game.cancel(first)
    game.step(90)
    assert [record.name for record in game.events] == ["c"] and not game.cancel(kept)


@pytest.mark.parametrize(("private", "survives"), [(True, True), (False, False)])
def test_only_its_own_entity_hears_a_private_timer(game, private, survives):
    quick, slow = game.spawn(Bomb(fuse=0.1, private=private)), game.spawn(Bomb(fuse=1))
    game.step(20)
    assert not quick.alive and slow.alive == survives


def test_an_entity_cancels_its_own_timers_and_takes_them_with_it(game):
    _, gone, live = (game.spawn(Bomb(), id=id) for id in ("defused", "gone", "live"))
    game.events.emit("defuse", "defused")
    game.step(2)
    gone.despawn()
    game.step(60)
    assert [record.by for record in game.events.named("boom")] == [live.id] and "defused" in game


def test_a_tween_arrives_exactly_and_says_so(game):
    box = game.spawn(id="box")
    id = game.tween(box, "position", (6, 0, 0.1), 1, delay=0.5, done="there")
    game.step(60)
    assert box.position.x == approx(3)
    game.step(60)
    assert box.position == talos.Vec3(6, 0, 0.1)
    assert [(r.frame, r.data) for r in game.events.named("there")] == [(90, {"tween": id, "entity": "box"})]


@pytest.mark.parametrize("name", EASINGS)
def test_an_easing_runs_from_0_to_1_without_a_jump(name):
    way = EASINGS[name](np.linspace(0, 1, 2001))
    assert (way[0], way[-1]) == approx((0, 1), abs=1e-9) and np.abs(np.diff(way)).max() < 0.01


def test_tweens_of_one_field_each_keep_their_own_easing(game):
    slow, fast = game.spawn(), game.spawn()
    game.tween(slow, "position.x", 4, 1, ease="in-quad")
    game.tween(fast, "position.x", 4, 1, ease="out-quad")
    game.step(30)
    assert (slow.position.x, fast.position.x) == (1, 3)


def test_any_numeric_field_can_be_tweened(game):
    thing = game.spawn(Gauge(), Light(intensity=0), position=(1, 2, 3))
    for field, to in {"gauge.count": 9, "light.intensity": 4, "position.y": 0, "scale": 3}.items():
        game.tween(thing, field, to, 1)
    game.step(20)
    assert (thing[Gauge].count, thing[Light].intensity) == (3, approx(4 / 3))
    assert [*thing.position, *thing.scale] == approx([1, 4 / 3, 3, 5 / 3, 5 / 3, 5 / 3])


def test_a_rotation_turns_evenly_and_the_short_way(game):
    thing = game.spawn()
    game.tween(thing, "rotation", Quat.from_yaw(1.5 * math.pi), 1)
    game.step(15)
    assert thing.rotation.yaw() == approx(-math.pi / 8, abs=1e-5)


def test_an_overshoot_stays_within_what_the_field_allows(game):
    thing = game.spawn(Gauge())
    game.tween(thing, "gauge.level", 0, 1, ease="out-elastic")
    assert game.step(60, until=lambda: thing[Gauge].level < 0) == 60


@pytest.mark.parametrize(("loop", "expected"), [("repeat", [2, 4, 2, 4, 2]), ("yoyo", [2, 4, 2, 0, 2])])
def test_a_tween_loops_until_it_is_cancelled(game, loop, expected):
    thing = game.spawn()
    id = game.tween(thing, "position.x", 4, 1, loop=loop)
    assert [game.step(30) and thing.position.x for _ in expected] == expected
    assert game.cancel(id) and game.step(10) and thing.position.x == 2


def test_a_new_tween_of_a_field_takes_over_from_the_old(game):
    thing = game.spawn()
    game.tween(thing, "position.x", 10, 2, done="old")
    game.step(60)
    game.tween(thing, "position.x", 0, 0.5, done="new")
    game.step(90)
    assert thing.position.x == 0 and [record.name for record in game.events] == ["new"]


def test_a_tween_ends_with_its_entity_or_its_component(game):
    gone, bare = game.spawn(Gauge()), game.spawn(Gauge())
    game.tween([gone, bare], "gauge.level", 5, 1, done="there")
    gone.despawn()
    bare.remove(Gauge)
    heir = game.spawn(Gauge())
    game.step(70)
    assert heir[Gauge].level == 1 and not frames(game, "there")


def test_a_batch_goes_to_a_place_each_and_arrives_as_one(game):
    batch, places = game.world.spawn_batch(5000, Transform()), np.arange(15000).reshape(-1, 3)
    game.tween(batch.handles, "position", places, 0.1, ease="out-back", done="there")
    game.step(10)
    assert (game.world.read(batch.handles, Transform, "position") == places).all() and frames(game, "there") == [6]


def test_a_rewind_keeps_what_python_set_and_cancelled_between_steps(game):
    game.step(5)
    game.tween(game.spawn(), "position.x", 1, 1)
    game.step(5)
    timer = game.after(0.2, "ring")
    game.step(5)
    game.cancel(timer)
    game.step(20)
    then = game.state_hash()
    game.step(20)
    game.rewind(35)
    assert game.state_hash() == then


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: g.after(-1, "x"), "seconds"),
        (lambda g: g.after(math.nan, "x"), "seconds"),
        (lambda g: g.after(1, print), "named by some text"),
        (lambda g: g.after(1, "x", object()), "cannot be saved"),
        (lambda g: g.cancel(None), "cancel takes"),
        (lambda g: g.tween("it", "positon", 1, 1), "takes a field"),
        (lambda g: g.tween("it", "gauge.levl", 1, 1), '"level"'),
        (lambda g: g.tween("it", "gauge.lit", 1, 1), "cannot be tweened"),
        (lambda g: g.tween("it", "gauge.level", -1, 1), "at least 0"),
        (lambda g: g.tween("it", "light.range", 1, 1), '"it" has no light'),
        (lambda g: g.tween("it", "position", (1, 2), 1), "3 numbers"),
        (lambda g: g.tween("it", "position", "far", 1), "3 numbers"),
        (lambda g: g.tween("it", "position.x", math.inf, 1), "finite"),
        (lambda g: g.tween("it", "rotation", 1, 1), "from_yaw"),
        (lambda g: g.tween("it", "rotation.y", 1, 1), "no axis"),
        (lambda g: g.tween("it", "scale", 1, 1, ease="out-bonce"), '"out-bounce"'),
        (lambda g: g.tween("it", "scale", 1, 1, loop=True), "no loop"),
    ],
)
def test_a_mistake_is_named_and_starts_nothing(game, call, message):
    game.spawn(Gauge(), id="it")
    before = game.state_hash()
    with pytest.raises(TalosError, match=message):
        call(game)
    assert game.state_hash() == before


def test_tweening_a_material_says_what_to_do_instead(game):
    with pytest.raises(TalosError, match=r"mesh\.tint"):
        game.tween(game.spawn(talos.Mesh()), "material.opacity", 0, 1)
