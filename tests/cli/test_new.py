import os
import tomllib

import pytest

import talos


@pytest.mark.parametrize(("options", "passed"), [((), 2), (("--template", "2d"), 3)])
def test_a_new_project_has_no_mistakes_and_passes_its_own_tests(cli, start, tmp_path, options, passed):
    folder = tmp_path / "games" / 'Zoë\'s "game"'
    assert cli("new", folder, *options).exit_code == 0
    assert tomllib.loads((folder / "talos.toml").read_text("utf-8"))["name"] == folder.name
    assert (folder / ".gitignore").is_file()
    assert cli("check", folder).exit_code == 0
    tests = start("-m", "pytest", folder, "-p", "no:cacheprovider")
    assert f"{passed} passed" in tests.communicate()[0]


def test_an_unknown_template_is_refused_with_those_that_there_are(cli, tmp_path):
    result = cli("new", tmp_path / "game", "--template", "4d")
    assert result.exit_code and "'3d', '2d'" in result.stderr and not (tmp_path / "game").exists()


def test_a_folder_with_nothing_but_a_repository_will_do(cli, tmp_path):
    (tmp_path / ".git").mkdir()
    assert cli("new", tmp_path).exit_code == 0


@pytest.mark.parametrize("target", [".", "talos.toml", "talos.toml/below"])
def test_nothing_is_overwritten(cli, tmp_path, target):
    (tmp_path / "talos.toml").write_text("mine")
    result = cli("new", tmp_path / target)
    assert result.exit_code == 1 and "another" in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("talos.toml", "mine")]


def test_a_full_disk_leaves_no_half_project(cli, tmp_path, monkeypatch):
    def refuse(source, target):
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr("shutil.copyfile", refuse)
    assert os.strerror(28) in cli("new", tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_new_project_can_be_won_by_walking_and_jumping(cli, tmp_path):
    cli("new", tmp_path)
    with talos.load(tmp_path, strict=True) as game:
        for coin in ("coin-2", "coin-1", "coin-3", "coin-4", "coin-5"):
            for _ in range(600):
                if coin in game:
                    way = game[coin].position - game["player"].position
                    level = way.with_y(0).normalized()
                    game.input.axis("move", (level.x, -level.z))
                    if way.y > 1.5 and way.with_y(0).length() < 3.6:
                        game.input.key("Space", down=game.frame % 40 != 0)
                    else:
                        game.input.key("Space", down=False)
                    game.step()
        assert (game.hud["coins"], game.hud["message"]) == (5, "You found them all!")
