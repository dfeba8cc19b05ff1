"""The lease on input and the clock."""

import json

import pytest

from talos import client
from talos.api.control.leases import Lease, Leases

HOLDS = {
    "axis": {"type": "axis", "name": "move", "value": [1, 0], "sustain": True},
    "action": {"type": "action", "name": "jump", "held": True, "frames": 600},
    "key": {"type": "key", "code": "KeyD", "down": True},
    "steer": {"type": "steer", "dir": [1, 0], "frames": 600},
    "mouse": {"type": "mouse", "delta": [5, 0], "frames": 600},
}


def felt(api):
    """Run a tick, and return the actions that it felt."""
    api.post("/time", step=1)
    return [name for name, now in api.game.input.actions._readings.items() if now.held or any(now.delta)]


def test_while_it_is_held_others_may_look_but_not_drive(bare, control):
    mine, other = control(bare.server), control(bare.server)
    header = mine.begin()
    for path in ("/input", "/step", "/time", "/ui/pop", "/ui/activate"):
        for headers in ({}, {"x-argus-lease": "lease_é"}):
            reply = bare.call("POST", path, {}, headers)
            assert reply.error == (409, "lease_held") and mine.lease not in reply.json["message"]
    assert bare.call("POST", "/capture", {"kind": "clip", "seconds": 1}).error == (409, "lease_held")
    assert bare.call("POST", "/time", {"step": 2}, header).status == 200 and bare.get("/frame") == 2
    assert '"ada"' in other.error("drive.begin", agent="bob", task="a run", **other.auth)
    assert other.error("drive.release", leaseId=mine.lease).startswith("lease_held: ")
    assert other.result("status")["leaseTask"] == "a walk"
    mine.result("drive.release", leaseId=mine.lease, outcome="done")
    assert mine.error("drive.touch", leaseId=mine.lease).startswith("not_found: ")
    assert bare.post("/time", step=1) and other.begin()


@pytest.mark.parametrize("ticks", [0, 3])
def test_releasing_it_lets_go_of_every_kind_of_input(serve, yard, control, ticks):
    scene = json.loads((path := yard / "scenes/main.scene.json").read_text())
    del scene["meta"]["input"]  # the built-in map reads the mouse too
    path.write_text(json.dumps(scene))
    api = serve(yard)
    channel = control(api.server)
    for name, event in HOLDS.items():
        placed = api.call("POST", "/input", {"actions": [event]}, header := channel.begin())
        assert placed.status == 200 and "unbound" not in placed.json
        api.call("POST", "/time", {"step": ticks}, header)
        assert not ticks or api.game.input.actions._readings, name
        channel.result("drive.release", leaseId=channel.lease)
        assert felt(api) == [], name
    frame, hash = api.get("/frame"), api.get("/hash")
    api.post("/time", step=2)
    api.post("/rewind", frame=frame)
    assert api.get("/hash") == hash


def test_what_was_held_before_the_lease_stays_held(api, control):
    api.post("/input", actions=[HOLDS["axis"]])
    channel = control(api.server)
    api.call("POST", "/step", {"input": [HOLDS["action"]], "step": 1}, channel.begin())
    channel.result("drive.release", leaseId=channel.lease)
    assert felt(api) == ["move"]


def test_it_ends_with_its_connection_and_no_other(api, control):
    mine, other = control(api.server), control(api.server)
    api.call("POST", "/input", {"actions": [HOLDS["axis"]]}, mine.begin())
    other.socket.close()
    assert api.call("POST", "/time", {}).status == 409
    mine.socket.close()
    assert felt(api) == []


def test_it_runs_out_unless_it_is_touched_or_used(api, control):
    now = [0]
    api.server._leases.clock = lambda: now[0]
    channel = control(api.server)
    header = channel.begin(ttlSeconds="10")
    now[0] = 9
    channel.result("drive.touch", leaseId=channel.lease)
    now[0] = 18
    api.call("POST", "/input", {"actions": [HOLDS["key"]]}, header)
    now[0] = 27
    assert api.call("POST", "/time", {}).status == 409
    now[0] = 28
    assert felt(api) == [] and "ran out" in channel.error("drive.touch", leaseId=channel.lease)


def test_a_long_request_keeps_it_and_one_that_outlasts_it_is_let_go_of_too():
    now, let_go = [0], []
    leases = Leases(lambda: now[0])
    leases.begin(lease := Lease(None, "ada", "a walk", 10, let_go.append))
    with leases.driving(lease.id, None):
        now[0] = 99
        assert leases.current() is lease
        leases.end(lease)
    assert len(let_go) == 2


def test_the_client_takes_a_lease_and_gives_it_back(api):
    with client.attach(api.server.port) as mine, client.attach(api.server.port) as other:
        with mine.lease("ada", "a walk"):
            mine.input.axis("move", (1, 0), frames=None)
            assert mine.step(2) == 2
            for attempt in (other.step, lambda: other.lease("bob", "a run")):
                with pytest.raises(client.RefusedError, match="a walk") as refused:
                    attempt()
                assert refused.value.code == "lease_held"
        assert felt(api) == []
        other.lease("bob", "a run")
        other.close()
        assert mine.step() == 1
