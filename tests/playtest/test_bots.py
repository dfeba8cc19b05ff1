"""The bots' own findings, each in a level where it is planted, and levels like those which must stay clean."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from talos.cli import main
from talos.playtest.run import play_run
from talos.playtest.spec import RunSpec

GAMES = Path(__file__).parents[2] / "games"


def thing(id, position, scale=(1, 1, 1), **components):
    parts = [{"type": kind, "props": props} for kind, props in components.items()]
    return {"id": id, "position": position, "scale": scale, "components": parts}


def block(id, position, scale):
    return thing(id, position, scale, collider={}, mesh={"asset": "cube"})


def goal(position):
    return thing("exit", position, goal={"size": [1.5, 2, 1.5]})


FENCE = [
    block(f"fence-{n}", (x, 0, z), (1 if x else 16, 12, 1 if z else 16))
    for n, (x, z) in enumerate([(8, 0), (-8, 0), (0, 8), (0, -8)])
]
PLAYER = thing("player", (0, 0, 5), controller={})
ROOM = [block("floor", (0, -0.5, 0), (16, 1, 16)), *FENCE, PLAYER]
WALL = block("wall", (0, 2, 0), (16, 4, 1))
# Four slabs round a shaft that is 3 m square.
RING = [
    *(block(f"side-{x}", (x, -2, 0), (6.5, 4, 16)) for x in (-4.75, 4.75)),
    *(block(f"end-{z}", (0, -2, z), (3, 4, 6.5)) for z in (-4.75, 4.75)),
    *FENCE,
    PLAYER,
]


@pytest.fixture
def play(tmp_path):
    def play(entities, seconds=10, run=1, code=None, seed=0, **meta):
        (tmp_path / "talos.toml").write_text('scene = "main.scene.json"')
        if code:
            (tmp_path / "rules.py").write_text(f"import random\nimport talos\n\nclass Rules(talos.Behavior):\n{code}")
            entities = [*entities, thing("rules", (0, 0, 0), script={"module": "rules.py"})]
        (tmp_path / "main.scene.json").write_text(json.dumps({"format": 1, "meta": meta, "entities": entities}))
        return play_run(RunSpec(str(tmp_path), run, seconds, seed, pictures=False))

    return play


def codes(result):
    return [finding.code for finding in result.findings]


def replays(folder, finding):
    (folder / "found.replay").write_bytes(finding.replay)
    return CliRunner().invoke(main, ["replay", str(folder), str(folder / "found.replay")]).exit_code == 0


def test_a_hole_is_one_finding_from_whichever_side_and_its_replay_plays(play, tmp_path):
    result = play(RING, 25)
    assert codes(result) == ["fell-out-of-world"] and replays(tmp_path, result.findings[0])


def test_a_fall_that_the_game_undoes_is_no_finding(play):
    code = """
    def update(self, ctx, dt):
        if ctx.game["player"].position.y < -12:
            ctx.game["player"].teleport((0, 0, 5))
    """
    result = play(RING, 15, code=code, bounds=[[-9, -10, -9], [9, 9, 9]])
    assert codes(result) == [] and min(y for stretch in result.trail for _, y, _ in stretch.points) < -5


def test_a_pit_that_is_too_deep_to_jump_out_of_is_found(play):
    result = play([*RING, block("bottom", (0, -3.5, 0), (3, 1, 3))], 25)
    assert codes(result) == ["stuck"] and result.findings[0].position[1] < -1


def test_a_shallow_pit_is_no_trap(play):
    assert codes(play([*RING, block("bottom", (0, -1.5, 0), (3, 1, 3))], 15)) == []


def test_a_player_who_starts_boxed_in_is_wedged(play):
    sides = [(0.95, 5), (-0.95, 5), (0, 5.95), (0, 4.05)]
    assert codes(play([*ROOM, *(block(f"box-{n}", (x, 2, z), (1, 4, 1)) for n, (x, z) in enumerate(sides))], 7)) == [
        "stuck"
    ]


def test_a_walled_off_goal_is_found_where_it_is(play):
    (finding,) = play([*ROOM, WALL, goal((0, 1, -5))], 4, run=0).findings
    assert (finding.code, finding.position) == ("goal-unreachable", (0, 1, -5))


def test_a_goal_on_too_high_a_ledge_is_found(play):
    assert codes(play([*ROOM, block("ledge", (0, 2.5, -5), (4, 5, 4)), goal((0, 6, -5))], 4, 0)) == ["goal-unreachable"]


def test_a_goal_that_there_was_no_time_for_is_no_finding(play):
    result = play([*ROOM, goal((0, 1, -5))], 0.3, run=0)
    assert (codes(result), result.goals) == ([], [])


def test_the_seeker_fetches_the_key_to_a_door(play):
    code = """
    def on_event(self, ctx, name, data):
        if name == "unlock" and "wall" in ctx.game:
            ctx.game["wall"].despawn()
    """
    key = thing("key", (5, 1, 5), trigger={"event": "unlock"})
    result = play([*ROOM, WALL, key, goal((0, 1, -5))], 5, run=0, code=code)
    assert (codes(result), result.goals) == ([], ["exit"])


def test_the_seeker_pushes_a_crate_up_to_a_ledge(play):
    crate = thing("crate", (0, 0.55, 4), (1.1, 1.1, 1.1), collider={}, rigidbody={"mass": 20})
    player = thing("player", (2, 0, 6), controller={"speed": 3, "sprint": 1})
    level = [*ROOM[:-1], player, crate, block("ledge", (0, 1, -6), (16, 2, 3)), goal((0, 3.8, -6.5))]
    assert play(level, 15, run=0).goals == ["exit"]


def test_the_seeker_takes_a_link(play):
    code = """
    def update(self, ctx, dt):
        if ctx.input.pressed("interact") and ctx.game["player"].position.distance(talos.Vec3(4, 0, 2)) < 1:
            ctx.game["player"].teleport((4, 0, -2))
    """
    link = thing("portal", (4, 0, 0), navlink={"start": [0, 0, 2], "end": [0, 0, -2], "action": "interact"})
    result = play([*ROOM, WALL, link, goal((0, 1, -5))], 5, run=0, code=code, nav={})
    assert (codes(result), result.goals) == ([], ["exit"])


@pytest.mark.parametrize("physics", ["rapier-2d", "pymunk"])
def test_side_on_a_gap_is_jumped_and_a_fall_replays(play, tmp_path, physics):
    level = [block("near", (0, -0.5, 0), (8, 1, 1)), block("far", (10, 0, 0), (6, 1, 1)), goal((11, 1.5, 0))]
    result = play([*level, thing("player", (0, 0, 0), controller={})], 15, run=2, physics=physics)
    assert result.goals == ["exit"] and set(codes(result)) == {"fell-out-of-world"}
    assert replays(tmp_path, result.findings[0])


def test_from_above_the_seeker_goes_round_a_wall(play):
    level = [
        block("wall", (3, 0, 0), (1, 6, 1)),
        goal((6, 0, 0)),
        thing("player", (0, 0, 0), controller={"height": 0.8}),
    ]
    result = play(level, 3, run=0, physics="rapier-2d", gravity=[0, 0, 0])
    assert (codes(result), result.goals) == ([], ["exit"])


def test_a_vehicle_is_driven_to_its_goal(play):
    car = thing("car", (0, 1, 0), (1.8, 0.6, 4), collider={}, vehicle={})
    result = play([block("road", (0, -0.5, 0), (400, 1, 400)), car, goal((12, 1, -30))], 6, run=0)
    assert (codes(result), result.goals) == ([], ["exit"])


def test_a_vehicle_on_its_roof_is_stuck(play):
    car = thing("car", (0, 0.4, 0), (1.8, 0.6, 4), collider={}, vehicle={}) | {"rotation": [0, 0, 1, 0]}
    assert codes(play([block("road", (0, -0.5, 0), (400, 1, 400)), car], 25)) == ["stuck"]


@pytest.mark.parametrize(("chance", "found"), [("random", ["nondeterministic"]), ("ctx.rng", [])])
def test_chance_from_outside_the_game_is_found(play, chance, found):
    code = f"""
    luck: float = 0.0
    def update(self, ctx, dt):
        self.luck = {chance}.random()
    """
    result = play(ROOM, 4, run=0, code=code)
    assert codes(result) == found and all("luck" in finding.message for finding in result.findings)


@pytest.mark.parametrize(("order", "found"), [("list", ["nondeterministic"]), ("sorted", [])])
def test_the_order_of_a_set_of_strings_is_found(play, order, found):
    code = f"""
    word: str = ""
    def update(self, ctx, dt):
        self.word = "".join({order}(set("abcdefghijklmnop")))
    """
    result = play(ROOM, 3, run=0, code=code)
    assert codes(result) == found and all("word" in finding.message for finding in result.findings)


IN_THE_TWIN = """
    def update(self, ctx, dt):
        import os, sys
        if set("a") and sys.argv[0].endswith("twins.py"):
            {}
    """


def test_a_twin_that_dies_does_not_pass_for_the_same(play):
    with pytest.raises(RuntimeError, match="ended with status 7"):
        play(ROOM, 1, run=0, code=IN_THE_TWIN.format("os._exit(7)"))


def test_a_twin_that_alone_raises_is_found(play):
    [finding] = play(ROOM, 1, run=0, code=IN_THE_TWIN.format("ctx.game.add_system(lambda game, dt: 1 / 0)")).findings
    assert finding.code == "nondeterministic" and "raised an exception" in finding.message


def test_a_run_depends_on_its_spec_alone(play):
    first = play(RING, 6)
    assert first == play(RING, 6) and first.trail != play(RING, 6, seed=1).trail


def test_the_bots_get_past_the_title_screen_and_win_the_courtyard():
    assert play_run(RunSpec(str(GAMES / "courtyard"), 0, 40, pictures=False)).goals == ["gem"]


def test_the_bots_click_a_toolbar_that_no_key_reaches(play, tmp_path):
    (tmp_path / "bar.html").write_text('<screen click-through><button emit="wave">Next wave</button></screen>')
    code = "    def on_event(self, ctx, name, data):\n        assert name != 'wave'\n"
    [finding] = play([], seconds=3, code=code, ui={"screens": {"bar": "bar.html"}, "open": ["bar"]}).findings
    assert "AssertionError" in finding.message and finding.replay
