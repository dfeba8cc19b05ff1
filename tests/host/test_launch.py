import signal

import pytest
from click.testing import CliRunner

import talos
from talos.cli.run import run
from talos.host import launch


@pytest.fixture
def shown(monkeypatch):
    """Stands in for the window: plays one tick, and notes what it was asked to show."""
    shown = {}

    def play(runner, size, title, fullscreen):
        runner.step()
        shown.update(size=size, title=title, fullscreen=fullscreen, seed=runner.game.seed, game=runner.game)

    monkeypatch.setattr("talos.host.launch.has_display", lambda: True)
    monkeypatch.setattr("talos.host.launch.play", play)
    return shown


def test_run_plays_what_setup_builds_and_then_closes_it(shown):
    handler = signal.getsignal(signal.SIGINT)
    talos.run(lambda game: game.spawn(id="rock"), seed=4, size=(320, 200), title="Rocks", fullscreen=True)
    assert shown["fullscreen"]
    assert (shown["size"], shown["title"], shown["seed"]) == ((320, 200), "Rocks", 4) and "rock" in shown["game"]
    assert signal.getsignal(signal.SIGINT) is handler
    with pytest.raises(talos.TalosError, match="closed"):
        shown["game"].step()


def test_a_mistake_in_setup_ends_the_program_with_its_place(shown):
    with pytest.raises(SystemExit, match=r"test_launch\.py:\d+: ZeroDivisionError"):
        talos.run(lambda game: 1 / 0)


def test_calling_setup_instead_of_passing_it_is_explained(shown):
    with pytest.raises(SystemExit, match=r"talos\.run\(setup\)"):
        talos.run(None)


@pytest.mark.parametrize("size", [(0, 10), (640,), "640x360", (1.5, 2)])
def test_a_size_that_is_no_size_is_refused(shown, size):
    with pytest.raises(SystemExit, match="size"):
        talos.run(lambda game: None, size=size)


@pytest.mark.parametrize(("flags", "full"), [([], True), (["--windowed"], False)])
def test_a_project_can_start_in_full_screen_unless_a_flag_says_otherwise(shown, project, monkeypatch, flags, full):
    monkeypatch.setattr("talos.host.window.play", launch.play)
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\n[window]\nfullscreen = true\n')
    project.scene()
    assert CliRunner().invoke(run, [str(project.root), *flags]).exit_code == 0 and shown["fullscreen"] is full
