import sys

import pytest

import talos
from talos import TalosError
from talos.ecs import compile_count
from talos.game import check

COUNTER = """
    import talos
    {imports}

    class Counter(talos.Behavior):
        def update(self, ctx, dt):
            tally.calls.append(1)
            ctx.hud["calls"] = len(tally.calls)
"""


def with_entry(project, source):
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    project.write("main.py", source)


def test_the_yard_can_be_won_and_nothing_compiles_meanwhile(yard):
    with talos.load(yard, strict=True) as game:
        compiled = compile_count()
        game.input.axis("move", (0, 1), frames=300)
        game.step(300, until=lambda: game.goals.complete)
        assert (game.hud["score"], game.goals.complete, game.find("pickup")) == (2, True, [])
        assert compile_count() == compiled


@pytest.mark.parametrize(
    "imports",
    [
        "from rules import tally",
        "import rules.tally; tally = rules.tally",
        "import rules.tally as tally",
        "from . import tally",
        "from ..rules import tally",
        "import tally",
    ],
)
def test_modules_import_each_other_and_two_games_share_none(project, imports):
    project.write("rules/tally.py", "calls = []")
    project.write("rules/counter.py", COUNTER.format(imports=imports))
    project.scene(project.entity("e", script={"module": "rules/counter.py"}))
    a, b = project.load(strict=True), project.load(strict=True)
    a.step(3)
    b.step(1)
    assert (a.hud["calls"], b.hud["calls"]) == (3, 1)
    assert "rules" not in sys.modules and not list(project.root.rglob("__pycache__"))


def test_a_package_and_modules_that_import_each_other_in_a_circle_load(project):
    project.write("pack/__init__.py", "from pack.a import NAME")
    project.write("pack/a.py", "import pack.b\nNAME = 'a'")
    project.write("pack/b.py", "import pack.a")
    project.write("g.py", "import pack\ndef setup(game): game.hud['name'] = pack.NAME")
    assert project.load("g.py").hud["name"] == "a"


def test_a_folder_of_data_hides_no_installed_package(project):
    project.write("numpy/notes.txt", "")
    project.write("g.py", "import numpy\ndef setup(game): game.hud['pi'] = numpy.pi")
    assert project.load("g.py").hud["pi"] > 3


def test_an_edit_is_seen_by_the_next_load_at_once(project):
    for lives in (3, 4):
        project.write("g.py", f"def setup(game): game.hud['lives'] = {lives}")
        assert project.load("g.py").hud["lives"] == lives


def test_a_game_leaves_no_modules_behind(yard):
    talos.load(yard).close()
    before = set(sys.modules)
    talos.load(yard).close()
    check(yard)
    assert set(sys.modules) <= before


HEALTH = """
    import talos

    @talos.component
    class HitPoints:
        max_hp: float = {default}
        healer: talos.Handle = 0
        wounds: list[str] = []

    def setup(game): ...
"""


def test_a_projects_component_is_usable_in_its_scenes_and_in_no_other_games(project):
    project.scene(project.entity("orc", hit_points={"healer": "shaman"}), project.entity("shaman", hit_points={}))
    games = []
    for default in (10, 20):
        with_entry(project, HEALTH.format(default=default))
        games.append(project.load())
    assert [game["orc"]["hit_points"].max_hp for game in games] == [10, 20]
    assert games[0]["orc"]["hit_points"].healer == games[0]["shaman"].handle
    games[0]["orc"]["hit_points"].wounds.append("arm")
    assert games[0]["shaman"]["hit_points"].wounds == []
    with_entry(project, "def setup(game): ...")
    assert 'unknown type "hit_points"' in check(project.root)[0]


def test_a_misspelt_component_of_the_project_is_recognised(project):
    with_entry(project, HEALTH.format(default=1))
    project.scene(project.entity("orc", hitpoints={}))
    assert 'did you mean "hit_points"' in check(project.root)[0]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def setup(game)\n", "g.py:1: SyntaxError"),
        ("\nimport no_such_module", "g.py:2: ModuleNotFoundError"),
        ("def setup(game):\n    game.spawn(position=(1,))", "g.py:2: position takes 3"),
        ("def setup(game):\n    import json\n    json.loads('')", "g.py:3: JSONDecodeError"),
        ("setup = 1", r"no function setup\(game\)"),
    ],
)
def test_a_mistake_in_python_is_named_by_file_and_line(project, source, words):
    project.write("g.py", source)
    with pytest.raises(TalosError, match=words):
        project.load("g.py")


def test_two_games_run_a_projects_system_on_their_own_classes_and_can_share_a_save(project):
    source = (
        HEALTH.format(default=5).replace("def setup(game): ...", "")
        + """
    @talos.system
    def bleed(points: HitPoints):
        points.max_hp -= 1

    def setup(game):
        game.spawn(HitPoints(), id="orc")
        game.add_system(bleed)
    """
    )
    project.write("g.py", source)
    a, b = project.load("g.py"), project.load("g.py")
    a.step(2)
    b.restore(a.snapshot())
    b.step()
    assert [game["orc"]["hit_points"].max_hp for game in (a, b)] == [3, 2]


def test_check_runs_no_setup(project):
    project.write("g.py", "def setup(game): raise SystemExit")
    assert check(project.root / "g.py") == []


def test_a_function_is_a_game():
    with talos.load(lambda game: game.spawn(id="hero"), seed=4) as game:
        assert ("hero" in game, game.seed) == (True, 4)


ENTRY = """
    def count(game, dt):
        game.hud["ticks"] = game.hud.get("ticks", 0) + 1

    def setup(game):
        game.add_system(count)
"""


def test_another_scene_starts_afresh_and_the_entry_runs_on_it_once(project):
    with_entry(project, ENTRY)
    project.scene(project.entity("old", collider={}), hud={"lives": {"value": 3}})
    project.scene({"id": "new"}, name="next", tickRate=10)
    game, frames = project.load(), []
    game.add_system(lambda game, dt: frames.append(game.frame))
    game.step(2)
    game.load_scene("scenes/next.scene.json")
    game.step()
    assert (dict(game.hud), frames, game.time) == ({"ticks": 1}, [1, 2, 1], 0.1)
    assert ("old" in game, "new" in game, "physics" in game._plugins) == (False, True, False)


def test_a_scene_with_a_mistake_leaves_the_running_one(project):
    project.scene({"id": "old"})
    project.scene({"id": "new", "parent": "nobody"}, name="next")
    game = project.load()
    before = game.state_hash()
    with pytest.raises(TalosError, match="nobody"):
        game.load_scene("scenes/next.scene.json")
    assert game.state_hash() == before


def test_a_python_file_may_start_a_scene_of_its_project(project):
    with_entry(project, ENTRY)
    project.scene({"id": "hero"})
    project.write("bot.py", "def setup(game): game.load_scene('scenes/main.scene.json')")
    game = project.load("bot.py")
    game.step(2)
    assert ("hero" in game, game.hud["ticks"]) == (True, 2)
