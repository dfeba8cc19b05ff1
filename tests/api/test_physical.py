"""`POST /raycast`, `GET /contacts`, and the `vehicle` view."""

import math

import pytest
from pytest import approx

from talos import Collider, Drift, RigidBody, Vehicle

DOWN = {"from": [0, 10, 0], "dir": [0, -1, 0]}
OVER_COIN = {"from": [0, 10, -3], "dir": [0, -1, 0]}


def test_a_hit_has_its_entity_point_normal_distance_and_frame(api):
    api.post("/time", step=3)
    reply = api.call("POST", "/raycast", {**DOWN, "exclude": "player"})
    assert reply.json == {"entity": "floor", "point": [0, 0, 0], "normal": [0, 1, 0], "distance": 10, "frame": 3}
    assert reply.stamp == api.call("GET", "/frame").stamp
    assert api.call("POST", "/raycast", {**DOWN, "max": 5}).body == b"null"


def test_a_batch_answers_each_ray_in_order_whatever_its_spelling(api):
    rays = {
        "player": [DOWN, {"origin": [0, 10, 0], "direction": [0, -1e-300, 0]}, {**DOWN, "dir": [0, -1e300, 0]}],
        "coin-1": [OVER_COIN, {**OVER_COIN, "max": 1e300, "exclude": "ghost", "colour": "red"}],
        "floor": [
            {**DOWN, "exclude": ["player", "ball"]},
            {**OVER_COIN, "triggers": False},
            {**OVER_COIN, "exclude_tags": ["pickup"]},
            {**OVER_COIN, "excludeTags": "pickup"},
        ],
        None: [{**DOWN, "maxDistance": 5}, {**DOWN, "max_distance": 0}, {**DOWN, "from": [0, 1003, 0]}],
    }
    hits = api.post("/raycast", rays=[ray for group in rays.values() for ray in group])
    assert [hit and hit["entity"] for hit in hits] == [id for id, group in rays.items() for _ in group]
    assert api.post("/raycast", rays=[]) == [] and len(api.post("/raycast", rays=[DOWN] * 256)) == 256


def test_a_bad_ray_is_a_400_that_names_the_field_and_quotes_both_shapes(bare):
    bodies = [
        ({}, "missing field `from`"),
        ({"from": [0, 1, 0]}, "missing field `dir`"),
        ({**DOWN, "dir": [0, 0, 0]}, "zero vector"),
        ({**DOWN, "origin": [0, 1, 0]}, "duplicate field"),
        ({**DOWN, "maxDistance": 1, "max_distance": 1}, "duplicate field"),
        ({**DOWN, "exclude_tags": [], "excludeTags": []}, "duplicate field"),
        ({**DOWN, "from": [0, 1e30, 0]}, "$.from[1]"),
        ({**DOWN, "from": [0, 1]}, "$.from"),
        ({**DOWN, "max": -1}, "$.max"),
        ({**DOWN, "exclude": 7}, "$.exclude"),
        ({**DOWN, "triggers": "no"}, "$.triggers"),
        ({"rays": [DOWN] * 257}, "256"),
        ({"rays": [DOWN, {**DOWN, "dir": [0, 0, 0]}]}, "$.rays[1]"),
        ({"rays": DOWN}, "$.rays"),
        ([DOWN], "object"),
        (b'{"from": [0, 1, 0], "dir": [0, 1e999, 0]}', "range"),
        (b'{"from": [0, NaN, 0], "dir": [0, 1, 0]}', "malformed"),
    ]
    for body, words in bodies:
        reply = bare.call("POST", "/raycast", body)
        assert reply.error == (400, "bad_request"), body
        assert all(part in reply.json["message"] for part in (words, 'like {"from":', ' or {"rays":[')), body


def test_a_game_with_no_physics_has_no_hits_and_no_contacts(bare):
    assert bare.post("/raycast", **DOWN) is None and bare.get("/contacts") == []


def test_the_first_read_of_contacts_is_current_and_names_its_state(api):
    stamp = api.call("POST", "/time", {"step": 75}).stamp
    reply = api.call("GET", f"/contacts?at={stamp}")
    [contact] = [each for each in reply.json if {each["a"], each["b"]} == {"ball", "floor"}]
    assert list(contact) == ["a", "b", "point", "normal", "depth", "impulse", "frame"]
    assert (reply.stamp, contact["frame"], contact["impulse"]) == (stamp, 75, approx(2 * 9.81 / 60, rel=0.2))
    assert contact["normal"] == approx([0, 1 if contact["a"] == "floor" else -1, 0], abs=0.01)
    api.post("/time", step=1)
    assert api.call("GET", f"/contacts?at={stamp}").error == (409, "stale_stamp")
    assert api.call("GET", "/contacts?at=now").error == (400, "bad_request")
    release = api.busy()  # later reads ask nothing of the game
    assert api.get("/contacts")[0]["frame"] == 76
    release.set()


def test_a_pile_of_contacts_is_copied_only_for_a_reader(serve):
    def crates(game):
        game.spawn(Collider(), position=(0, -0.5, 0), scale=(400, 1, 9))
        for x in range(80):
            game.spawn(Collider(), RigidBody(), position=(2 * x, 0.5, 0))

    api = serve(crates)
    for frame in (5, 10):
        api.post("/time", step=5)
        assert api.game._plugins["api"].source.feed.state.contacts() is None
        assert [each["frame"] for each in api.get("/contacts")] == [frame] * 320


def test_rays_and_contacts_leave_the_state_hash_alone(serve, yard):
    watched, alone = serve(yard), serve(yard)
    for _ in range(10):
        watched.get("/contacts")
        watched.post("/raycast", rays=[DOWN, {**OVER_COIN, "exclude_tags": "pickup"}])
        watched.post("/time", step=15)
    alone.post("/time", step=150)
    hashes = [api.runner.submit(api.game.state_hash).result() for api in (watched, alone)]
    assert hashes[0] == hashes[1]


@pytest.fixture
def track(serve):
    """Serves a car at rest on a wide floor."""

    def start(friction=0.5, **props):
        def setup(game):
            game.spawn(Collider(friction=friction), position=(0, -0.5, -300), scale=(900, 1, 1200))
            game.spawn(Collider(size=(1.8, 0.6, 4)), Vehicle(**props), id="car", position=(0, 0.57, 0))

        return serve(setup)

    return start


def drive(api, ticks, **controls):
    held = [{"type": "axis", "name": name, "value": [value, 0], "frames": ticks} for name, value in controls.items()]
    return api.post("/step", input=held, step=ticks, entities=["car"])["entities"][0]


def test_a_vehicle_shows_all_that_a_driver_needs_from_the_start(track):
    actions = {name: {"action": name, "kind": "axis"} for name in ("throttle", "brake", "steer")}
    assert track().get("/entities?fields=vehicle&id=car")[0]["vehicle"] == {
        "input": "auto",
        "actions": {**actions, "handbrake": {"action": "handbrake", "kind": "button"}},
        "speed": 0,
        "forward": [0, 0, -1],
        "steerAngle": 0,
        "maxSteer": approx(math.radians(35)),
        "wheelbase": approx(2.6),
        "minTurnRadius": approx(3.93, abs=0.01),
        "brakeDecel": 13,
        "topSpeed": 36,
        "throttle": 0,
        "brake": 0,
        "gear": 1,
        "wheelsOnGround": 4,
    }


def test_a_vehicle_lists_only_the_actions_that_the_scene_binds(serve, project):
    play = {"steer": {"kind": "axis2"}, "throttle": {"kind": "button", "keys": ["W"]}}
    contexts = {"play": play, "menu": {"brake": {"kind": "button"}}}
    project.scene(project.entity("car", collider={}, vehicle={}), input={"active": "play", "contexts": contexts})
    actions = serve(project.root).get("/entity/car")["vehicle"]["actions"]
    assert {role: each["kind"] for role, each in actions.items()} == {"throttle": "button", "steer": "axis2"}


@pytest.mark.parametrize("friction", [0.5, 0.3], ids=["road", "grass"])
def test_it_reaches_its_top_speed_and_brakes_as_hard_as_it_says(track, friction):
    api = track(friction, top_speed=25)
    fast = drive(api, 600, throttle=1)
    view = fast["vehicle"]
    assert (view["speed"], view["throttle"]) == (approx(view["topSpeed"], rel=0.002), 1)
    slower = drive(api, 90, brake=1)
    assert (view["speed"] - slower["vehicle"]["speed"]) / 1.5 == approx(view["brakeDecel"], rel=0.01)
    travelled = (view["speed"] ** 2 - slower["vehicle"]["speed"] ** 2) / (2 * view["brakeDecel"])
    assert fast["position"][2] - slower["position"][2] == approx(travelled, rel=0.01)


@pytest.mark.parametrize(
    ("speed", "friction", "handbrake"),
    [(3, 0.5, 0), (8, 0.5, 0), (18, 0.5, 0), (30, 0.5, 0), (15, 0.3, 0), (20, 0.5, 1)],
)
def test_full_steering_drives_the_circle_that_it_reports(track, speed, friction, handbrake):
    api = track(friction, top_speed=speed, drift=Drift())
    drive(api, 400, throttle=1)
    cars = [drive(api, ticks, throttle=1, steer=1, handbrake=handbrake) for ticks in (120, 60, 60)]
    p, q, r = (complex(car["position"][0], car["position"][2]) for car in cars)
    radius = abs(p - q) * abs(q - r) * abs(r - p) / (2 * abs(((q - p).conjugate() * (r - p)).imag))
    view = cars[1]["vehicle"]
    assert radius == approx(view["minTurnRadius"], rel=0.02) and 0 < view["steerAngle"] <= view["maxSteer"] + 1e-6
    assert (view["drift"]["active"], view["drift"]["tier"]) == (handbrake, 3 * handbrake)


def test_reversing_and_a_boost_show_in_the_view(track):
    api = track(top_speed=20, drift=Drift())
    view = drive(api, 30, brake=1)["vehicle"]
    assert (view["gear"], view["brake"]) == (-1, 1) and view["speed"] < -2
    drive(api, 300, throttle=1)
    drift = drive(api, 150, throttle=1, steer=-1, handbrake=1)["vehicle"]["drift"]
    assert drift == approx({"active": True, "angle": -0.52, "charge": 2.5, "tier": 3, "boostTime": 0}, abs=0.05)
    view = drive(api, 90, throttle=1)["vehicle"]
    assert view["speed"] == approx(view["topSpeed"], rel=0.01) == 26 and view["drift"]["boostTime"] > 0
