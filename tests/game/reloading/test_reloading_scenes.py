"""Scenes and prefabs, edited while a game runs."""

import pytest

from talos.render.components import Mesh

TIMER = "import talos\nclass Timer(talos.Behavior):\n    left: int = 0\n    step: int = 1\n"


def test_only_what_an_edit_changed_is_written(project):
    entity = project.entity
    project.scene(entity("box", mesh={"asset": "cube"}), entity("old"), entity("taken"))
    game = project.load()
    game["box"].position = (5, 0, 0)
    game["box"].set("mesh", visible=False)
    game["taken"].despawn()
    game.spawn(id="shot")
    child = {**entity("new", (1, 0, 0)), "parent": "box"}
    project.scene(child, entity("box", scale=(2, 2, 2), mesh={"asset": "sphere"}), entity("taken", (1, 1, 1)))
    assert game.reload().reloaded == ["scenes/main.scene.json"]
    box = game["box"]
    assert (box.position.x, box.scale.x, box[Mesh].asset, box[Mesh].visible) == (5, 2, "sphere", False)
    assert [id in game for id in ("old", "taken", "shot")] == [False, False, True]
    assert game["new"].world_position.x == 7


def test_components_and_behaviours_come_and_go_and_take_edited_state(project):
    def scene(**parts):
        project.scene(project.entity("a", **parts))

    project.write("timer.py", TIMER)
    scene(mesh={"asset": "cube"})
    game = project.load()
    scene(script={"module": "timer.py", "state": {"left": 9}})
    game.reload()
    assert Mesh not in game["a"]
    game["a"]["Timer"].left = 4
    scene(script={"module": "timer.py", "state": {"left": 9, "step": 2}})
    game.reload()
    assert vars(game["a"]["Timer"]) == {"left": 4, "step": 2}
    scene()
    (project.root / "timer.py").unlink()
    assert game.reload().ok
    assert "Timer" not in game["a"]


def test_editing_a_prefabs_file_reaches_the_scenes_copies_and_those_of_play(project):
    def prefab(asset, *children):
        parts = [{"type": "mesh", "props": {"asset": asset}}]
        project.write("crate.prefab.json", {"format": 1, "components": parts, "children": children})

    prefab("cube", {"name": "lid"})
    project.scene({"id": "placed", "prefab": "crate"}, prefabs={"crate": "crate.prefab.json"})
    game = project.load()
    copies = [game["placed"], game.instantiate("crate", position=(3, 0, 0)), game.instantiate("crate", id="mine")]
    prefab("sphere", {"name": "lid", "position": [0, 1, 0]}, {"name": "label"})
    assert game.reload().ok
    for copy in (*copies, game.instantiate("crate")):
        assert copy[Mesh].asset == "sphere"
        assert [(child.name, child.position.y) for child in copy.children] == [("lid", 1), ("label", 0)]
    assert copies[1].position.x == 3


def test_a_falling_body_keeps_its_speed_under_new_gravity_and_lands_on_a_new_floor(project):
    ball = project.entity("ball", (0, 3, 0), rigidbody={"kind": "dynamic"}, collider={"shape": "sphere"})
    project.scene(ball)
    game = project.load()
    game.step(10)
    speed = game["ball"].velocity.y
    project.scene(ball, project.entity("floor", scale=(9, 1, 9), collider={}), gravity=[0, 0, 0])
    assert game.reload().ok
    game.step(10)
    assert game["ball"].velocity.y == pytest.approx(speed, rel=0.05)
    game.step(120)
    assert game["ball"].position.y > 0.5


def test_new_settings_take_effect(project):
    project.scene(hud={"score": {"value": 0}})
    game = project.load()
    game.hud["score"] = 7
    controls = {"contexts": {"play": {"dash": {"kind": "button", "keys": ["KeyX"]}}}, "active": "play"}
    project.scene(hud={"score": {"value": 0}, "lives": {"value": 3}}, input=controls)
    assert game.reload().errors == []
    game.step()
    assert (dict(game.hud), game.input.context) == ({"score": 7, "lives": 3}, "play")


def test_a_reload_takes_back_a_sky_that_was_tried_from_outside_but_not_the_games_own(project):
    project.scene()
    game = project.load()
    authored = game.environment.sky
    game.add_system(lambda game, dt: game.environment.effect("vignette"))
    game.step()
    game.environment.set(sky={"color": "red"})
    game.reload(game.scene_path)
    assert (game.environment.sky, len(game.environment.effects)) == (authored, 1)
    project.scene(environment={"sky": {"kind": "color", "color": "blue"}})
    game.reload()
    assert (game.environment.sky.kind, len(game.environment.effects)) == ("color", 0)


def test_a_broken_scene_gives_its_line_and_a_missing_file_is_taken_up_when_it_comes(project):
    path = project.scene(project.entity("a"))
    game = project.load()
    path.write_text('{"format": 1,\n"entities": [,]}')
    (error,) = game.reload().errors
    assert (error.file, error.line, "a" in game) == ("scenes/main.scene.json", 2, True)
    project.scene(project.entity("a", script={"module": "timer.py"}))
    assert not game.reload().ok
    project.write("timer.py", TIMER)
    assert game.reload().ok
    assert "Timer" in game["a"]


def test_the_projects_own_file_asks_for_a_new_start(project):
    project.scene()
    game = project.load()
    project.write("talos.toml", 'name = "other"')
    assert "start it again" in game.reload().notes[0]


def test_routes_go_round_a_wall_that_an_edit_has_added(project):
    floor = project.entity("floor", scale=(12, 1, 12), collider={})
    project.scene(floor, nav={})
    game = project.load()
    game.step()
    straight = game.path((-4, 0.5, 0), (4, 0.5, 0)).length
    project.scene(floor, project.entity("wall", (0, 2, 0), (1, 4, 6), collider={}), nav={})
    assert game.reload().ok
    assert game.path((-4, 0.5, 0), (4, 0.5, 0)).length > straight + 1
