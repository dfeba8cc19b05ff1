import pytest

import talos
from talos import TalosError


def test_the_project_file_gives_a_name_and_a_window(yard):
    with talos.load(yard / "scenes" / "main.scene.json") as game:
        assert (game.project.name, game.project.size, game.project.root) == ("yard", (640, 360), yard.resolve())


def test_a_scene_with_no_project_file_is_rooted_at_its_folder(tmp_path):
    (tmp_path / "lone.scene.json").write_text('{"format": 1}')
    with talos.load(tmp_path / "lone.scene.json") as game:
        assert (game.project.name, game.scene_path) == ("lone", "lone.scene.json")


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('scnee = "a.json"', 'did you mean "scene"'),
        ("scene = ", "not TOML"),
        ('name = "x"', "names no game"),
        ('scene = "scenes/mian.scene.json"', 'did you mean "scenes/main.scene.json"'),
        ('scene = "scenes/main.scene.json"\n[window]\nwidth = 0', "window.width"),
        ('entry = "main.py"', 'no file "main.py"'),
    ],
)
def test_a_mistake_in_the_project_file_is_named(project, toml, words):
    project.scene()
    project.write("talos.toml", toml)
    with pytest.raises(TalosError, match=rf"talos\.toml.*{words}"):
        project.load()


@pytest.mark.parametrize(("name", "words"), [("yrad", 'did you mean "yard"'), ("yard", "talos new"), ("a.txt", ".py")])
def test_a_path_that_is_no_game_is_explained(tmp_path, name, words):
    (tmp_path / "yard").mkdir()
    (tmp_path / "a.txt").touch()
    with pytest.raises(TalosError, match=words):
        talos.load(tmp_path / name)


@pytest.mark.parametrize("way", ["dots", "absolute", "link"])
def test_no_path_leaves_the_project(project, tmp_path, way):
    outside = tmp_path / "outside.py"
    outside.write_text("raise SystemExit")
    (project.root / "link.py").symlink_to(outside)
    module = {"dots": "../outside.py", "absolute": str(outside), "link": "link.py"}[way]
    project.scene(project.entity("e", script={"module": module}))
    with pytest.raises(TalosError, match="outside the project"):
        project.load()
