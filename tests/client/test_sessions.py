import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from talos import Collider, Joint, RigidBody, TalosError, client, wire
from talos.client import keeper

posix = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


def test_a_launch_is_a_paused_test_session_of_its_own(remote):
    assert (remote.handshake.kind, remote.paused, remote.process.status) == ("test", True, None)
    assert "loading, with no end of line" in remote.process.log
    assert not any(remote.handshake.nonce in line for line in remote.process.log)


def test_the_clock_runs_between_resume_and_pause(remote):
    with remote.stream() as stream:
        remote.resume(scale=10)
        assert stream.wait_for("collision").frame > 0 and not remote.paused
    remote.resume(scale=1)


def test_whoever_is_handed_the_handshake_drives_and_closing_leaves_the_game(remote, token_file):
    with client.attach(remote.handshake, token_file=token_file) as guest:
        guest.step(3)
    assert remote.frame == 3
    with pytest.raises(TalosError, match="was closed"):
        guest.step()


def test_a_token_file_alone_finds_the_game_and_only_observes_it(remote, token_file):
    with client.attach(token_file=token_file) as guest:
        assert guest["player"].tags == ("player", "moving")
        with pytest.raises(client.RefusedError) as refused:
            guest.step()
    error = refused.value
    assert (error.status, error.code, error.details) == (428, "session_required", {"capability": "time"})


def test_without_the_token_neither_a_route_nor_the_stream_answers(remote):
    with client.attach(remote.api.port) as guest:
        for use in (guest.entities, guest.stream):
            with pytest.raises(client.RefusedError) as refused:
                use()
            assert refused.value.code == "unauthorized"


@pytest.mark.parametrize("stale", [{"nonce": "0" * 32}, {"session_id": "ses_" + "0" * 32}, {"pid": 1}])
def test_a_port_that_another_game_has_taken_is_refused(remote, stale):
    with pytest.raises(client.RefusedError) as refused:
        client.attach(replace(remote.handshake, **stale))
    assert refused.value.code == "session_mismatch"


def test_any_route_can_be_called_with_types(remote):
    answer = remote.api.post("/step", wire.StepRequest(step=31, entities=("player",)), wire.StepResponse)
    assert answer.frame == 31 and remote.api.get("/entity/crate#1", wire.EntitySnapshot).tags == ("debris",)
    reply = remote.api.request(
        "GET", "/entities", query={"tag": ["player", "moving"], "near": (0, 0, 0, 1), "at": None}
    )
    assert (reply.headers["x-argus-total"], reply.stamp.frame) == ("1", 31)
    assert [each.id for each in remote.entities(id="coin-*", at=reply.stamp)] == ["coin-1", "coin-2"]


def test_a_component_names_other_entities_by_id(remote):
    assert remote.api.get("/entity/troll/get", component="health")["props"] == {"maxHp": 0.9, "foe": "player"}
    assert remote.api.get("/entity/troll/get", component="script") == {"type": "script", "props": {"lit": False}}
    assert remote.api.get("/entity/troll/get")["type"] == "transform"


def test_a_behaviour_is_spawned_by_its_file(remote):
    lamp = remote.spawn({"type": "light"}, {"type": "script", "props": {"module": "behaviors/blink.py"}})
    remote.step(4)
    assert lamp["Blink"].ticks == 4
    with pytest.raises(TalosError, match="by its file"):
        remote.spawn(object())


def test_a_component_is_spawned_without_the_handles_of_this_process(remote):
    body = Collider(), RigidBody()
    assert Joint in remote.spawn(*body, Joint())
    with pytest.raises(TalosError, match="holds a handle"):
        remote.spawn(*body, Joint(to=7))


def test_a_long_step_is_not_cut_to_what_one_request_takes(remote):
    remote.load_scene("scenes/menu.scene.json")
    assert remote.step(3601) == remote.frame == 3601


def test_a_body_over_the_limit_gets_the_games_refusal(remote):
    with pytest.raises(client.RefusedError, match="MiB"):
        remote.api.post("/time", b" " * 20_000_000)
    assert remote.frame == 0


def test_threads_share_one_game(remote):
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(remote.step, range(12))) == remote.frame == 66


def test_the_stream_brings_each_event_once_and_in_order(remote):
    with remote.stream() as stream:
        remote.input.axis("move", (0, 1), frames=60)
        remote.step(60)
        expected = remote.events.since(stream.hello.last_seq)
        assert [stream.wait_for(lambda event: True) for _ in expected] == expected != []
        with pytest.raises(TalosError, match='no event "won"'):
            stream.wait_for("won", timeout=0)


def test_a_crash_is_reported_with_the_games_last_words(rich_yard):
    with client.launch(rich_yard, session=None, seed=5) as game:
        assert game.api.get("/snapshot")["rng_seed"] == 5
        game["troll"]["Fuse"].lit = True
        with pytest.raises(client.GameEndedError, match=r"status 3(.|\n)*the fuse burnt down"):
            game.step()


def test_a_game_that_cannot_load_says_why(tmp_path):
    with pytest.raises(client.GameEndedError, match=r"before it was ready(.|\n)*nowhere"):
        client.launch(tmp_path / "nowhere")


def test_a_game_that_is_slow_to_start_is_given_up(rich_yard):
    with pytest.raises(client.UnreachableError, match="raise `startup`"):
        client.launch(rich_yard, startup=0)


LAUNCHER = """
import os, sys, talos.client
game = talos.client.launch(sys.argv[1])
assert not {"numba", "falcon", "talos.game"} & set(sys.modules)
if os.fork():
    print(game.api.port, flush=True)
sys.stdin.read()
os._exit(0)
"""


@posix
def test_a_game_ends_with_a_launcher_that_is_killed_though_a_fork_of_it_lives(tmp_path):
    (tmp_path / "bare.py").write_text("def setup(game): pass")
    command = [sys.executable, "-W", "ignore", "-c", LAUNCHER, tmp_path / "bare.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as launcher:
        port = int(launcher.stdout.readline())
        with client.attach(port) as game, game.stream() as stream:
            launcher.kill()
            with pytest.raises(client.UnreachableError):
                stream.wait_for("nothing", timeout=60)


@posix
def test_a_game_that_will_not_end_is_killed():
    deaf = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(flush=True); signal.pause()"
    hasty = (
        "import sys; sys.path[0] = sys.argv[1]; import keeper; keeper.GRACE = 0; sys.exit(keeper.keep(sys.argv[2:]))"
    )
    command = [sys.executable, "-c", hasty, Path(keeper.__file__).parent, sys.executable, "-c", deaf]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as kept:
        kept.stdout.readline()
    assert kept.returncode == 128 + signal.SIGKILL


def test_closing_ends_the_process_in_good_order(tmp_path):
    (tmp_path / "bare.py").write_text("def setup(game): pass")
    with client.launch(tmp_path / "bare.py", session="preview") as game:
        assert game.frame == 0
        with pytest.raises(client.RefusedError) as refused:
            game.api.post("/stop")
    game.close()
    assert (refused.value.code, game.process.status) == ("capability_denied", 0)


def test_a_game_that_is_stopped_by_its_guest_ends_for_its_launcher_too(tmp_path):
    (tmp_path / "bare.py").write_text("def setup(game): pass")
    with client.launch(tmp_path / "bare.py") as game:
        client.attach(game.handshake).stop()
        assert game.process.wait(60) == 0
        with pytest.raises(client.GameEndedError, match="status 0"):
            game.step()


def test_attaching_to_nothing_says_how_to_serve():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(client.UnreachableError, match="--serve"):
            client.attach(unheard.getsockname()[1])


@pytest.mark.parametrize("address", ["", "https://localhost", "localhost:port", "localhost:70000", "localhost/?a", 0])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(TalosError, match="an address is"):
        client.Connection(address)


def test_files_of_the_wrong_kind_are_refused(tmp_path):
    (tmp_path / "notes").write_text("hello")
    for name, said in (("notes", "is not a"), ("gone", "cannot read")):
        with pytest.raises(TalosError, match=said):
            client.attach(token_file=tmp_path / name)
        with pytest.raises(TalosError, match=said):
            client.RemoteSnapshot.load(tmp_path / name)


def test_the_outline_and_the_reach_of_a_rewind_have_verbs(remote):
    assert [row.id for row in remote.tree(search="playe").rows] == ["player"]
    remote.step(9)
    remote.rewind(2)
    remote.redo(5)
    reach = remote.rewindable()
    assert (reach.earliest, reach.frame, reach.latest) == (0, 5, 9)
