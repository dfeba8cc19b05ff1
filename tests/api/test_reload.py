"""`POST /reload`, and what a served game shows of a reload."""

import re

import pytest


def artifact(api):
    return int(re.search(r"\d+", api.call("GET", "/frame").stamp)[0])


def test_a_reload_answers_with_its_files_and_a_broken_one_with_its_place(api, yard):
    blink = yard / "behaviors" / "blink.py"
    source = blink.read_text()
    api.post("/time", step=10)
    blink.write_text("def broken(:\n")
    answer = api.post("/reload")
    assert (answer["ok"], answer["errors"][0]["file"], answer["errors"][0]["line"]) == (False, "behaviors/blink.py", 1)
    assert [event["phase"] for event in api.get("/events?filter=script_error")] == ["reload"]
    blink.write_text(source.replace("+= 1", "+= 100"))
    assert api.post("/reload")["reloaded"] == ["behaviors/blink.py"]
    api.post("/time", step=1)
    assert api.get("/entity/lamp")["script"]["state"]["ticks"] == 110


def test_a_reloaded_scene_is_published_at_once_as_a_new_artifact(api, yard):
    scene, before = yard / api.game.scene_path, artifact(api)
    scene.write_text(scene.read_text().replace('"id": "lamp"', '"id": "torch"'))
    api.post("/reload")
    assert ("torch" in api.ids(), "lamp" in api.ids()) == (True, False)
    assert artifact(api) == before + 1


def test_even_a_reload_of_nothing_takes_back_a_sky_that_was_tried(api):
    before = api.get("/environment")
    api.post("/environment", sky={"preset": "night"})
    api.post("/reload")
    assert api.get("/environment") == before


@pytest.mark.parametrize("path", ["../outside.py", "missing.py", "behaviors"])
def test_a_path_that_is_no_file_of_the_project_is_a_bad_request(bare, path):
    assert bare.call("POST", "/reload", {"paths": [path]}).error == (400, "bad_request")
