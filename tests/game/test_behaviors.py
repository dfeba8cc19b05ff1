from dataclasses import field

import pytest

import talos
from talos import Behavior, Collider, RigidBody, TalosError, Trigger
from talos.game import check


class Diary(Behavior):
    """Logs each hook."""

    def init(self, ctx):
        ctx.log("init")

    def update(self, ctx, dt):
        ctx.log("update")

    def dispose(self, ctx):
        ctx.log("dispose", ctx.entity.alive)


def records(game, kind):
    return [record for record in game.events if record.type == kind]


def diary(game):
    return [f"{record.entity} {record.message}" for record in records(game, "log")]


def test_hooks_run_in_entity_order_whenever_they_were_added(game):
    a = game.spawn(id="a")
    game.spawn(Diary(), id="b")
    a.add(Diary())
    game.step()
    assert diary(game) == ["a init", "b init", "a update", "b update"]


@pytest.mark.parametrize(
    "end",
    [
        lambda game: game["a"].despawn(),
        lambda game: game["a"].parent.despawn(),
        lambda game: game["a"].remove(Diary),
        lambda game: game.close(),
    ],
)
def test_dispose_runs_once_while_the_entity_is_still_there(game, end):
    game.spawn(Diary(), id="a", parent=game.spawn())
    game.step()
    end(game)
    game.close()
    assert [record.data for record in records(game, "log") if record.message == "dispose"] == [True]


def test_a_behaviour_ends_with_an_entity_that_the_world_despawned(game):
    a = game.spawn(Diary(), id="a")
    game.step()
    game.world.despawn(a.handle)
    game.step(2)
    assert diary(game)[2:] == ["a dispose"]


def test_despawning_a_later_entity_skips_it_and_nobody_else(game):
    class Hunter(Behavior):
        def update(self, ctx, dt):
            ctx.game["prey"].despawn()
            ctx.entity.despawn()
            ctx.entity.despawn()

    game.spawn(Hunter())
    game.spawn(Diary(), id="prey")
    game.spawn(Diary(), id="witness")
    game.step()
    assert diary(game)[2:] == ["prey dispose", "witness update"]


def test_one_value_given_to_two_entities_is_two_behaviours(game):
    class Bag(Behavior):
        items: list = ["map"]  # noqa: RUF012

    bag = Bag()
    a, b = game.spawn(bag), game.spawn(bag)
    a[Bag].items.append("key")
    assert b[Bag].items == Bag().items == ["map"]


def test_an_undeclared_attribute_says_to_declare_it():
    with pytest.raises(TalosError, match='declare it in the class, as in "speed: float'):
        Diary().speed = 1.0


def test_a_constructor_of_ones_own_is_refused():
    with pytest.raises(TalosError, match=r"init\(ctx\)"):
        type("Own", (Behavior,), {"__init__": lambda self: None})


@pytest.mark.parametrize("hook", [lambda self, dt: None, lambda self, ctx, dt: (yield)])
def test_a_hook_that_could_not_run_is_refused_with_its_class(hook):
    with pytest.raises(TalosError, match=r"\(self, ctx, dt\)"):
        type("Wrong", (Behavior,), {"update": hook})


def test_a_hook_that_raises_disables_only_its_behaviour(project):
    project.write("a.py", "import talos\nclass A(talos.Behavior):\n    def update(self, ctx, dt):\n        1 / 0")
    project.scene(project.entity("faulty", script={"module": "a.py"}))
    game = project.load()
    game.spawn(Diary(), id="sound")
    game.step(3)
    [error] = records(game, "script_error")
    assert (error.entity, error.module, error.phase) == ("faulty", "a.py", "update")
    assert error.message == "a.py:4: ZeroDivisionError: division by zero" and "Traceback" in error.traceback
    assert not game._describe(game["faulty"].handle).scripts[0].enabled and diary(game).count("sound update") == 3


def test_in_a_strict_game_the_exception_comes_out(game):
    class Misspelt(Behavior):
        def init(self, ctx):
            ctx.hdu["score"] = 0

    game.spawn(Misspelt())
    with pytest.raises(AttributeError, match='did you mean "hud"'):
        game.step()


def test_an_event_is_heard_in_the_next_tick_by_hook_and_by_listener(game):
    class Bell(Behavior):
        heard: list = field(default_factory=list)

        def init(self, ctx):
            ctx.events.on("ring", self.answer)

        def update(self, ctx, dt):
            if ctx.frame < 3:
                ctx.events.emit("ring", ctx.frame)

        def on_event(self, ctx, name, data):
            self.heard.append((ctx.frame, name))

        def answer(self, ctx, data):
            self.heard.append(data)
            ctx.events.off("ring", self.answer)

    bell = game.spawn(Bell())
    game.step(4)
    assert bell[Bell].heard == [(2, "ring"), 1, (3, "ring")]


def test_a_listener_that_could_not_be_saved_is_refused(game):
    class Lazy(Behavior):
        def init(self, ctx):
            ctx.events.on("ring", lambda ctx, data: None)

    game.spawn(Lazy())
    with pytest.raises(TalosError, match="method of this behaviour"):
        game.step()


class Toucher(Behavior):
    def on_trigger(self, ctx, other, entering):
        ctx.log(f"{'enters' if entering else 'leaves'} {other.id}")

    def on_collision(self, ctx, other, entering):
        ctx.log(f"{'hits' if entering else 'quits'} {other.id}")


def test_both_sides_hear_of_a_trigger_and_of_a_collision(game):
    game.spawn(Collider("sphere"), RigidBody(), Toucher(), id="ball", position=(0, 6, 0))
    game.spawn(Trigger(), Toucher(), id="hoop", position=(0, 4, 0))
    game.spawn(Collider(), Toucher(), id="floor")
    game.step(90)
    assert diary(game)[:4] == ["hoop enters ball", "ball enters hoop", "hoop leaves ball", "ball leaves hoop"]
    assert sorted(diary(game)[4:]) == ["ball hits floor", "floor hits ball"]


def test_a_coin_that_two_touch_at_once_is_taken_once(game):
    class Coin(Behavior):
        def on_trigger(self, ctx, other, entering):
            ctx.log("taken")
            ctx.entity.despawn()

    game.spawn(Trigger(), Coin(), id="coin", scale=5)
    for x in (-1, 1):
        game.spawn(Collider(), RigidBody(), position=(x, 0, 0))
    game.step(5)
    assert diary(game) == ["coin taken"]


def test_a_handle_that_the_entity_lacks_is_none_and_warns_once(game):
    class Ghost(Behavior):
        def update(self, ctx, dt):
            assert ctx.controller is None

    game.spawn(talos.Collider(), Ghost())
    game.step(3)
    assert [warning.code for warning in records(game, "script_warning")] == ["null-handle"]


GUARD = """
    from __future__ import annotations
    import talos

    class Guard(talos.Behavior):
        post: talos.Entity | None = None
        way_points: list[talos.Vec3] = []
        speed: float = 1.0

    class Sentry(Guard):
        rank: int
"""


def test_a_scene_sets_state_in_the_declared_types(project):
    project.write("guard.py", GUARD)
    state = {"post": "gate", "wayPoints": [[1, 2, 3]], "speed": 2, "rank": 1}
    project.scene(project.entity("guard", script={"module": "guard.py:Sentry", "state": state}), {"id": "gate"})
    game = project.load()
    guard = game["guard"]["Sentry"]
    assert (guard.post, guard.way_points[0].z, type(guard.speed)) == (game["gate"], 3, float)
    assert game._describe(game["guard"].handle).scripts[0].state["post"] == "gate"


@pytest.mark.parametrize(
    ("module", "state", "words"),
    [
        ("guard.py", {}, 'choose one, as in "guard.py:Guard"'),
        ("guard.py:Gaurd", {}, 'did you mean "Guard"'),
        ("guard.py:Sentry", {}, 'needs a value for "rank"'),
        ("guard.py:Guard", {"sped": 1}, 'did you mean "speed"'),
        ("guard.py:Guard", {"speed": "fast"}, 'state "speed": expected float'),
        ("guard.py:Guard", {"post": "gaurd"}, 'did you mean "guard"'),
        ("guard.py:Guard", {"way_points": [[1, 2]]}, "way_points"),
    ],
)
def test_a_mistake_in_a_script_component_is_named(project, module, state, words):
    project.write("guard.py", GUARD)
    project.scene(project.entity("guard", script={"module": module, "state": state}))
    [problem] = check(project.root)
    assert words in problem


@pytest.mark.parametrize(
    ("name", "hook"),
    [
        ("on_triger", "on_trigger"),
        ("onTrigger", "on_trigger"),
        ("OnTriggerEnter", "on_trigger"),
        ("on_colision", "on_collision"),
        ("Update", "update"),
        ("udpate", "update"),
        ("start", "init"),
        ("on_start", "init"),
        ("FixedUpdate", "update"),
    ],
)
def test_a_misspelt_hook_is_refused_rather_than_never_run(name, hook):
    with pytest.raises(TalosError, match=f'Wrong.{name} would never run; did you mean "{hook}"'):
        type("Wrong", (Behavior,), {name: lambda self, ctx: None})


def test_methods_of_ones_own_may_be_named_a_little_like_hooks(game):
    class Door(Behavior):
        def init(self, ctx):
            ctx.events.on("triggered", self.on_triggered)

        def on_triggered(self, ctx, data):
            ctx.hud["open"] = 1

        def update_hud(self, ctx): ...
        def on_hit(self, ctx): ...
        def on_enter(self, ctx): ...
        def on_vent(self): ...

    game.spawn(Door())
    game.events.emit("triggered")
    game.step(2)
    assert game.hud["open"] == 1


def test_a_behaviour_knows_its_entity_when_copied_and_when_restored(game):
    given = Diary()
    first = game.spawn(given)
    second = game.spawn(first[Diary])
    assert (first[Diary].entity, second[Diary].entity) == (first, second)
    game.restore(game.snapshot())
    assert (first[Diary].entity, second[Diary].entity) == (first, second)
    with pytest.raises(TalosError, match=r"on no entity.*entity\[Diary\]"):
        given.entity.despawn()
