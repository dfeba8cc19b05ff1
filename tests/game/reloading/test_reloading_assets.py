"""Screens, materials, textures, models, sounds, shaders and maps, edited while a game runs."""

import numpy as np
import pytest
import soundfile
from PIL import Image

from talos.host.soundtrack import Soundtrack

TINT = "vec3 effect(vec2 uv) {\n    return vec3(%s);\n}"
MENU = '<screen>\n<p id="title" key="title"></p>\n<input id="name">\n</screen>'
UI = {"screens": {"menu": "menu.html"}, "styles": ["look.css"], "open": ["menu"]}


def strongest(game):
    """Return the channel that the middle of the picture has most of."""
    return "RGB"[np.argmax(game.capture(32, 32).getpixel((16, 16)))]


def wall(project, material):
    project.scene(project.entity("wall", mesh={"asset": "cube", "material": material}))
    game = project.load()
    game.camera.override((0, 0, 2), (0, 0, 0))
    return game


@pytest.fixture
def menu(project):
    project.write("menu.html", MENU)
    project.write("look.css", "#title { width: 100px }")
    project.scene(ui=UI, strings={"title": "Hello"})
    game = project.load()
    game.ui.set("name", "value", "typed")
    return game


def title_width(game):
    game.ui._live.settle()
    return game.ui._live.find("title")[0].box.layout[2]


def test_an_open_screen_takes_new_markup_styles_and_strings_and_keeps_what_was_typed(project, menu):
    project.write("menu.html", MENU.replace("</screen>", '<button id="go">Go</button></screen>'))
    project.write("look.css", "#title { width: 200px }")
    project.scene(ui=UI, strings={"title": "Welcome"})
    assert len(menu.reload().reloaded) == 3
    assert (menu.ui.get("go", "text"), menu.ui.get("title", "text"), menu.ui.get("name")) == ("Go", "Welcome", "typed")
    assert title_width(menu) == 200


@pytest.mark.parametrize(
    ("file", "text"), [("menu.html", "<screen>\n<buton>"), ("look.css", "\n#title { widht: 1px }")]
)
def test_a_broken_screen_or_stylesheet_leaves_the_old_one_up(project, menu, file, text):
    project.write(file, text)
    error = menu.reload().errors[0]
    assert (error.file, error.line, title_width(menu)) == (file, 2, 100)


def test_a_screen_that_the_scene_no_longer_lists_is_closed(project, menu):
    project.scene()
    assert menu.reload().ok
    assert menu.ui.stack == []


def test_a_material_and_the_texture_that_it_refers_to_reload(opengl, project):
    Image.new("RGB", (2, 2), "red").save(project.root / "skin.png")
    project.write("wall.material.json", {"format": 1, "baseColorTexture": "skin.png"})
    game = wall(project, "wall.material.json")
    assert strongest(game) == "R"
    Image.new("RGB", (2, 2), "lime").save(project.root / "skin.png")
    assert game.reload().reloaded == ["skin.png"]
    assert strongest(game) == "G"
    project.write("skin.png", "half written")
    assert [error.file for error in game.reload().errors] == ["skin.png"]
    assert strongest(game) == "G"


def test_a_change_of_looks_alone_can_be_rewound_across(project):
    project.write("wall.material.json", {"format": 1, "baseColor": "red"})
    game = wall(project, "wall.material.json")
    game.step(5)
    then = game.state_hash()
    game.step(5)
    project.write("wall.material.json", {"format": 1, "baseColor": "blue"})
    assert game.reload().ok
    game.step(5)
    game.rewind(5)
    assert game.state_hash() == then


def test_an_effect_that_play_has_set_reloads_and_a_glsl_error_gives_its_line(opengl, project):
    project.write("tint.glsl", TINT % "1, 0, 0")
    game = wall(project, "white")
    game.add_system(lambda game, dt: game.environment.effect("tint.glsl"))
    game.step()
    project.write("tint.glsl", TINT % "0, 0, 1")
    assert game.reload().ok
    project.write("tint.glsl", TINT % "nothing")
    (error,) = game.reload().errors
    assert (error.file, error.line, strongest(game)) == ("tint.glsl", 2, "B")


def test_a_model_takes_its_collider_with_it(project):
    def ramp(height):
        project.write("floor.obj", f"v -9 {height} 9\nv 9 {height} 9\nv 0 {height} -9\nf 1 2 3")

    ramp(0)
    project.scene(
        project.entity("floor", mesh={"asset": "floor.obj"}, collider={"shape": "trimesh", "asset": "floor.obj"})
    )
    game = project.load()
    game.step()
    ramp(2)
    assert game.reload().ok
    assert game.raycast((0, 5, 0), (0, -1, 0)).point.y == pytest.approx(2)


def test_an_edited_clip_plays_on_from_where_it_was(project, mannequin):
    def load():
        game = project.load()
        game.step(20)
        return game

    def pose(game):
        game.step()
        return game._plugins["animation"].troupes[0].local.tobytes()

    project.scene(project.entity("hero", mesh={"asset": mannequin()}, animator={"initial": "strike"}))
    game, unedited = load(), load()
    mannequin(struck={("shoulder", "scale"): (1, 5, 1)})
    assert game.reload().ok
    assert pose(game) == pose(load()) != pose(unedited)


def test_a_sound_that_is_playing_goes_on_with_its_new_samples(project):
    project.scene()
    soundfile.write(project.root / "hum.wav", np.full(48_000, 0.5), 48_000)
    game = project.load()
    game.audio.play("hum.wav", loop=True)
    game.step(40)
    soundfile.write(project.root / "hum.wav", np.full(4_800, -0.5), 48_000)
    assert game.reload().ok
    track = Soundtrack(game, 60)
    for _ in range(5):
        game.step()
        heard = track.next_picture()
    assert heard.max() < -0.1


def test_a_maps_colliders_follow_its_tiles(project):
    def level(*cells):
        solid = [{"name": "solid", "value": True}]
        tiles = {"name": "set", "image": "all.png", "tilewidth": 4, "tileheight": 4, "columns": 1, "tilecount": 1}
        layer = {"type": "tilelayer", "name": "ground", "width": 2, "height": 1, "data": cells, "properties": solid}
        outline = {"tilewidth": 4, "tileheight": 4, "orientation": "orthogonal"}
        project.write("level.tmj", outline | {"tilesets": [tiles | {"firstgid": 1}], "layers": [layer]})

    Image.new("RGB", (4, 4)).save(project.root / "all.png")
    level(1, 0)
    project.scene(project.entity("level", tilemap={"asset": "level.tmj"}), physics="rapier-2d")
    game = project.load()
    level(0, 1)
    assert game.reload().ok
    assert [game.raycast((x, 5, 0), (0, -1, 0)) is not None for x in (0.5, 1.5)] == [False, True]


def test_a_materials_shader_is_tried_even_if_only_a_prefab_has_it(opengl, project):
    project.write("own.glsl", "void fragment(inout Fragment f) {\n}")
    mesh = {"type": "mesh", "props": {"asset": "cube", "material": {"shader": "own.glsl"}}}
    project.scene(prefabs={"gem": {"components": [mesh]}})
    game = project.load()
    project.write("own.glsl", "void fragment(inout Fragment f) {\n    nothing;\n}")
    assert [(error.file, error.line) for error in game.reload().errors] == [("own.glsl", 2)]
