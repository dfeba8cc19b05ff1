"""A game's own names for components, resources and events, beside the engine's."""

import pytest

import talos
from talos.game import check

USES = {"component": "game.spawn({}())", "resource": "game.world.set_resource({}())", "event": "game.world.emit({}())"}


def declare(project, role, name, use="pass"):
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    project.write("main.py", f"import talos\n@talos.{role}\nclass {name}:\n  x: float = 1\ndef setup(game): {use}")


@pytest.mark.parametrize("role", USES)
@pytest.mark.parametrize("name", ["Input", "View", "Parent", "Tags", "Static", "Identity", "MaterialOverride"])
def test_a_name_that_the_engine_uses_inside_is_free(project, role, name):
    declare(project, role, name, USES[role].format(name))
    project.scene({**project.entity("e", mesh={}), "tags": ["a"], "static": True, "children": [{}]})
    game, other = project.load(), project.load()
    game["e"].set("material", roughness=0.2)
    game.step()
    other.restore(game.snapshot())
    assert other.state_hash() == game.state_hash()


@pytest.mark.parametrize("role", ["resource", "event"])
def test_a_resource_or_an_event_may_be_named_like_a_component(project, role):
    declare(project, role, "Light", USES[role].format("Light"))
    project.scene()
    game, other = project.load(), project.load()
    game.spawn(talos.Light(), id="lamp")
    other.restore(game.snapshot())
    assert talos.Light in other["lamp"]


@pytest.mark.parametrize("name", ["Goal", "Spawn", "Light", "Camera", "Velocity"])
def test_a_scene_does_not_guess_between_the_engines_component_and_the_projects(project, name):
    declare(project, "component", name)
    project.scene(project.entity("e", **{name.lower(): {}}))
    [problem] = check(project.root)
    assert f"main.py:{name}" in problem and "@talos.component(name=" in problem
