"""Pictures and traces."""

import io
import json

import pytest
from PIL import Image

from talos import TalosError
from talos.agents.playing import tracing

JUMP = [{"type": "action", "name": "jump", "held": True}]


def pictures(call):
    return [Image.open(io.BytesIO(each)) for each in call.pictures]


def lines(call, answer):
    return [json.loads(line) for line in (call.host.path / answer["path"]).read_text().splitlines()]


def test_a_screenshot_is_inline_and_on_disk(live, opengl):
    answer = live("screenshot_game", width=64)
    assert pictures(live)[0].size == (64, 36)
    assert (live.host.path / answer["path"]).read_bytes() == live.pictures[0]
    answer = live("screenshot_game", entity="player", width=16, path="out/p.png", inline="0")
    assert (answer["paths"][-1], live.pictures) == ("out/p-4.png", [])


@pytest.mark.parametrize("path", ["../out.png", "/tmp/out.png", "scenes/main.scene.json"])
def test_evidence_stays_in_the_project_and_replaces_no_other_kind_of_file(live, path):
    for tool in ("screenshot_game", "screenshot", "record_trace", "save_state"):
        with pytest.raises(TalosError, match=r"outside|absolute|not the name of|not a saved state"):
            live(tool, path=path)


def test_a_trace_shows_a_jump(live):
    live("step", ticks=5)
    answer = live("record_trace", seconds=1, everyNth=4, objects="Player", input=JUMP)
    samples = [line for line in lines(live, answer) if "objects" in line]
    heights = [sample["objects"][0]["pos"][1] for sample in samples]
    assert [sample["frame"] for sample in samples] == list(range(5, 66, 4))
    assert heights[0] < 0.1 and max(heights) > 0.3 and heights[-1] < 0.1
    assert all(sample["dt"] > 0 and sample["objects"][0]["visible"] for sample in samples)


def test_a_recording_follows_steps_and_a_rewind_until_it_is_stopped(live):
    live("record_trace", everyNth=30, objects="ball", wait=False)
    live("step", ticks=90)
    live("rewind", frame=10)
    live("teleport", id="ball", position=[0, 20, 25])
    live("step", ticks=35)
    assert live("get_state")["recording"]
    written = lines(live, live("stop_recording"))
    samples = [line for line in written if "objects" in line]
    assert [sample["frame"] for sample in samples] == [0, 30, 60, 90, 40, 45]
    assert not samples[-1]["objects"][0]["visible"]
    assert "collision" in [line.get("type") for line in written]


def test_a_game_that_runs_by_itself_is_recorded(live):
    live("resume")
    answer = live("record_trace", seconds=0.1)
    assert {each["id"] for each in lines(live, answer)[0]["objects"]} & {"ball", "floor"} == {"ball"}
    assert answer["ticks"] >= 6 and answer["samples"] > 1 and not answer["recording"]


def test_a_trace_that_grows_too_large_says_so(live, monkeypatch):
    monkeypatch.setattr(tracing, "MOST_BYTES", 3000)
    answer = live("record_trace")
    assert lines(live, answer)[-1] == {"truncated": 1}
    assert answer["truncated"] and answer["bytes"] <= 3000


def test_the_edit_world_is_drawn_with_its_unsaved_edits(call_in, project, opengl):
    project.scene()
    call = call_in(project.root)
    call("create_object", id="box", mesh="cube")
    call("set_component", id="box", component="mesh", properties={"material": "red"})
    Image.new("RGB", (2, 2), "lime").save(project.root / "grass.png")
    call("paint_asset", asset="grass.png", col=1, row=0)
    call("screenshot", pos="0 0 3", look="0 0 0", width=32, height=32)
    red, green, blue = pictures(call)[0].getpixel((16, 16))
    assert red > 1.5 * max(green, blue)
    red, green, blue = pictures(call)[0].getpixel((27, 16))
    assert green > 1.5 * max(red, blue)
    assert call("get_state")["dirty"]


def test_a_screen_that_no_scene_has_is_previewed_on_two_displays(call_in, project, opengl):
    project.scene(ui={"styles": ["ui/look.css"]}, strings={"hi": "Hi", "de.hi": "Hallo"})
    project.write("ui/look.css", '[data-theme="ember"][data-locale="de"] p { width: 50% }')
    project.write("ui/hi.html", '<screen><p id="hi" style="colour: red">Hi {who}</p></screen>')
    call = call_in(project.root)
    displays = [{"width": 200, "height": 100}, {"width": 120, "height": 240, "scale": 2}]
    answer = call("preview_ui", file="ui/hi.html", contexts=displays, props={"who": "Ada"}, theme="ember", locale="de")
    shown = [next(w for w in each["widgets"] if w["id"] == "hi:hi") for each in answer["contexts"]]
    assert [(each["rect"][2], each["text"]) for each in shown] == [(100, "Hi Ada"), (60, "Hi Ada")]
    assert [each.size for each in pictures(call)] == [(200, 100), (120, 240)]
    assert "colour" in answer["problems"][0]
    with pytest.raises(TalosError, match=r'did you mean "ui/hi\.html"'):
        call("preview_ui", file="ui/ho.html")


def test_a_clip_is_previewed_as_a_row_of_poses(call_in, project, mannequin, opengl):
    project.scene()
    call, model = call_in(project.root), mannequin()
    answer = call("preview_animation", asset=model, clip="strike", frames=2, size=48)
    [sheet] = pictures(call)
    assert set(answer["clips"]) == {"still", "strike"}
    assert sheet.crop((0, 0, 48, 48)).tobytes() != sheet.crop((48, 0, 96, 48)).tobytes()
    with pytest.raises(TalosError, match='did you mean "strike"'):
        call("preview_animation", asset=model, clip="strik")
