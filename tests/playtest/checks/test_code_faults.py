import math

import pytest

import talos


def scripted(project, body, count=1, components=None, **meta):
    """Return a game with copies of a prefab whose behaviour does `body` in each tick."""
    fields = "heat: float = 0.0; last: float = math.nan; aim: talos.Vec3 = talos.Vec3(0, 0, 0)"
    source = f"import math\nimport talos\nclass It(talos.Behavior):\n    {fields}\n    def update(self, ctx, dt):\n"
    project.write("it.py", f"{source}        {body}\n")
    parts = project.entity("", script={"module": "it.py"}, **components or {})["components"]
    project.scene(prefabs={"thing": {"components": parts}}, **meta)
    game = project.load()
    for number in range(count):
        game.instantiate("thing", position=(3 * number + 1, 2, 3))
    return game


def test_a_line_that_raises_is_one_fault_however_many_entities_run_it(project, watch):
    [fault] = watch(scripted(project, "{}[ctx.entity.id]", count=3))
    assert (fault.code, fault.key, fault.position) == ("script-error", "it.py:6", (1, 2, 3))
    assert "KeyError" in fault.message


def test_two_lines_that_raise_are_two_faults(project, watch):
    game = scripted(project, "if ctx.entity.position.x > 2: 1 / 0\n        [][1]", count=2)
    assert sorted(fault.key for fault in watch(game)) == ["it.py:6", "it.py:7"]


@pytest.mark.parametrize(
    ("call", "named"),
    [
        ('ctx.hud["scroe"] = 1', "scroe"),
        ('ctx.audio.play("bang")', "bang"),
        ('ctx.particles.emit("sparkz")', 'did you mean "sparks"'),
        ("ctx.particles.start()", "no particles component"),
        ("ctx.body.apply_impulse((1, 0, 0))", "kinematic"),
    ],
)
def test_a_call_that_does_nothing_is_one_fault_that_says_why(project, watch, call, named):
    parts = {"rigidbody": {"kind": "kinematic"}, "collider": {}}
    [fault] = watch(scripted(project, call, 2, components=parts, hud={"score": {}}), 3)
    assert fault.code == "unwired" and named in fault.message


def test_each_missing_name_is_its_own_fault(project, watch):
    assert len(watch(scripted(project, "ctx.hud.update(a=1, b=2, score=3)", hud={"score": {}}), 3)) == 2


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("self.heat = math.inf - math.inf", "It.heat is nan"),
        ("self.aim = talos.Vec3(math.inf, 0, 0)", "It.aim is (inf, 0, 0)"),
        ("ctx.entity.position = (math.nan, 0, 0)", "it.py:6: position takes 3 finite numbers"),
        ("ctx.hud['ratio'] = math.inf", '"ratio" is inf'),
        ("ctx.entity[talos.Transform].position = (math.nan, 0, 0); self.heat = math.nan", "Transform.position"),
    ],
)
def test_a_value_that_is_not_finite_is_one_fault_at_a_finite_place(project, watch, body, named):
    [fault] = watch(scripted(project, body, count=2))
    assert fault.code == "nonfinite" and named in fault.message and all(map(math.isfinite, fault.position or ()))


@talos.component
class Reserve:
    left: float = 1.0
    limit: float = math.inf
    last: float = math.nan


@talos.resource
class Weather:
    wind: float = 0.0


def test_a_nan_among_many_entities_or_in_a_resource_is_found(game, watch):
    game.world.set_resource(Weather())
    handles = game.world.spawn_batch(5000, Reserve(left=3e38)).handles
    assert watch(game) == []

    def spoil():
        if game.frame == 50:
            game.world.get(handles[-1], Reserve).left = game.world.get(handles[7], Reserve).left = math.nan
            game.world.resource(Weather).wind = math.nan

    assert [fault.key for fault in watch(game, each=spoil)] == ["Weather.wind", "Reserve"]


def test_a_nan_is_found_behind_any_number_of_sound_behaviours(project, watch):
    game = scripted(project, "self.heat = math.nan if ctx.entity.id == 'thing#70' else 0.0", count=70)
    assert [fault.code for fault in watch(game, 60)] == ["nonfinite"]


def test_sound_code_is_clean(project, watch):
    body = 'ctx.hud["score"] = 1; ctx.particles.emit("sparks"); self.heat = math.inf'
    assert watch(scripted(project, body, hud={"score": {}})) == []


def test_watching_changes_nothing(yard, watch):
    with talos.load(yard) as watched, talos.load(yard) as alone:
        assert watch(watched, 45) == []
        alone.step(45)
        assert watched.state_hash() == alone.state_hash()
