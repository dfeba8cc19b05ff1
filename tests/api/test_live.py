import math

import pytest
from pytest import approx

import talos
from talos import Behavior, Collider, Controller
from talos.core.view import View

BAD = (400, "bad_request")
MOVE = {"type": "axis", "name": "move", "value": [1, 0], "frames": 60}


def after(api, event, ticks):
    return api.post("/step", input=[event], step=ticks, entities=["player"])["entities"][0]["position"]


def test_time_changes_only_what_it_is_given(bare):
    assert bare.post("/time", scale=0.5, step=2) == {
        "scale": 0.5,
        "paused": True,
        "frame": 2,
        "fixed_dt": approx(1 / 60),
        "stepped": 2,
    }
    assert bare.post("/time") == {"scale": 0.5, "paused": True, "frame": 2, "fixed_dt": approx(1 / 60), "stepped": 0}


def test_an_unpaused_game_ticks_by_itself(serve):
    api = serve(lambda game: game.add_system(lambda game, dt: game.events.emit("tick")))
    api.post("/time", paused=False)
    assert api.game._plugins["api"].source.feed._events_after(2, patience=60)
    frame = api.post("/time", paused=True)["frame"]
    assert api.get("/frame") == frame >= 3


def test_a_key_stays_down_until_it_is_let_up(api):
    assert after(api, {"type": "key", "code": "KeyS", "down": True}, 60)[2] == approx(4, abs=0.4)
    assert after(api, {"type": "key", "code": "S", "down": False}, 60)[2] == approx(4, abs=0.4)


def test_a_held_action_jumps(api):
    api.post("/time", step=5)
    assert after(api, {"type": "action", "name": "jump", "held": True, "frames": 20, "entity": "player"}, 20)[1] > 0.5


def test_a_sustained_axis_outlasts_its_frames(api):
    assert after(api, {**MOVE, "frames": 1, "sustain": True}, 60)[0] == approx(4, abs=0.4)


def test_steering_is_in_the_world_s_frame_wherever_the_camera_looks(serve):
    def setup(game):
        game.spawn(Collider(), position=(0, -0.5, 0), scale=(40, 1, 40))
        game.camera.follow(game.spawn(Controller(), id="player"))

    api = serve(setup)
    api.post("/step", input=[{"type": "mouse", "delta": [100, 0], "frames": 6}], step=60)
    assert abs(api.game.world.resource(View).rotation.yaw()) == approx(math.radians(60), abs=0.05)
    x, _, z = after(api, {"type": "steer", "dir": [0, -1], "speed": 2, "frames": 60}, 60)
    assert (x, z) == approx((0, -2), abs=0.15)


class Obedient(Behavior):
    def update(self, ctx, dt):
        if ctx.input is not ctx.game.input.actions:  # what is sent to nobody else is the first player's
            ctx.entity[Controller].move = ctx.input.axis("move")


def a_crowd(game):
    game.spawn(Collider(), position=(0, -0.5, 0), scale=(90, 1, 90))
    game.camera.follow(game.spawn(Controller(), id="player"), spin=90)
    game.spawn(Controller(), id="guard", position=(3, 0, 0))
    game.spawn(Controller(input="script", input_basis="world"), Obedient(), id="puppet", position=(6, 0, 0))
    game.spawn(Controller(input="script"), id="statue", position=(9, 0, 0))


@pytest.mark.parametrize(("id", "speed"), [("player", 2), ("guard", 8), ("puppet", 2)])
def test_a_steer_walks_its_entity_alone_straight_on_under_a_turning_camera(serve, id, speed):
    api, steer = serve(a_crowd), {"type": "steer", "dir": [0, -0.5], "speed": speed, "frames": 60, "entity": id}
    crowd = api.post("/step", input=[steer], step=90, entities=["player", "guard", "puppet"])["entities"]
    for x, entity in zip((0, 3, 6), crowd, strict=True):
        assert entity["position"][::2] == approx([x, -speed * (entity["id"] == id)], abs=0.15)


def test_an_action_can_go_to_a_character_that_nobody_plays(serve):
    jump = {"type": "action", "name": "jump", "held": True, "frames": 20, "entity": "guard"}
    api = serve(a_crowd)
    api.post("/step", step=5)
    player, guard = api.post("/step", input=[jump], step=20, entities=["player", "guard"])["entities"]
    assert player["position"][1] < 0.1 and guard["position"][1] > 0.5


def test_a_steer_for_a_scripted_character_with_no_behaviour_is_unbound(serve):
    steer = {"type": "steer", "dir": [1, 0], "entity": "statue"}
    assert serve(a_crowd).post("/input", actions=[steer])["unbound"] == ["steer"]


def test_what_nothing_reads_comes_back_unbound(api):
    events = [{"type": "action", "name": "jmup", "held": True}, {"type": "key", "code": "Nope", "down": True}]
    events += [{"type": "mouse", "delta": [1, 1]}, {**MOVE, "entity": "ball"}]
    assert api.post("/input", actions=events) == {
        "accepted": 4,
        "frame": 0,
        "unbound": ["jmup", "Nope", "mouse", "move"],
    }
    assert api.post("/input", actions=[MOVE]) == {"accepted": 1, "frame": 0}


def test_a_step_is_one_tick_unless_it_says_otherwise(bare):
    assert bare.post("/step") == {"frame": 1, "paused": True, "stepped": 1, "entities": []}


def test_a_step_reads_entities_from_the_state_that_it_reached(api):
    reply = api.post("/step", input=[{**MOVE, "value": [0, 1]}], step=60, entities=["lamp", "coin-1"])
    assert (reply["frame"], reply["input"]) == (60, {"accepted": 1, "frame": 0})
    assert reply["entities"] == [api.get("/entity/lamp")]  # the coin was collected on the way


def test_a_refused_request_places_nothing_and_steps_nothing(api):
    for body in ({"scale": 11, "step": 1}, {"step": 3601}, {"step": -1}, {"step": 1, "paused": "no"}):
        assert api.call("POST", "/time", body).error == BAD
    for event in ({"type": "action", "name": "jump", "frames": 2}, {**MOVE, "value": [2, 0]}, {**MOVE, "frames": 601}):
        assert api.call("POST", "/step", {"input": [MOVE, event]}).error == BAD
    assert api.call("POST", "/input", {"actions": [MOVE] * 65}).error == BAD
    assert api.call("POST", "/input", {"actions": [MOVE, {**MOVE, "entity": "ghost"}]}).error == (404, "not_found")
    assert api.call("POST", "/step", {"input": [MOVE], "entities": ["ghost"]}).error == (404, "not_found")
    assert api.post("/step", step=30, entities=["player"])["entities"][0]["position"][0] == approx(0, abs=1e-3)
    assert api.get("/frame") == 30


def test_a_busy_game_still_answers_reads_and_never_runs_a_command_that_timed_out(serve):
    api = serve(lambda game: game.spawn(id="rock"), patience=0.2)
    release = api.busy()
    assert api.call("POST", "/time", {"step": 1}).error == (503, "timeout")
    assert api.call("POST", "/step", {"entities": ["ghost"]}).error == (404, "not_found")
    assert api.ids() == ["rock"]
    release.set()
    assert api.runner.submit(lambda: api.game.frame).result(60) == 0


@pytest.mark.parametrize("ticks", [1, 7])
def test_a_game_that_is_read_has_the_future_of_one_left_alone(api, yard, ticks):
    for _ in range(70 // ticks):
        api.post("/time", step=ticks)
        api.get("/entities")
    with talos.load(yard) as alone:
        alone.step(70)
        assert api.runner.submit(api.game.state_hash).result(60) == alone.state_hash()
