import pytest

import talos
from talos import Snapshot, TalosError


def heard(game):
    return [event.data for event in game.events.since(0) if getattr(event, "name", "") == "cvar-changed"]


def test_a_variable_has_its_default_s_type(game):
    assert game.cvars.declare("speed", 4.0) == 4.0
    game.cvars["speed"] = 6
    assert repr(game.cvars) == "Cvars({'speed': 6.0})"


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("sped", 1, 'did you mean "speed"'),
        ("speed", "fast", "a finite number"),
        ("speed", float("nan"), "a finite number"),
        ("speed", True, "a finite number"),
        ("speed", -1, "at least 0"),
        ("speed", 21, "at most 20"),
        ("lives", 1.5, "a whole number"),
        ("god", 1, "true or false"),
        ("level", "brutal", "one of easy, hard"),
    ],
)
def test_one_wrong_value_refuses_them_all(game, name, value, words):
    game.cvars.declare("speed", 4.0, min=0, max=20)
    game.cvars.declare("level", "easy", choices=["easy", "hard"])
    for each, default in (("lives", 3), ("god", False), ("title", "")):
        game.cvars.declare(each, default)
    with pytest.raises(TalosError, match=words):
        game.cvars.update({"title": "new", name: value})
    assert game.cvars["title"] == ""


@pytest.mark.parametrize(
    ("name", "default", "options"),
    [
        ("two words", 1, {}),
        ("x", [1], {}),
        ("x", 1, {"min": 2}),
        ("x", "a", {"max": 2}),
        ("x", 1, {"choices": ["a"]}),
        ("x", "a", {"choices": "ab"}),
    ],
)
def test_a_wrong_declaration_is_refused(game, name, default, options):
    with pytest.raises(TalosError, match="console variable"):
        game.cvars.declare(name, default, **options)
    assert not game.cvars


def test_only_a_change_raises_an_event(game):
    game.cvars.declare("lives", 3)
    game.cvars["lives"] = 3
    game.cvars["lives"] = 5
    game.cvars.reset()
    game.step()
    assert heard(game) == [{"name": "lives", "value": 5, "from": 3}, {"name": "lives", "value": 3, "from": 5}]


def test_declaring_again_keeps_a_tuned_value_while_it_fits(game):
    game.cvars.declare("speed", 4.0)
    assert game.cvars.declare("speed", 5.0) == 5
    game.cvars["speed"] = 9
    assert game.cvars.declare("speed", 5.0) == 9
    assert game.cvars.declare("speed", 5.0, max=8) == 5


def test_looking_for_a_variable_leaves_no_mark(game):
    before = game.state_hash()
    assert "speed" not in game.cvars and game.cvars.get("speed", 2) == 2
    assert game.state_hash() == before


def test_a_saved_game_brings_its_variables_and_their_limits(game, tmp_path):
    game.cvars.declare("lives", 3, max=9)
    game.cvars["lives"] = 7
    game.snapshot().save(tmp_path / "saved")
    with talos.Game() as other:
        other.restore(Snapshot.load(tmp_path / "saved"))
        assert other.cvars.declared == game.cvars.declared and other.state_hash() == game.state_hash()


def test_a_rewind_takes_back_a_change_from_python(game):
    game.cvars.declare("lives", 3)
    game.step(5)
    game.cvars["lives"] = 1
    game.step(5)
    game.rewind(8)
    assert game.cvars["lives"] == 1
    game.rewind(4)
    assert game.cvars["lives"] == 3


def test_a_tuned_value_outlasts_a_restart_and_a_change_of_scene(project):
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    project.write("main.py", 'def setup(game): game.hud["lives"] = game.cvars.declare("lives", 3)')
    project.scene()
    game = project.load()
    game.cvars["lives"] = 9
    game.session.restart()
    assert game.hud["lives"] == 9
    game.load_scene("scenes/main.scene.json")
    assert game.hud["lives"] == 9
