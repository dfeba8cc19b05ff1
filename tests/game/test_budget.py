import bdb
import gc
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import talos
from talos.errors import TalosError
from talos.game.budget import interrupt, watchdog
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording, recent

BUDGET = 0.03


@pytest.fixture(autouse=True)
def frequent_looks(monkeypatch):
    monkeypatch.setattr(watchdog, "INTERVAL", 0.005)
    gc.disable()  # one collection of the whole suite's objects costs more than this budget
    yield
    gc.enable()


@pytest.fixture
def game():
    with talos.Game() as lenient:
        lenient.behavior_budget = BUDGET
        yield lenient


def errors(game):
    return [record for record in game.events if record.type == "script_error"]


def work(seconds=4 * BUDGET):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def forever(ctx=None):
    while True:
        pass


class Does(talos.Behavior):
    def update(self, ctx, dt):
        Does.deed(ctx)


class Counts(talos.Behavior):
    n: int = 0

    def update(self, ctx, dt):
        self.n += 1


@pytest.fixture
def run(game, monkeypatch):
    """Run two ticks in which a hook calls a function, and return the phases of the errors."""

    def run(deed):
        monkeypatch.setattr(Does, "deed", deed, raising=False)
        game.spawn(Does(), id="doer")
        other = game.spawn(Counts())
        game.step(2)
        assert other[Counts].n == 2
        return [error.phase for error in errors(game)]

    return run


def test_an_endless_loop_is_stopped_and_reported_and_the_game_goes_on(game, run):
    tracer = sys.gettrace()
    assert run(forever) == ["budget"]
    [error] = errors(game)
    assert (error.entity, error.frame, error.ms >= BUDGET * 1000) == ("doer", 1, True)
    assert "test_budget.py:" in error.message and "update was stopped" in error.message
    assert "in forever" in error.traceback
    assert not game._scripts.views(game["doer"].handle)[0].enabled
    assert sys.gettrace() is tracer


def idling(ctx):
    if ctx:
        while True: pass  # noqa: E701  # fmt: skip


def test_a_loop_of_one_instruction_is_stopped(run):
    assert run(idling) == ["budget"]


def swallowing(ctx):
    while True:
        try:
            work(0.01)
        except BaseException:
            continue


def giving_up_quietly(ctx):
    try:
        forever()
    except BaseException:
        return


def recursing(ctx, n=200):
    return n < 2 or recursing(ctx, n - 1) + recursing(ctx, n - 2)


@pytest.mark.parametrize("deed", [swallowing, giving_up_quietly, recursing])
def test_however_it_never_ends(run, deed):
    assert run(deed) == ["budget"]


def test_a_loop_that_sleeps_until_a_later_tick_is_stopped_though_it_uses_no_processor(run, monkeypatch):
    def waiting(ctx):
        for _ in range(20_000):
            if ctx.frame < 2:
                time.sleep(0.002)

    clock = count(step=1e-9)
    monkeypatch.setattr(watchdog, "cpu_seconds", lambda thread: next(clock))
    assert run(waiting) == ["budget"]


def test_a_hook_is_stopped_even_if_getting_ready_to_stop_it_is_slow(run, monkeypatch):
    find = interrupt.interruptible
    monkeypatch.setattr(interrupt, "interruptible", lambda frames: (work(BUDGET), find(frames))[1])
    assert run(forever) == ["budget"]


def test_a_game_on_another_thread_is_guarded_too(run):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(run, forever).result() == ["budget"]


def test_a_loop_that_lives_in_the_engine_leaves_it_whole(game, run):
    def churn(ctx):
        while True:
            ctx.game.spawn(Counts(), id="mayfly").despawn()

    assert run(churn) == ["budget"]
    assert len(game.world) == 2 + ("mayfly" in game)
    game.restore(game.snapshot())


def test_a_loop_over_a_query_is_closed(game, run):
    def stuck(ctx):
        for _ in ctx.game.world.query(talos.Transform):
            forever()

    assert run(stuck) == ["budget"]
    game.world.despawn(game["doer"].handle)
    assert "doer" not in game


PHASES = ["init", "update", "onEvent", "listener", "onTrigger", "onCollision", "dispose"]


class Fails(talos.Behavior):
    phase: str
    endless: bool

    def reach(self, phase):
        if phase == self.phase:
            (forever if self.endless else lambda: 1 / 0)()

    def init(self, ctx):
        ctx.events.on("bell", self.heard)
        self.reach("init")

    def update(self, ctx, dt):
        self.reach("update")

    def on_event(self, ctx, name, data):
        self.reach("onEvent")

    def heard(self, ctx, data):
        self.reach("listener")

    def on_trigger(self, ctx, other, entering):
        self.reach("onTrigger")

    def on_collision(self, ctx, other, entering):
        self.reach("onCollision")

    def dispose(self, ctx):
        self.reach("dispose")


@pytest.mark.parametrize("endless", [False, True])
@pytest.mark.parametrize("phase", PHASES)
def test_every_hook_is_guarded(game, phase, endless):
    one, other = game.spawn(Fails(phase=phase, endless=endless)), game.spawn()
    game.events.emit("bell")
    game.events._trigger(one.handle, other.handle, "", True)
    game.events._collision(one.handle, other.handle, (0, 0, 0), (0, 1, 0), 1.0, True)
    game.step()
    one.despawn()
    assert [(error.phase, error.ms is not None) for error in errors(game)] == [
        ("budget" if endless else phase, endless)
    ]


def test_a_stuck_dispose_is_not_blamed_on_the_hook_that_despawned_it(game, run):
    victim = game.spawn(Fails(phase="dispose", endless=True), id="victim")
    assert run(lambda ctx: victim.alive and victim.despawn()) == ["budget"]
    assert errors(game)[0].entity == "victim"


def test_a_strict_game_raises(game, run):
    game.strict = True
    with pytest.raises(TalosError, match=r"test_budget.py:\d+: update was stopped"):
        run(forever)


def test_time_in_which_the_hook_does_not_get_the_processor_is_free(run, monkeypatch):
    monkeypatch.setattr(watchdog, "cpu_seconds", lambda thread: 7.0)
    assert run(lambda ctx: work()) == []


@pytest.mark.skipif(not hasattr(time, "pthread_getcpuclockid"), reason="threads have no clocks of their own here")
def test_waiting_for_other_work_is_free(run):
    with ThreadPoolExecutor(1) as pool:
        assert run(lambda ctx: pool.submit(work).result()) == []


def test_the_budget_is_for_each_call(game):
    class Busy(talos.Behavior):
        def update(self, ctx, dt):
            work(BUDGET / 3)

    game.spawn(Busy())
    game.step(15)
    assert errors(game) == []


def test_compiling_is_free(game, run, monkeypatch, tmp_path):
    game.behavior_budget = 2 * BUDGET
    monkeypatch.setenv("TALOS_CACHE_DIR", str(tmp_path))

    @talos.system
    def rise(t: talos.Transform):
        t.position += talos.Vec3(0, 1, 0)

    assert run(lambda ctx: ctx.game.world.run(rise, dt=0.1)) == []


def test_baking_a_navmesh_is_free(game, run):
    game.behavior_budget = 2 * BUDGET
    game.spawn(talos.Collider(size=(9, 1, 9)))
    game.nav.rebake()
    game.step(2)  # after these, no bake comes from the disk
    game.spawn(talos.Collider(size=(200, 1, 200)))
    assert run(lambda ctx: ctx.game.nav.rebake()) == []


def test_debugging_is_free(run):
    class Debugger(bdb.Bdb):
        def user_line(self, frame):
            work()
            self.set_continue()

    def examined(ctx):
        tracer = sys.gettrace()
        Debugger().set_trace()
        sys.settrace(tracer)

    assert run(examined) == []


def test_a_budget_of_0_is_no_limit(game, run):
    game.behavior_budget = 0
    assert run(lambda ctx: work()) == []


def test_a_project_sets_its_budget(project):
    project.scene()
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nbehavior_budget = 7.5')
    assert project.load().behavior_budget == 7.5
    project.write("talos.toml", "behavior_budget = -1")
    with pytest.raises(TalosError, match="behavior_budget"):
        project.load()


@pytest.mark.parametrize("seconds", [-1, float("nan"), "2", None])
def test_a_budget_is_a_number_of_seconds(game, seconds):
    with pytest.raises(TalosError, match="number of seconds"):
        game.behavior_budget = seconds


@pytest.fixture
def runaway(project):
    """Loads a game in whose third tick a loop changes as much as the machine has time for."""
    project.write("talos.toml", f'scene = "scenes/main.scene.json"\nbehavior_budget = {BUDGET}')
    project.write(
        "runaway.py",
        """
        import talos
        class Runaway(talos.Behavior):
            n: int = 0
            def update(self, ctx, dt):
                while ctx.frame == 3:
                    self.n += 1
                    ctx.entity.position = (ctx.rng.random(), 0, 0)
        """,
    )
    project.scene(project.entity("e", script={"module": "runaway.py"}))
    return project.load


def test_a_rewind_crosses_a_stop_exactly(runaway):
    game = runaway()
    game.step(5)
    then = game.state_hash()
    game.step(5)
    game.rewind(5)
    assert (game.state_hash(), len(errors(game)), game.history.earliest) == (then, 1, 0)


@pytest.mark.parametrize("recorded", [True, False])
def test_a_replay_stops_the_same_hook_and_matches(runaway, recorded):
    game, again = runaway(), runaway()
    recording = Recording(game) if recorded else None
    game.step(6)
    again.behavior_budget = 0
    playback = Playback(again, recording.finish() if recording else recent(game))
    again.step(6)
    assert (playback.divergence, again.state_hash(), errors(again)) == (None, game.state_hash(), errors(game))
