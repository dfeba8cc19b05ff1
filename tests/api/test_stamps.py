import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from talos.wire import StateStamp

EXACT = ["/entities", "/entity/ball", "/contacts", "/perf", "/snapshot"]


def spelt(stamp):
    return str(StateStamp(**stamp))


def test_state_gives_the_stamp_and_the_server_s_own_ceilings(serve):
    api = serve(lambda game: game.spawn(), max_readers=3, max_exact_jobs=2)
    api.post("/time", step=2)
    reply = api.call("GET", "/state")
    state = reply.json
    assert spelt(state["stamp"]) == reply.stamp and state["stamp"]["frame"] == 2
    assert [state[key] for key in ("readers", "max_readers", "exact_jobs", "max_exact_jobs")] == [0, 3, 0, 2]


def test_the_contacts_stamp_is_behind_until_they_are_read_and_then_keeps_up(api):
    api.post("/time", step=2)
    assert spelt(api.get("/state")["contacts_stamp"]) == "0.0.0.0"
    api.get("/contacts")
    at = api.call("POST", "/time", {"step": 2}).stamp
    assert spelt(api.get("/state")["contacts_stamp"]) == at


def test_each_exact_read_answers_its_state_or_says_that_it_has_gone(api):
    at = api.call("POST", "/time", {"step": 1}).stamp
    assert [api.call("GET", f"{path}?at={at}").stamp for path in EXACT] == [at] * len(EXACT)
    now = api.call("POST", "/time", {"step": 1}).stamp
    for path in EXACT:
        reply = api.call("GET", f"{path}?at={at}")
        assert (reply.error, reply.json["wanted"], reply.json["current"]) == ((409, "stale_stamp"), at, now)
        assert api.call("GET", f"{path}?at=soon").error == (400, "bad_request")


def test_a_waiting_read_holds_a_place_and_is_answered_when_its_state_comes(serve):
    api = serve(lambda game: game.spawn(), max_exact_jobs=1, patience=30)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.call, "GET", "/entities?at=1.1.2.1")
        while not api.get("/state")["exact_jobs"]:
            assert not waiting.done()
        assert api.call("GET", "/perf?at=1.2.3.1").error == (503, "at_capacity")
        assert len(api.get("/entities")) == 1
        api.post("/time", step=1)
        assert (waiting.result().status, waiting.result().stamp) == (200, "1.1.2.1")
    assert api.get("/state")["exact_jobs"] == 0


@pytest.mark.parametrize(
    ("change", "rise"),
    [(lambda game: None, 0), (lambda game: game.spawn(), 1), (lambda game: (game["a"].despawn(), game.spawn()), 1)],
)
def test_structure_rises_only_when_the_entities_change(serve, change, rise):
    api = serve(lambda game: (game.spawn(id="a"), game.add_system(lambda game, dt: change(game))))
    before = api.get("/state")["stamp"]
    api.post("/time", step=1)
    assert api.get("/state")["stamp"]["structure"] == before["structure"] + rise


def test_a_game_that_is_not_served_loads_nothing_of_the_publisher(yard):
    command = [sys.executable, "-X", "importtime", "-m", "talos", "run", yard, "--headless", "--frames", "1"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "talos.host.runner" in imports and "talos.api.live" not in imports
