"""Behaviours, the modules that they import, systems and components, edited while a game runs."""

import os

import pytest

import talos
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording
from talos.host.runner import Runner

COUNTER = """
    import talos
    from tuning import GAIN

    class Counter(talos.Behavior):
        ticks: int = 0
        speed: float = 1.0

        def init(self, ctx):
            ctx.hud["inits"] = ctx.hud.get("inits", 0) + 1

        def update(self, ctx, dt):
            self.ticks += GAIN

        def dispose(self, ctx):
            ctx.hud["disposed"] = 1
"""
ENTRY = """
    import talos

    @talos.component
    class Kerosene:
        level: int = 0

    @talos.system
    def fill(kerosene: Kerosene):
        kerosene.level += 1

    def setup(game):
        game.cvars.declare("pace", 1)
        tank = game.spawn(Kerosene(), id="tank")
        game.add_system(fill)
        game.add_system(lambda game, dt: game.hud.update(seen=tank[Kerosene].level), name="show")
"""


@pytest.fixture
def counting(project):
    project.write("tuning.py", "GAIN = 1")
    project.write("counter.py", COUNTER)
    project.scene(project.entity("lamp", script={"module": "counter.py"}))
    game = project.load()
    game.step(10)
    return game


@pytest.fixture
def fuelled(project, monkeypatch):
    monkeypatch.setenv("TALOS_JIT", "0")
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    project.write("main.py", ENTRY)
    project.scene()
    game = project.load()
    game.step(10)
    return game


def gain(game):
    before = game["lamp"]["Counter"].ticks
    game.step()
    return game["lamp"]["Counter"].ticks - before


def test_an_edited_behaviour_keeps_its_state_and_neither_starts_nor_disposes(project, counting):
    project.write("counter.py", COUNTER.replace("+= GAIN", "+= 100"))
    assert counting.reload().reloaded == ["counter.py"]
    counting.step()
    assert (counting.frame, counting["lamp"]["Counter"].ticks, dict(counting.hud)) == (11, 110, {"inits": 1})


def test_editing_a_file_that_another_imports_reloads_both(project, counting):
    project.write("tuning.py", "GAIN = 7")
    assert counting.reload().ok
    assert gain(counting) == 7


def test_a_save_by_renaming_over_the_old_file_is_noticed_even_with_its_old_size_and_time(project, counting):
    old, new = project.root / "tuning.py", project.write("tuning.tmp", "GAIN = 2")
    os.utime(new, ns=(old.stat().st_atime_ns, old.stat().st_mtime_ns))
    new.replace(old)
    counting.reload()
    assert gain(counting) == 2


def test_with_nothing_edited_nothing_happens_unless_a_file_is_named(project, counting):
    project.write("tuning.py", "GAIN = 1")
    assert counting.reload().reloaded == []
    assert counting.reload("counter.py").reloaded == ["counter.py"]
    with pytest.raises(talos.TalosError, match="outside the project"):
        counting.reload("../counter.py")


@pytest.mark.parametrize("broken", ["def broken(:", "1 / 0", "import missing", "raise SystemExit"])
def test_a_broken_edit_gives_its_file_and_line_and_changes_nothing(project, counting, broken):
    before = counting.state_hash()
    project.write("tuning.py", f"GAIN = 5\n{broken}\n")
    (error,) = counting.reload().errors
    record = counting.events.since(0)[-1]
    assert (error.file, error.line, record.phase, record.message) == ("tuning.py", 2, "reload", error.message)
    assert counting.state_hash() == before
    assert gain(counting) == 1
    project.write("tuning.py", "GAIN = 5")
    assert counting.reload().ok
    assert gain(counting) == 5


def test_a_new_default_reaches_only_the_fields_that_play_has_left_alone(project, counting):
    project.write("counter.py", COUNTER.replace("int = 0", "int = 3").replace("= 1.0", "= 2.0\n        new: str = 'a'"))
    counting.reload()
    assert vars(counting["lamp"]["Counter"]) == {"ticks": 10, "speed": 2.0, "new": "a"}


def test_a_renamed_behaviour_keeps_its_state(project, counting):
    project.write("counter.py", COUNTER.replace("Counter", "Tally"))
    counting.reload()
    assert counting["lamp"]["Tally"].ticks == 10


def test_a_behaviour_that_raised_runs_again_once_it_is_mended(project, counting):
    project.write("tuning.py", "GAIN = None")
    counting.reload()
    assert gain(counting) == 0
    project.write("tuning.py", "GAIN = 3")
    counting.reload()
    assert gain(counting) == 3


def test_a_rewind_is_exact_since_a_reload_and_refuses_to_cross_it(project, counting):
    project.write("tuning.py", "GAIN = 2")
    counting.reload()
    counting.step(5)
    then = counting.state_hash()
    counting.step(5)
    counting.rewind(15)
    assert counting.state_hash() == then
    with pytest.raises(talos.TalosError, match=r"tuning\.py was reloaded at frame 10"):
        counting.rewind(5)


def test_a_recording_ends_at_a_reload_and_a_replay_takes_none(project, counting):
    recording = Recording(counting)
    counting.step(3)
    counting.reload("tuning.py")
    counting.step(3)
    assert "reloaded at frame 13" in recording.problem
    replay = recording.finish()
    assert len(replay.ticks) == 3
    Playback(counting, replay)
    with pytest.raises(talos.TalosError, match="while a replay is playing"):
        counting.reload()


def test_a_reload_of_the_same_files_leaves_the_future_as_it_was(yard):
    with talos.load(yard) as game, talos.load(yard) as twin:
        for each in (game, twin):
            each.step(70)
        game.reload(game.scene_path, "behaviors/blink.py")
        for each in (game, twin):
            each.step(70)
        assert game.state_hash() == twin.state_hash()


def test_a_compiled_system_is_replaced_and_its_component_gains_a_field(project):
    project.write("game.py", ENTRY)
    game = project.load("game.py")
    game.step(10)
    project.write(
        "game.py", ENTRY.replace("int = 0", "int = 0\n        rate: int = 5").replace("+= 1", "+= kerosene.rate")
    )
    assert game.reload().ok
    game.step()
    assert (game["tank"]["kerosene"].level, game.hud["seen"], len(game.world)) == (15, 15, 1)
    project.write("game.py", ENTRY.replace("+= 1", "+= open('file')"))
    (error,) = game.reload().errors
    game.step()
    assert (error.file, error.line, game.hud["seen"]) == ("game.py", 10, 20)


@pytest.mark.parametrize(
    ("was", "now", "cause"),
    [
        ("level: int = 0", "level: str = ''", "was saved as int"),
        ("Kerosene", "Petrol", '"kerosene", which is declared no more'),
        ("game.add_system(fill)", "game.add_system(fill); 1 / 0", "main.py:15: ZeroDivisionError"),
    ],
)
def test_an_edit_that_the_state_cannot_follow_is_refused_whole(project, fuelled, was, now, cause):
    before = fuelled.state_hash()
    project.write("main.py", ENTRY.replace(was, now))
    (error,) = fuelled.reload().errors
    assert cause in error.message
    assert fuelled.state_hash() == before
    fuelled.step()
    assert fuelled.hud["seen"] == 11
    fuelled.rewind(4)
    assert fuelled.hud["seen"] == 4


def test_setup_can_bring_a_resource_and_a_new_default(project, fuelled):
    wind = "@talos.resource\n    class Wind:\n        speed: int = 4\n\n    def setup(game):\n"
    source = ENTRY.replace("def setup(game):", wind + "        game.world.set_resource(Wind())")
    project.write("main.py", source.replace('"pace", 1', '"pace", 2'))
    fuelled.reload()
    assert (fuelled.world.resource("wind").speed, fuelled.cvars["pace"]) == (4, 2)


def test_an_entity_that_setup_keeps_is_still_itself_when_the_scene_has_grown(project, fuelled):
    project.scene(project.entity("first"))
    fuelled.reload()
    fuelled.step()
    assert fuelled.hud["seen"] == 11


def test_a_system_that_a_hook_added_gets_its_new_code(project):
    source = """
        import talos

        def mark(game, dt):
            game.hud["mark"] = "old"

        class Adder(talos.Behavior):
            def init(self, ctx):
                ctx.game.add_system(mark)
                ctx.game.add_system(lambda game, dt: None, name="nameless")
    """
    project.write("adder.py", source)
    project.scene(project.entity("a", script={"module": "adder.py"}))
    game = project.load()
    game.step()
    for word in ("new", "newer"):
        project.write("adder.py", source.replace("old", word))
        (note,) = game.reload().notes
        game.step()
        assert game.hud["mark"] == word
        assert '"nameless" was added in play' in note


def test_a_shared_value_of_the_projects_own_class_becomes_one_of_the_new_class(project):
    source = """
        import dataclasses, typing, talos

        @dataclasses.dataclass(frozen=True)
        class Breed:
            legs: int = 4

        @talos.component
        class Pet:
            breed: typing.Annotated[Breed, talos.Shared] = Breed()

        def setup(game):
            pet = game.spawn(Pet(Breed(3)))
            game.add_system(lambda game, dt: game.hud.update(same=pet[Pet].breed == Breed(3)))
    """
    project.write("game.py", source)
    game = project.load("game.py")
    assert game.reload("game.py").ok
    game.step()
    assert game.hud["same"]


@pytest.mark.parametrize(("kind", "value"), [("Breed", "Breed(3)"), ("tuple[Breed, ...]", "(Breed(3),)")])
def test_two_games_of_a_project_each_read_shared_values_of_their_own_class(project, kind, value):
    source = f"""
        import dataclasses, typing, talos

        @dataclasses.dataclass(frozen=True)
        class Breed:
            legs: int = 4

        @talos.component
        class Pet:
            breed: typing.Annotated[{kind}, talos.Shared]

        def setup(game):
            pet = game.spawn(Pet({value}))
            game.add_system(lambda game, dt: game.hud.update(same=pet[Pet].breed == {value}))
    """
    project.write("game.py", source)
    games = [project.load("game.py") for _ in range(2)]
    assert games[1].reload("game.py").ok
    for game in games:
        game.step()
        assert game.hud["same"]


def test_a_broken_module_holds_back_neither_other_code_nor_the_scene(project, counting):
    project.write("counter.py", "def broken(:")
    project.write("tuning.py", "GAIN = 4")
    project.scene(project.entity("lamp", script={"module": "counter.py"}), project.entity("rock"))
    outcome = counting.reload()
    assert outcome.reloaded == ["scenes/main.scene.json", "tuning.py"]
    assert ([error.file for error in outcome.errors], gain(counting), "rock" in counting) == (["counter.py"], 4, True)
    assert not counting.reload().ok
    project.write("counter.py", COUNTER.replace("+= GAIN", "+= GAIN * 2"))
    assert (counting.reload().reloaded, gain(counting)) == (["counter.py"], 8)


def test_a_broken_scene_does_not_hold_back_code(project, counting):
    project.write("scenes/main.scene.json", "{")
    project.write("tuning.py", "GAIN = 4")
    outcome = counting.reload()
    assert ([error.file for error in outcome.errors], gain(counting)) == (["scenes/main.scene.json"], 4)


def test_a_module_that_breaks_its_importer_is_held_back(project, counting):
    project.write("tuning.py", "RENAMED = 4")
    project.scene(project.entity("lamp", script={"module": "counter.py"}), project.entity("rock"))
    assert (counting.reload().reloaded, gain(counting)) == (["scenes/main.scene.json"], 1)


@pytest.mark.parametrize("frame", [11, 15])
def test_a_reloaded_system_that_raises_in_play_gives_way_to_the_old_one(project, fuelled, frame):
    runner, outcomes = Runner(fuelled), []
    runner._on_reload.append(outcomes.append)
    project.write("main.py", ENTRY.replace("seen=", f"odd=1 / (game.frame - {frame}), seen="))
    assert runner._reload().ok
    project.scene(project.entity("rock"))
    assert runner._reload().ok
    assert runner.step(10) == 10
    (error,) = outcomes[-1].errors
    assert (error.file, error.line) == ("main.py", 16)
    assert error.message in [getattr(record, "message", "") for record in fuelled.events]
    assert (fuelled.frame, fuelled.hud["seen"]) == (20, 20)  # no tick is lost, and none is half run
    project.write("main.py", ENTRY.replace("+= 1", "+= 5"))
    assert runner._reload().ok
    runner.step()
    assert (fuelled.hud["seen"], "rock" in fuelled) == (25, True)


def test_an_error_that_the_old_code_has_too_comes_out_of_the_run(project, fuelled):
    runner = Runner(fuelled)
    for mark in ("first", "second"):
        project.write("main.py", ENTRY.replace("seen=", f"{mark}=1 / 0, seen="))
        runner._reload()
    with pytest.raises(ZeroDivisionError):
        runner.step()


def test_the_old_system_takes_over_in_a_scene_that_began_after_the_edit(project, fuelled):
    runner = Runner(fuelled)
    project.scene(project.entity("rock"), name="second")
    project.write("main.py", ENTRY.replace("+= 1", "+= 1 + 0 // (12 - kerosene.level)"))
    assert runner._reload().ok
    fuelled.load_scene("scenes/second.scene.json")
    assert runner.step(15) == 15
    assert (fuelled.hud["seen"], "rock" in fuelled) == (15, True)
    assert [record.phase for record in fuelled.events if hasattr(record, "phase")] == ["reload"]
