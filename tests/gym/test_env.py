import runpy
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import talos
from talos import TalosError
from talos.gym import GameEnv, make_vector

YARD = Path(__file__).parents[1] / "yard"


class Dice(talos.Behavior):
    def update(self, ctx, dt):
        ctx.hud["roll"] = ctx.rng.random()
        ctx.hud["presses"] += ctx.input.pressed("jump")


def dice(game):
    game.hud.update(roll=0.0, presses=0)
    game.spawn(Dice())


@pytest.fixture
def make():
    with ExitStack() as envs:
        yield lambda path=dice, *args, **options: envs.enter_context(GameEnv(path, *args, **options))


def rest(env):
    return env.step(np.zeros(env.action_space.shape))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("discrete", [False, True])
def test_gymnasium_finds_nothing_to_warn_of(discrete):
    with gymnasium.make("talos/Game-v0", path=YARD, discrete=discrete) as env:
        check_env(env.unwrapped, skip_render_check=True)


def test_an_episode_is_the_game_that_its_seed_would_load_whatever_came_before(make):
    env = make(YARD, actions=["move", "jump"])
    env.reset(seed=2)
    for _ in range(20):
        env.step([0, 1, 1])
    env.reset(seed=1)
    for _ in range(20):
        rest(env)
    with talos.load(YARD, seed=1) as fresh:
        fresh.step(80)
        assert env.game.state_hash() == fresh.state_hash()


def test_a_seed_gives_one_episode_and_other_seeds_or_none_give_others(make):
    env = make()
    rolls = [(env.reset(seed=seed), rest(env)[0][0])[1] for seed in (1, None, None, 2, 2**70 + 3, 1, None)]
    assert len(set(rolls)) == 5 and rolls[-2:] == rolls[:2]


def test_a_level_that_setup_draws_at_random_changes_with_the_seed(make):
    env = make(lambda game: game.hud.update(size=game.rng.random()))
    sizes = [env.reset(seed=seed)[0][0] for seed in (1, 2, 1)]
    assert sizes[0] == sizes[2] != sizes[1]


@pytest.mark.parametrize("rebuild", [False, True])
def test_no_event_or_save_outlasts_an_episode_or_reaches_the_player(make, data_folder, rebuild):
    env = make(rebuild=rebuild)
    env.reset()
    env.game.save["best"] = 1
    env.game.session.save_slot("quick")
    env.game.events._post("won")
    rest(env)
    assert list(data_folder.iterdir()) == [] and env.game.events.named("won")
    env.reset()
    assert (dict(env.game.save), env.game.session.slots(), env.game.events.named("won")) == ({}, [], [])


def test_an_episode_goes_on_from_a_snapshot_with_its_buttons_let_go(make):
    env = make(actions=["jump"])
    env.reset(seed=1)
    env.step([1])
    moment, future = env.game.snapshot(), rest(env)[0]
    assert env.reset(options={"snapshot": moment})[1] == {"frame": 4}
    assert (rest(env)[0] == future).all() and not env.game.input.actions.held("jump")
    env.reset(seed=5, options={"snapshot": moment})
    assert rest(env)[0][0] != future[0]


def test_a_button_that_stays_down_is_pressed_once(make):
    env = make(actions=["jump"])
    env.reset()
    assert [env.step([down])[0][1] for down in (1, 1, -1, 0.5)] == [1, 1, 1, 2]


def test_a_policy_can_do_no_more_than_a_player(make):
    env = make(actions=["move", "throttle", "steer"])
    env.reset()
    env.step([9, 9, -1, -1])
    read = env.game.input.actions.axis
    assert env.action_names == ("move.x", "move.y", "throttle", "steer")
    assert (read("move").length(), read("throttle").x, read("steer").x) == (pytest.approx(1), 0, -1)


def test_discrete_choices_are_rest_positive_and_negative(make):
    env = make(actions=["move", "throttle", "jump"], discrete=True)
    env.reset()
    env.step([2, 0, 1, 0])
    assert env.action_space.nvec.tolist() == [3, 3, 2, 2] and env.game.input.actions.axis("move").x == -1
    with pytest.raises(TalosError, match="is not in"):
        env.step([0, 0, 2, 0])


def test_a_reward_is_paid_each_step_and_a_score_pays_its_rise(make):
    env = make(reward=lambda game: 0.5, score=lambda game: game.frame + 100)
    env.reset()
    assert [rest(env)[1] for _ in range(2)] == [4.5, 4.5]


def test_an_episode_ends_in_the_very_tick_or_is_cut_off_in_time(make):
    ended, cut = make(done=lambda game: game.frame == 6), make(max_seconds=0.1)
    for env, flags in ((ended, (True, False)), (cut, (False, True))):
        env.reset()
        assert rest(env)[2:4] == (False, False) and rest(env)[2:] == (*flags, {"frame": 6})


def test_by_default_a_goal_pays_and_the_last_ends_the_episode(make):
    env = make(YARD)
    env.reset()
    [goal] = env.game.goals
    env.game["player"].teleport(env.game[goal.id].position)
    assert rest(env)[1:3] == (1, True)


def test_observations_may_be_vectors_flags_grids_and_dicts(make):
    env = make(observe=lambda game: {"all": [talos.Vec3(1, 2, 3), True], "grid": np.eye(2), "one": game.frame})
    seen, _ = env.reset()
    assert seen in env.observation_space and seen["all"].tolist() == [1, 2, 3, 1] and seen["grid"].shape == (2, 2)


def test_pixels_and_renders_show_the_game(make, opengl):
    env = make(YARD, "pixels", pixels=(32, 24), actions=["move"], frame_skip=30, render_mode="rgb_array")
    first, _ = env.reset(seed=1)
    later = env.step([1, 1])[0]
    assert first.shape == (24, 32, 3) and later in env.observation_space and (first != later).any()
    assert (env.reset(seed=1)[0] == first).all() and env.render().shape[::-1] == (3, *env.game.picture_size)


def test_a_title_screen_in_the_way_is_pointed_out(make, project):
    project.write("ui/title.html", '<screen pauses-world><button id="play" closes>Play</button></screen>')
    project.scene(hud={"score": {"value": 0}}, ui={"screens": {"title": "ui/title.html"}})
    with pytest.warns(UserWarning, match='"title" holds the game still'):
        make(project.root, start=lambda game: game.ui.push("title"))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"actions": ["jmup"]}, 'did you mean "jump"'),
        ({"actions": []}, "needs an action"),
        ({"observe": "pixel"}, 'did you mean "pixels"'),
        ({"observe": lambda game: "text"}, "return numbers"),
        ({"observe": lambda game: [0] * (1 + game.frame)}, "keep one shape"),
        ({"observe": lambda game: np.nan}, "not finite"),
        ({"reward": lambda game: None}, "reward returned None at frame 4"),
        ({"done": True}, "done takes a function"),
        ({"frame_skip": 0}, "1 or more"),
        ({"max_seconds": -1}, "above 0"),
        ({"pixels": 84}, "a width and a height"),
        ({"render_mode": "ansi"}, "rgb_array"),
    ],
)
def test_a_mistake_is_named(make, options, complaint):
    with pytest.raises(TalosError, match=complaint):
        (env := make(**options)).reset(), rest(env)


def test_a_step_needs_an_episode_and_an_action_of_the_right_shape(make):
    env = make(actions=["move"])
    with pytest.raises(TalosError, match="reset"):
        rest(env)
    env.reset()
    for action in ([1], [np.nan, 0], "up", {"move": (0, 1)}):
        with pytest.raises(TalosError, match=r"each of move\.x, move\.y"):
            env.step(action)


def test_copies_in_other_processes_play_as_those_in_this_one():
    runs = []
    for processes in (False, True):
        options = {"observe": lambda game: game["player"].position, "actions": ["move"], "max_seconds": 0.2}
        with closing(make_vector(2, YARD, processes=processes, **options)) as envs:
            envs.reset(seed=3)
            runs.append([envs.step(np.eye(2))[0].tolist() for _ in range(5)])
    assert runs[0] == runs[1] and runs[0][2][0] != runs[0][2][1] and runs[0][4] == runs[0][0]


@pytest.mark.skipif(sys.platform != "linux", reason="only there does Gymnasium fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_copy_steps_its_physics_as_this_process_does(make):
    env = make(YARD)
    env.reset(seed=1)
    envs = gymnasium.vector.AsyncVectorEnv([lambda: GameEnv(YARD)], context="fork")
    try:
        envs.reset(seed=1)
        envs.step_async(np.zeros(envs.action_space.shape))
        assert (envs.step_wait(timeout=60)[0][0] == rest(env)[0]).all()
    finally:
        envs.close(terminate=True)


def test_the_default_state_reads_numbers_out_of_the_huds_text(make):
    env = make(lambda game: game.hud.update(score="1,200", lap="Lap 2 / 3", gap="-0.5 s", news=None))
    assert env.reset()[0].tolist() == [1200, 2, -0.5, 0]


def test_the_example_learns_to_beat_random_play():
    example = runpy.run_path(Path(__file__).parents[2] / "examples/learn_to_play.py")
    with example["make_env"]() as env:
        env.action_space.seed(0)
        random = example["coins"](env, lambda seen: env.action_space.sample(), episodes=3)
        assert example["coins"](env, example["train"](env, generations=3, population=8), episodes=3) > random + 0.5
