"""What goes into an export, and what is refused before anything is built."""

import os
import signal
import sys
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from talos import TalosError
from talos.cli import main
from talos.export import build
from talos.export.archive import write_archive
from talos.export.build import places_of
from talos.export.contents import choose, copy, imports_of
from talos.export.recipe import recipe_for
from talos.host.icon import icon_of
from talos.scene.project import find_project

KEPT = ["scenes/main.scene.json", "talos.toml"]


def settings(project, text):
    project.scene()
    project.write("talos.toml", f'scene = "scenes/main.scene.json"\n{text}')
    return find_project(project.root)


def chosen(project, *names, toml="", out="dist"):
    for name in names:
        project.write(name, "")
    return choose(settings(project, toml), project.root / out)


def refusal(*arguments):
    result = CliRunner().invoke(main, ["export", *map(str, arguments)])
    assert result.exit_code == 1
    return result.stderr


def test_tests_environments_hidden_files_and_earlier_exports_stay_behind(project):
    hidden = ".env", ".git/config", ".talos/a.replay", "env/pyvenv.cfg", "env/a.py"
    made = "old/_game/talos.toml", "old/_internal/a.so", "a-linux-x86_64.tar.gz", "dist/a", "ship/a"
    found = chosen(project, *hidden, *made, "tests/a.replay", "rules/test_a.py", "art/out/a.png", out="ship")
    assert (sorted(found.files), found.withheld) == (["art/out/a.png", *KEPT], {})


def test_secrets_and_links_to_them_stay_behind_and_are_named(project, tmp_path):
    (tmp_path / "diary").write_text("")
    (project.root / "diary.txt").symlink_to(tmp_path / "diary")
    (project.root / "config.txt").symlink_to(project.write(".env", "KEY=1"))
    found = chosen(project, "keys/Signing.PEM", "prod.env")
    assert sorted(found.files) == KEPT
    assert sorted(found.withheld) == ["config.txt", "diary.txt", "keys/Signing.PEM", "prod.env"]


def test_the_project_has_the_last_word_on_its_files(project):
    rules = '[export]\nexclude = ["*.blend", "art/raw", "*.toml"]\ninclude = ["secrets.json"]'
    found = chosen(project, "a/b.blend", "art/raw/a.png", "b/art/raw/a.png", "levels/secrets.json", toml=rules)
    assert sorted(found.files) == ["b/art/raw/a.png", "levels/secrets.json", *KEPT]


def test_a_game_that_goes_by_its_folder_keeps_that_name_and_so_its_saves(project, tmp_path):
    project.scene()
    (project.root / "talos.toml").write_bytes(b'\xef\xbb\xbfentry = "a.py"\r\n[window]\r\nwidth = 64\r\n')
    copy(find_project(project.root), KEPT, tmp_path / "_game")
    copied = find_project(tmp_path / "_game")
    assert (copied.name, copied.entry, copied.size[0]) == ("mon café", "a.py", 64)


def test_libraries_that_the_game_imports_are_packed_and_its_own_modules_are_not(project):
    project.write("rules.py", "")
    project.write("behaviors/base.py", "")
    project.write("behaviors/a.py", "import rules, base\nfrom . import base\ndef f():\n    from yaml import cyaml")
    imports = imports_of(project.root, ["behaviors/a.py"])
    assert imports == {"yaml", "yaml.cyaml"}
    assert "yaml" in recipe_for("a", None, set(), api=False).without
    assert "yaml" not in recipe_for("a", None, imports, api=False).without


@pytest.mark.parametrize("api", [False, True])
def test_the_server_is_packed_only_if_asked_for(api):
    assert ("talos.api.plugin" in recipe_for("a", None, set(), api).modules) == api


@pytest.mark.parametrize(("name", "program"), [("../Café: Go!", "Café-Go"), ("_game", "game"), ("?", "game")])
def test_any_name_makes_a_plain_file_name(project, name, program):
    places = places_of(settings(project, f'name = "{name}"'))
    assert (places.program.stem, places.folder.parent) == (program, project.root / "dist")


def test_an_icon_of_any_shape_becomes_a_square(project):
    Image.new("RGB", (40, 20), "red").save(project.root / "icon.png")
    icon = icon_of(settings(project, 'icon = "icon.png"'), 64)
    assert (icon.size, icon.getpixel((32, 32)), icon.getpixel((32, 2))[3]) == ((64, 64), (255, 0, 0, 255), 0)
    project.write("icon.png", "no picture")
    with pytest.raises(TalosError, match=r"talos.toml: icon: icon.png: is not a PNG"):
        icon_of(find_project(project.root), 64)


@pytest.mark.skipif(os.name == "nt", reason="the archive is a zip there")
def test_the_archive_is_for_any_account(project):
    project.write("play", "").chmod(0o700)
    project.write("data", "").chmod(0o600)
    with tarfile.open(write_archive(project.root)) as archive:
        found = {each.name: (each.mode, each.uname) for each in archive}
    assert (found["mon café/play"], found["mon café/data"]) == ((0o755, ""), (0o644, ""))


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('entry = "gone.py"', 'there is no file "gone.py"'),
        ('icon = "gone.png"', 'icon: there is no file "gone.png"'),
        ('[export]\nexclude = ["scenes"]', "needs a file that is left out"),
        ('[export]\nimports = ["no_such_library"]', 'there is no module "no_such_library"'),
    ],
)
def test_a_mistake_is_refused_and_leaves_nothing(project, toml, words):
    settings(project, toml)
    assert words in refusal(project.root)
    assert not list(project.root.glob("dist/*"))


def test_a_folder_that_is_not_an_export_is_never_replaced(project):
    folder = places_of(settings(project, "")).folder
    folder.mkdir(parents=True)
    assert "is not an export" in refusal(project.root)


@pytest.mark.parametrize("stopped_at", ["freezing", "the folder", "the archive"])
def test_an_export_that_is_stopped_leaves_the_earlier_one_and_nothing_else(project, monkeypatch, stopped_at):
    places = places_of(settings(project, ""))
    earlier = [project.write(places.folder / "_game/talos.toml", "earlier"), project.write(places.archive, "earlier")]
    rename, stops = Path.rename, [{"the folder": places.folder, "the archive": places.archive}.get(stopped_at)]

    def pack(project, places, scratch, api, say):
        (scratch / places.folder.name).mkdir()
        if stopped_at == "freezing":
            signal.raise_signal(signal.SIGTERM)
        return scratch / places.folder.name

    def move(source, target):
        if target in stops:
            stops.clear()
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(build, "_build", pack)
    monkeypatch.setattr(Path, "rename", move)
    assert CliRunner().invoke(main, ["export", str(project.root)]).exit_code == 130
    assert sorted(places.folder.parent.iterdir()) == [places.folder, places.archive]
    assert [path.read_text() for path in earlier] == ["earlier", "earlier"]


def test_a_missing_extra_is_named_before_any_work(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert 'pip install "talos-engine[export]"' in refusal(project.root)


def test_a_lone_file_is_told_how_to_become_a_project(project):
    assert 'entry = "coins.py"' in refusal(project.write("coins.py", ""))
    (project.root / "talos.toml").unlink()
    assert "put one there" in refusal(project.root)


def test_a_file_is_no_place_for_an_export(project):
    settings(project, "")
    assert "notes is a file" in refusal(project.root, "--out", project.write("notes", ""))
