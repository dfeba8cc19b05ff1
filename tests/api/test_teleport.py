"""`POST /entity/{id}/teleport`."""

import pytest
from pytest import approx


def test_a_teleport_is_published_before_it_is_answered_and_told_in_the_next_tick(api):
    before = api.call("GET", "/frame").stamp
    reply = api.call("POST", "/entity/player/teleport", {"position": [2.1, 0, -7], "yaw": 3.14159})
    assert reply.json == {"entity": "player", "position": [2.1, 0, -7], "frame": 0} and reply.stamp != before
    assert api.get("/entity/player")["position"] == [2.1, 0, -7] and api.get("/events?filter=teleported") == []
    api.post("/step")
    [told] = api.get("/events?filter=teleported")
    assert told["frame"] == 1 and told.get("by") is None
    assert told["data"] == {"entity": "player", "position": approx([2.1, 0, -7]), "from": [0, 0, 0], "yaw": 3.14159}


def test_the_event_of_a_teleport_with_no_yaw_has_none(bare):
    bare.post("/entity/rock/teleport", position=[1, 0, 0])
    bare.post("/step")
    assert bare.get("/events")[-1]["data"] == {"entity": "rock", "position": [1, 0, 0], "from": [0, 0, 0]}


@pytest.mark.parametrize(
    ("id", "body", "status"),
    [
        ("nobody", {"position": [0, 0, 0]}, 404),
        ("player", {}, 400),
        ("player", {"position": [1, 0]}, 400),
        ("player", {"position": [99, 0, 0]}, 400),
        ("player", {"position": [1e39, 0, 0]}, 400),
        ("player", b'{"position": [1, 0, 0], "yaw": 1e999}', 400),
        ("player", b'{"position": [NaN, 0, 0]}', 400),
    ],
)
def test_a_refused_teleport_moves_nothing(api, id, body, status):
    before = api.call("GET", "/entity/player")
    reply = api.call("POST", f"/entity/{id}/teleport", body)
    assert (reply.status, reply.stamp) == (status, before.stamp) and api.get("/entity/player") == before.json
