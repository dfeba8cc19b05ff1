import re

import pytest

CRASHING = """
    def setup(game):
        game.spawn(id="rock")
        game.add_system(lambda game, dt: game.hud.update(share=1 / (game.frame - 150)))
"""


@pytest.fixture
def replay(cli, yard, tmp_path):
    path = tmp_path / "new folder" / "run.replay"
    assert cli("run", yard, "--headless", "--frames", 100, "--seed", 4, "--save-replay", path).exit_code == 0
    return path


def test_a_replay_matches_the_game_that_made_it(cli, yard, replay):
    assert cli("replay", yard, replay).output == f"{replay} matches: 100 ticks\n"
    assert cli("run", yard, "--headless", "--replay", replay).exit_code == 0


def test_a_change_of_code_is_named_by_frame_entity_and_field(cli, yard, replay):
    chute = yard / "behaviors" / "chute.py"
    chute.write_text(chute.read_text().replace("self.dropped += 1", "self.dropped += 1 + (self.ticks == 90)"))
    for run in (cli("replay", yard, replay), cli("run", yard, "--headless", "--replay", replay)):
        assert run.exit_code == 1
        assert "at frame 90" in run.output
        assert 'entity "chute", Chute.dropped: was 3, and is now 4' in run.output


def test_a_replay_is_recorded_to_its_end(cli, yard, replay, tmp_path, opengl):
    run = cli("run", yard, "--replay", replay, "--record", tmp_path / "out", "--fps", 3, "--size", "64x36")
    assert (run.exit_code, len(list((tmp_path / "out").glob("*.png")))) == (0, 6)


def test_a_crash_leaves_a_replay_that_crashes_until_the_game_is_mended(cli, project):
    game = project.write("game.py", CRASHING)
    left = re.search(r"A replay of the crash is in (.+)", cli("run", game, "--headless", "--frames", 200).output)[1]
    again = cli("replay", game, left)
    assert again.exit_code == 1
    assert "crashes at frame 150, as it did" in again.output
    assert "game.py:4: ZeroDivisionError" in again.output
    assert len(list((project.root / ".talos" / "crashes").iterdir())) == 1
    project.write("game.py", CRASHING.replace("- 150)", "- 150 or 1)"))
    mended = cli("replay", game, left)
    assert (mended.exit_code, "no longer ends in this crash" in mended.output) == (0, True)


def test_a_crash_does_not_lose_the_replay_that_was_asked_for(cli, project, tmp_path):
    game = project.write("game.py", CRASHING)
    assert cli("run", game, "--headless", "--frames", 200, "--save-replay", tmp_path / "run").exit_code == 1
    assert "as it did" in cli("replay", game, tmp_path / "run").output


def test_a_place_that_cannot_take_a_replay_is_refused_before_play(cli, yard, tmp_path):
    run = cli("run", yard, "--headless", "--save-replay", tmp_path)
    assert (run.exit_code, "is a folder" in run.output) == (1, True)


def test_a_replay_has_its_own_seed(cli, yard):
    assert cli("run", yard, "--headless", "--replay", "any", "--seed", 1).exit_code == 2


def test_a_replay_of_another_game_is_refused(cli, project, replay):
    project.scene()
    run = cli("replay", project.root, replay)
    assert (run.exit_code, "cannot start the replay" in run.output) == (1, True)


def test_a_replay_in_slow_motion_is_recorded_to_its_end(cli, project, tmp_path, opengl):
    game = project.write("slow.py", "def setup(game): game.session.time_scale = 0.25")
    cli("run", game, "--headless", "--frames", 30, "--save-replay", tmp_path / "slow.replay")
    run = cli("run", game, "--replay", tmp_path / "slow.replay", "--record", tmp_path / "out", "--fps", 3)
    assert (run.exit_code, len(list((tmp_path / "out").glob("*.png")))) == (0, 7)


@pytest.mark.parametrize("command", [("replay", "{}"), ("run", "--headless", "--replay", "{}")])
def test_a_replay_saves_nothing_even_from_setup(cli, project, tmp_path, monkeypatch, command):
    code = """
        def setup(game):
            game.save["runs"] = game.save.get("runs", 0) + 1
            game.hud["runs"] = game.save["runs"]
    """
    game, file = project.write("counting.py", code), tmp_path / "run.replay"
    for _ in range(2):
        cli("run", game, "--headless", "--frames", 3, "--save-replay", file)
    monkeypatch.setenv("TALOS_DATA_DIR", str(tmp_path / "elsewhere"))
    assert cli(command[0], game, *(word.format(file) for word in command[1:])).exit_code == 0
    assert not (tmp_path / "elsewhere").exists()
