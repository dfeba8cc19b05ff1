import pytest

from talos import Light, Mesh, TalosError
from talos.game import check

LAMP = {
    "name": "Lamp",
    "tags": ["prop"],
    "scale": 2,
    "components": [{"type": "mesh", "props": {"asset": "cylinder", "material": "grey"}}],
    "children": [{"name": "bulb", "position": [0, 1, 0], "components": [{"type": "light"}]}],
}


def test_an_entity_is_laid_over_its_prefab(project):
    red = {"type": "mesh", "props": {"material": "red"}}
    project.scene({"id": "hall", "prefab": "lamp", "tags": ["lit"], "components": [red]}, prefabs={"lamp": LAMP})
    hall = project.load()["hall"]
    assert (hall.name, hall.tags, hall.scale) == ("Lamp", ("prop", "lit"), (2, 2, 2))
    assert (hall[Mesh].asset, hall[Mesh].material) == ("cylinder", "red")


def test_each_copy_of_a_prefab_in_a_file_has_its_own_children(project):
    project.write("prefabs/lamp.json", {"format": 1, **LAMP})
    project.scene(prefabs={"lamp": "prefabs/lamp.json"})
    game = project.load()
    game.instantiate("lamp")
    [bulb] = game.instantiate("lamp", position=(5, 0, 0), name="Second").children
    assert (bulb.id, bulb.parent.name, bulb.world_position, Light in bulb) == ("lamp.bulb#2", "Second", (5, 2, 0), True)


def test_a_prefab_builds_on_another_and_holds_others(project):
    project.scene(prefabs={"street": {"children": [{"prefab": "tall"}] * 2}, "tall": {"prefab": "lamp"}, "lamp": LAMP})
    game = project.load()
    assert [lamp.tags for lamp in game.instantiate("street").children] == [("prop",)] * 2
    assert len(game.world) == 5


def test_a_scripts_state_is_merged_with_its_prefabs(project):
    project.write("gem.py", "import talos\nclass Gem(talos.Behavior):\n    worth: int = 0\n    hue: str = ''")
    gem = project.entity("ruby", script={"module": "gem.py", "state": {"hue": "red"}})
    prefab = {"components": [{"type": "script", "props": {"module": "gem.py", "state": {"worth": 5}}}]}
    project.scene({**gem, "prefab": "gem"}, prefabs={"gem": prefab})
    assert vars(project.load()["ruby"]["Gem"]) == {"worth": 5, "hue": "red"}


@pytest.mark.parametrize(
    ("prefabs", "words"),
    [
        ({"egg": {"children": [{"prefab": "hen"}]}, "hen": {"prefab": "egg"}}, "egg -> hen -> egg"),
        ({"p": {"id": "x"}}, 'unknown key "id"'),
        ({"p": "../p.json"}, "outside the project"),
        ({"entity": {}}, "rename"),
        ({"p0": {}} | {f"p{n + 1}": {"children": [{"prefab": f"p{n}"}] * 10} for n in range(30)}, "over 200,000"),
    ],
)
def test_a_mistake_in_a_prefab_is_named(project, prefabs, words):
    project.scene(prefabs=prefabs)
    [problem] = check(project.root)
    assert words in problem


def test_a_mistake_in_a_prefab_file_names_that_file(project):
    project.write("lamp.json", {"children": [{"components": [{"type": "lihgt"}]}]})
    project.scene(prefabs={"lamp": "lamp.json"})
    assert check(project.root)[0].startswith('lamp.json: prefab "lamp", child 1, component 1: unknown type')


def test_a_refused_copy_uses_up_no_number(project):
    project.scene(prefabs={"lamp": LAMP})
    game = project.load()
    with pytest.raises(TalosError, match='did you mean "lamp"'):
        game.instantiate("lmap")
    with pytest.raises(TalosError, match="position"):
        game.instantiate("lamp", position="here")
    assert game.instantiate("lamp").id == "lamp#1"
