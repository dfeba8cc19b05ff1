import pytest

import talos
from talos.core.profiler import Profiler
from talos.errors import TalosError


@pytest.fixture
def careless(project):
    """A project whose behaviour, in every tick, misspells a HUD field and pushes a kinematic body twice."""
    project.write(
        "careless.py",
        """
        import talos
        class Careless(talos.Behavior):
            def update(self, ctx, dt):
                ctx.hud["scroe"] = 1
                ctx.body.apply_force((1, 0, 0))
                ctx.body.apply_impulse((1, 0, 0))
                ctx.game["ball"].body.apply_force((1, 0, 0))
                ctx.controller
        """,
    )
    lift = project.entity("lift", collider={}, rigidbody={"kind": "kinematic"}, script={"module": "careless.py"})
    project.scene(lift, project.entity("ball", (5, 0, 0), collider={}, rigidbody={}), hud={"score": {"value": 0}})
    return project.root


def unwired(api):
    return {kind: count for kind, count in api.get("/perf")["unwired"].items() if count}


def test_calls_that_did_nothing_are_counted_once_until_a_scene_loads(serve, careless):
    api = serve(careless)
    api.post("/step", step=5)
    assert (unwired(api), api.get("/perf")["bodies"]) == ({"hud_set": 5, "body_push": 10}, 2)
    api.post("/rewind", frame=3)
    assert unwired(api) == {"hud_set": 5, "body_push": 10}
    api.post("/scene", scene="scenes/main.scene.json")
    assert unwired(api) == {}


def test_a_missing_handle_is_warned_of_once_and_disables_nothing(serve, careless):
    api = serve(careless)
    api.post("/step", step=3)
    [warning] = api.get("/events?filter=script_warning")
    assert warning.keys() == {"seq", "frame", "time", "type", "entity", "module", "code", "message"}
    assert (warning["entity"], warning["module"], warning["code"]) == ("lift", "careless.py", "null-handle")
    assert api.get("/entity/lift")["script"]["enabled"]


@pytest.mark.parametrize(("kind", "ignored"), [("dynamic", 0), ("kinematic", 1)])
def test_a_motor_on_a_joint_with_nothing_to_move_is_counted(game, kind, ignored):
    door = game.spawn(talos.Collider(), talos.RigidBody(kind=kind), talos.Joint("hinge"))
    game.step(2)
    door.set("joint", motor_speed=90, motor_force=50)
    game.step(2)
    assert game.unwired.counts.joint_ignored == ignored


@pytest.mark.parametrize(
    ("input", "kind", "ignored"), [("script", "dynamic", 0), ("auto", "dynamic", 1), ("script", "kinematic", 1)]
)
def test_driving_a_vehicle_that_does_not_heed_code_is_counted(game, input, kind, ignored):
    car = game.spawn(talos.Collider(), talos.RigidBody(kind=kind), talos.Vehicle(input=input), scale=(2, 1, 4))
    game.step(2)
    game.input.key("A")
    game.step(2)
    car[talos.Vehicle].drive(throttle=1)
    game.step(2)
    assert game.unwired.counts.vehicle_ignored == ignored


def test_a_plugin_counts_by_name(game):
    game.unwired.count("audio_play")
    assert game.unwired.counts.audio_play == 1
    with pytest.raises(TalosError, match='did you mean "audio_play"'):
        game.unwired.count("audio_paly")


def test_a_game_that_has_paused_itself_spends_nothing_on_physics(api):
    api.post("/step", step=1)
    assert api.get("/perf")["physics_ms"] > 0
    api.runner.submit(api.game.session.pause).result()
    api.post("/step", step=1)
    assert api.get("/perf")["physics_ms"] == 0


@pytest.mark.parametrize(
    ("costs", "p95"), [([], 0), ([1] * 119 + [90], 1), ([1] * 110 + [9] * 10, 9), ([9] * 50 + [1] * 120, 1)]
)
def test_the_p95_tells_a_spike_from_a_regression(costs, p95):
    profiler = Profiler()
    profiler._frames.extend(costs)
    assert profiler._p95_frame_ms == p95


class Endless(talos.Behavior):
    def update(self, ctx, dt):
        while True:
            pass


class Faulty(talos.Behavior):
    def update(self, ctx, dt):
        raise ValueError


def test_a_step_into_an_endless_loop_is_answered_and_only_that_error_has_a_cost(serve):
    api = serve(lambda game: (game.spawn(Endless(), id="a"), game.spawn(Faulty(), id="b")))
    api.game._scripts.budget.seconds = 0.1
    assert api.post("/step", step=3)["frame"] == 3
    stopped, raised = api.get("/events?filter=script_error")
    assert raised.keys() == {"seq", "frame", "time", "type", "entity", "module", "phase", "message", "traceback"}
    assert (stopped.keys() - raised.keys(), stopped["phase"]) == ({"ms"}, "budget")
    assert not api.get("/entity/a")["script"]["enabled"]


class Clinging(talos.Behavior):
    def dispose(self, ctx):
        while True:
            ctx.hud["luck"] = ctx.rng.random()


def test_a_rewind_crosses_a_despawn_whose_dispose_was_stopped(serve):
    api = serve(lambda game: game.spawn(Clinging(), id="a"))
    api.game._scripts.budget.seconds = 0.1
    api.post("/step", step=2)
    api.post("/entity/a/despawn")
    api.post("/step", step=2)
    then = api.get("/hash")
    api.post("/step", step=2)
    api.post("/rewind", frame=4)
    assert api.get("/hash") == then
