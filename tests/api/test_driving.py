import json

import pytest

from talos import Behavior, Controller, Mesh, Spawn
from talos.game.switching import SceneError, switch_scene

BAD = (400, "bad_request")


def add_scene(yard, name, *entities, **meta):
    (yard / "scenes" / f"{name}.scene.json").write_text(json.dumps({"format": 1, "meta": meta, "entities": entities}))
    return f"scenes/{name}.scene.json"


def test_a_scene_starts_at_frame_0_as_a_new_artifact_and_stays_paused(api, yard):
    path = add_scene(yard, "café two", {"id": "only"})
    api.post("/step", step=5)
    reply = api.call("POST", "/scene", {"scene": path})
    assert reply.json == {"scene": path, "frame": 0, "entities": 1} and reply.stamp.startswith("2.0.")
    assert api.ids() == ["only"] and api.post("/time")["paused"]
    assert api.call("POST", "/scene", {"scene": path}).stamp.startswith("3.0.")
    api.post("/step")
    assert api.get("/events?filter=scene-loaded")[-1]["data"]["scene"] == path
    api.post("/rewind", frame=4)
    assert "player" in api.ids()


def test_a_refused_scene_has_a_code_and_changes_nothing(api, yard):
    (yard.parent / "far.scene.json").write_text('{"format": 1}')
    (yard / "link.scene.json").symlink_to(yard.parent / "far.scene.json")
    outside = ["../far.scene.json", "link.scene.json", str(yard / "scenes/main.scene.json"), "C:/a", "a\\b", "", "\0"]
    cases = [(path, 400, "scene-path-refused") for path in outside]
    cases += [("scenes/no.scene.json", 404, "scene-missing"), ("scenes", 404, "scene-missing")]
    cases += [("talos.toml", 400, "scene-invalid"), (add_scene(yard, "bad", {"id": 1}), 400, "scene-invalid")]
    api.post("/step", step=5)
    before = api.call("GET", "/hash")
    for path, status, code in cases:
        reply = api.call("POST", "/scene", {"scene": path})
        assert (reply.status, reply.json["message"].split(":")[0], reply.stamp) == (status, code, before.stamp), path
    assert api.get("/hash") == before.json


def test_a_scene_that_the_entry_fails_on_leaves_the_old_one_running(serve, project):
    project.write("main.py", 'def setup(game): game["hero"].position = (1, 2, 3)')
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    project.scene(project.entity("hero"))
    project.scene(name="empty")
    api = serve(project.root)
    api.post("/step", step=5)
    before = api.get("/hash")
    reply = api.call("POST", "/scene", {"scene": "scenes/empty.scene.json"})
    assert reply.error == BAD and reply.json["message"].startswith("scene-load-failed: main.py:1")
    assert api.get("/hash") == before and reply.stamp.startswith("1.5.") and api.game.history.earliest == 0


def test_a_game_of_one_python_file_has_the_scenes_beside_it(serve, project):
    project.scene(project.entity("hero"))
    api = serve(project.write("game.py", "def setup(game): ..."))
    assert api.post("/scene", scene="scenes/main.scene.json")["entities"] == 1


def test_a_bare_game_has_no_scenes(game):
    with pytest.raises(SceneError, match="scene-no-root"):
        switch_scene(game, "a.scene.json")


def test_the_input_map_is_that_of_the_scene_now_running(api, yard):
    keys = {"active": "menu", "contexts": {"menu": {"pick": {"kind": "button", "keys": ["Return"]}}}}
    assert api.get("/input")["receiver"] == {"entity": "player", "scripts": [], "native": True}
    path = add_scene(yard, "menu", input=keys)
    api.post("/scene", scene=path)
    assert api.get("/input") == {"scene": path, "input": keys, "context": "menu", "frame": 0, "unrouted": []}


def test_the_built_in_map_and_a_missing_player_are_left_out(bare):
    assert bare.get("/input") == {"context": "play", "frame": 0, "unrouted": []}


class Walker(Behavior):
    def update(self, ctx, dt):
        ctx.hud["walking"] = ctx.input.held("move")


def test_a_player_with_no_device_is_unrouted(serve):
    def setup(game):
        game.spawn(Controller(input="script"), Walker(), Spawn(), id="one")
        game.spawn(Walker(), Spawn(player=2), id="two")
        game.input.assign(["keyboard"])

    api = serve(setup)
    api.post("/step")
    state = api.get("/input")
    assert state["unrouted"] == ["two"] and not state["receiver"]["native"]
    assert state["receiver"]["scripts"] == [api.get("/entity/one")["script"]["module"]]


def test_an_override_changes_pictures_until_it_is_given_back(serve, opengl):
    api = serve(lambda game: game.spawn(Mesh("cube", material="red"), position=(100, 0, 0)))

    def centre():
        return api.runner.submit(lambda: api.game.capture(32, 18)).result(60).getpixel((16, 9))

    usual = centre()
    assert api.post("/camera", pos=[100, 3, 0], look=[100, 0, 0]) == {"overridden": True, "frame": 0}
    red, green, *_ = centre()
    assert red > 2 * green and centre() != usual
    assert api.post("/camera") == {"overridden": False, "frame": 0} and centre() == usual
    api.runner.submit(api.game._close_offscreen).result(60)  # a GL context is let go on the thread that made it


def test_play_cannot_tell_that_the_view_is_overridden(serve, yard):
    watched, alone = serve(yard), serve(yard)
    watched.post("/camera", pos=[9, 9, 0], look=[0, 0, 0])
    for api in (watched, alone):
        api.walk([0, 1], 20)
    assert watched.get("/hash") == alone.get("/hash")
    assert watched.game.camera.ray(5, 5) == alone.game.camera.ray(5, 5)


@pytest.mark.parametrize("body", [{"pos": [0, 1, 0]}, {"pos": [1, 1, 1], "look": [1, 1, 1]}])
def test_an_override_needs_two_points(bare, body):
    assert bare.call("POST", "/camera", body).error == BAD


def test_a_folder_is_not_suggested_as_the_scene_that_was_meant(api):
    assert "did you mean" not in api.call("POST", "/scene", {"scene": "scenes"}).json["message"]
