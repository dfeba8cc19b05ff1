"""Starting and ending games, and what is left of one that crashes."""

import pytest

import talos
from talos import TalosError
from talos.agents.playing import run
from talos.scene.project import DRAFTS

CRASH = """
    import os, signal, talos

    class Crash(talos.Behavior):
        def update(self, ctx, dt):
            ctx.log("still here")
            if ctx.game.frame == 3:
                os.kill(os.getpid(), signal.SIGSEGV)
"""
LOOP = """
    def whirl(game, dt):
        while game.frame > 2: pass

    def setup(game):
        game.add_system(whirl)
"""


@pytest.mark.parametrize(
    "tool", ["step", "pause", "runtime_hierarchy", "screenshot_game", "get_ui_layout", "save_state"]
)
def test_with_no_game_a_tool_says_to_play(call, tool):
    with pytest.raises(TalosError, match="start one with play"):
        call(tool)


def test_with_no_game_there_is_still_a_state(call):
    assert call("get_state")["play_mode"] == "stopped"
    assert call("console_tail")["lines"] == call("get_breadcrumbs")["events"] == []
    assert call("stop")["was_running"] is False
    assert call("list_play_targets")["target_ids"] == ["desktop"]
    with pytest.raises(TalosError, match="desktop"):
        call("play", target="browser")


def test_unsaved_edits_are_played_and_stay_unsaved(call_in, project, mannequin):
    file = project.scene()
    project.scene(name="two")
    saved, call = file.read_bytes(), call_in(project.root)
    call("create_object", id="early", mesh=(model := mannequin()))
    with pytest.raises(TalosError, match="unsaved"):
        call("play", scene="scenes/two.scene.json")
    started = call("play")
    assert (started["scene"], started["unsaved"], file.read_bytes()) == ("scenes/main.scene.json", True, saved)
    call("create_object", id="late")
    assert call("runtime_hierarchy")["ids"] == ["early"]
    call("save_scene")
    assert call("runtime_hierarchy")["ids"] == ["early", "late"]
    assert call("reload_anim", file=model)["reloaded"] == [model]
    (project.root / model).write_bytes(b"glTF")
    with pytest.raises(TalosError, match=rf"(?s)old version goes on running.*{model}"):
        call("reload_anim")
    file.write_text("{")
    with pytest.raises(TalosError, match=r"(?s)not JSON.*left as it is"):
        call("play")
    process = call.host.player.game.process
    call("close_project")
    assert process.status == 0
    assert not list((project.root / DRAFTS).iterdir())


def test_a_draft_stands_in_for_a_scene_that_has_no_file(project):
    draft = project.write(f"{DRAFTS}/a/scenes/new.scene.json", {"format": 1, "entities": [{"id": "box"}]})
    with talos.load(draft) as game:
        game["box"].despawn()
        game.load_scene("scenes/new.scene.json")
        assert game.scene_path == "scenes/new.scene.json" and "box" in game


def test_a_crash_is_reported_with_its_place_and_what_led_up_to_it(call_in, project):
    project.write("crash.py", CRASH)
    project.scene(project.entity("bomb", script={"module": "crash.py"}))
    call = call_in(project.root)
    call("play")
    call("record_trace", path="run.jsonl", everyNth=1, wait=False)
    with pytest.raises(TalosError, match=r'(?s)SIGSEGV.*crash.py", line 8'):
        call("step", ticks=10)
    assert call("get_state")["play_mode"] == "crashed"
    trail = call("get_breadcrumbs")
    assert (trail["frame"], trail["events"][-1]["message"]) == (2, "still here")
    assert "[1] bomb: still here" in call("console_tail", count=200)["lines"]
    assert '"frame":2' in (project.root / "run.jsonl").read_text()
    with pytest.raises(TalosError, match=r"(?s)SIGSEGV.*play starts it again"):
        call("runtime_hierarchy")


def test_an_endless_loop_in_a_system_is_given_up_on_and_stop_names_its_line(call_in, project, monkeypatch):
    project.scene()
    project.write("main.py", LOOP)
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    call = call_in(project.root)
    call("play")
    call("step", ticks=2)
    monkeypatch.setattr(run, "PATIENCE", 0)
    for tool in ("step", "runtime_hierarchy"):
        with pytest.raises(TalosError, match="endless loop"):
            call(tool)
    assert call("get_state")["play_mode"] == "unresponsive"
    assert 'main.py", line 3 in whirl' in call("stop")["problem"]


def test_a_game_that_cannot_start_says_why(call_in, project):
    project.scene(project.entity("door", colider={}))
    call = call_in(project.root)
    with pytest.raises(TalosError, match=r'(?s)did not start.*did you mean "collider"'):
        call("play")
    assert call("get_state")["play_mode"] == "stopped"


def test_an_attached_game_is_driven_with_no_project_and_goes_on_after_stop(live, call_in, tmp_path):
    served, call = live.host.player.game.handshake, call_in(tmp_path)
    call("attach", address=served.endpoints.http, session_id=served.session_id, nonce=served.nonce)
    assert call("step", ticks=3)["frame"] == 3
    call("stop")
    assert live("get_state")["frame"] == 3
    with pytest.raises(TalosError, match="driving it already"):
        live("attach", address=served.endpoints.http)
