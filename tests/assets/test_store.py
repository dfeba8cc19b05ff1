"""Materials, images, and assets as a scene or a game's code names them."""

import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from talos import Collider, Material, Mesh, RigidBody, TalosError
from talos.assets.images import read_image
from talos.assets.solids import solid_of
from talos.game import check

FLOOR = [(-5, 0, 5), (5, 0, 5), (0, 0, -5)]


def scene(project, *entities, **assets):
    listed = {name: {"kind": kind, "path": path} for name, (kind, path) in assets.items()}
    project.write("scenes/main.scene.json", {"format": 1, "assets": listed, "entities": entities})


def test_a_material_file_may_name_assets_that_are_listed_after_it(project, png):
    (project.root / "b.png").write_bytes(png())
    project.write("wave.glsl", "// é\r\nvoid vertex(inout Vertex v) {\r}")
    uniforms = {"speed": 2, "foam": "#fff", "noise": "b.png"}
    project.write(
        "m.json", {"baseColorTexture": "bricks", "filter": "nearest", "shader": "wave.glsl", "uniforms": uniforms}
    )
    scene(project, wall=("material", "m.json"), bricks=("texture", "b.png"))
    assets = project.load().assets
    wall = assets._material("wall")
    assert wall is assets._material("m.json") and wall.base_color.sampler.magnify == "nearest"
    assert wall.material.base_color == (1, 1, 1) and wall.material.emissive == "#000"
    found = dict(wall.uniforms)
    assert (found["speed"], found["foam"], found["noise"].image) == (2, (1, 1, 1), wall.base_color.image)
    assert (wall.shader.path, wall.shader.source) == ("wave.glsl", "// é\nvoid vertex(inout Vertex v) {\n}")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"shading": "unlt"}, 'did you mean "unlit"'),
        ({"opacity": 2}, "from 0 to 1"),
        ({"uv_scale": 2}, "a list of 2 numbers"),
        ({"emissive_strength": -1}, "0 or more"),
        ({"double_sided": "no"}, "true or false"),
        ({"normal_texture": 3}, "an asset's id or a path"),
        ({"uniforms": {"a b": 1}}, "cannot name a uniform"),
        ({"uniforms": {"a": [1, float("nan")]}}, "finite"),
    ],
)
def test_a_wrong_material_is_refused(fields, words):
    with pytest.raises(TalosError, match=words):
        Material(**fields)


def test_a_material_blends_when_its_colour_or_opacity_asks():
    materials = Material(), Material(opacity=0.5), Material((1, 0, 0, 0.5)), Material(opacity=0.5, alpha_mode="mask")
    assert [each._blending for each in materials] == ["opaque", "blend", "blend", "mask"]


def test_a_material_with_uniforms_survives_a_snapshot(game):
    material = Material(uniforms={"b": [1, 2], "a": 1})
    thing = game.spawn(Mesh(material=material))
    saved = game.snapshot()
    thing.set("mesh", material="red")
    game.restore(saved)
    assert thing[Mesh].material == material == Material(uniforms={"a": 1.0, "b": (1.0, 2.0)})


@pytest.mark.parametrize(
    ("mode", "color", "format", "pixel"),
    [
        ("LA", (9, 7), "PNG", [9, 9, 9, 7]),
        ("I;16", 0x8000, "PNG", [128, 128, 128, 255]),
        ("P", (255, 0, 0), "GIF", [255, 0, 0, 255]),
        ("CMYK", (0, 0, 0, 0), "JPEG", [255, 255, 255, 255]),
    ],
)
def test_any_kind_of_picture_becomes_rgba(png, mode, color, format, pixel):
    assert read_image("a", png(color, (3, 2), mode, format)).decode().tolist() == [[pixel] * 3] * 2


def test_a_cut_off_picture_draws_plain_and_fails_the_check(project, caplog):
    noise = np.random.default_rng(0).integers(0, 255, (32, 32, 3), np.uint8)
    Image.fromarray(noise).save(data := io.BytesIO(), "PNG")
    (project.root / "a.png").write_bytes(data.getvalue()[:500])
    scene(project, a=("texture", "a.png"))
    assert project.load().assets.texture("a").image.pixels().shape == (1, 1, 4) and "a.png: is damaged" in caplog.text
    assert [line[:17] for line in check(project.root)] == ["a.png: is damaged"]


def test_a_textures_path_may_also_start_from_the_scenes_folder(project, png):
    scene(project)
    (project.root / "a.png").write_bytes(png())
    assets = project.load().assets
    assert assets.texture("../a.png").image is assets.texture("a.png").image


def test_a_missing_texture_warns_in_play_and_fails_the_check(project, caplog):
    scene(project, a=("texture", "gone.png"))
    assert project.load().assets._material(Material(base_color_texture="a")).base_color is None
    assert caplog.messages == ['there is no file "gone.png" in the project; drawing without it']
    assert len(check(project.root)) == 1


def test_the_check_names_every_wrong_asset(project):
    project.write("m.json", {"roughnes": 1})
    project.write("a.fbx", "")
    wrong = {"a": ("model", "a.fbx"), "b": ("material", "m.json"), "c": ("sound", "c.ogg"), "d": ("modle", "a.fbx")}
    scene(project, **wrong, cube=("model", "a.fbx"))
    found = "\n".join(check(project.root))
    for words in ("a.fbx: is not a .glb", 'mean "roughness"', 'no file "c.ogg"', 'mean "model"', "a built-in mesh"):
        assert words in found


@pytest.mark.parametrize(
    ("props", "words"),
    [
        ({"asset": "tre"}, 'did you mean "tree"'),
        ({"asset": "bark"}, 'is of kind "material"'),
        ({"asset": "../tree.glb"}, "outside the project"),
        ({"material": "barc"}, 'did you mean "bark"'),
        ({"material": "tree"}, 'is of kind "model"'),
        ({"material": "oragne"}, 'did you mean "orange"'),
    ],
)
def test_a_wrong_name_is_refused_in_a_scene_at_a_spawn_and_in_a_write(project, gltf, props, words):
    gltf.shape()
    gltf.load()
    project.write("bark.json", {})
    assets = {"tree": ("model", "m.glb"), "bark": ("material", "bark.json")}
    scene(project, project.entity("a", mesh={"asset": "tree", "material": "bark"}), **assets)
    game = project.load()
    before = game.state_hash()
    for attempt in (lambda: game.spawn(Mesh(**props)), lambda: game["a"].set("mesh", **props)):
        with pytest.raises(TalosError, match=words):
            attempt()
    assert game.state_hash() == before
    scene(project, project.entity("a", mesh=props), **assets)
    with pytest.raises(TalosError, match=f'entity "a", component 1: .*{words}'):
        project.load()


def test_code_names_a_model_by_path_and_a_ball_rests_on_its_placed_mesh(project, gltf):
    gltf.add("nodes", children=[gltf.shape(FLOOR)], translation=[0, 2, 0], scale=[-1, 1, 1])
    gltf.load()
    scene(project)
    game = project.load()
    game.spawn(Mesh("m.glb"), Collider("trimesh", asset="m.glb"))
    ball = game.spawn(Collider("sphere"), RigidBody(), position=(0, 3, 0))
    game.step(60)
    solid = solid_of(game.assets, "m.glb")
    a, b, c = solid.vertices()[np.frombuffer(solid.indices, np.uint32)]
    assert ball.position.y == pytest.approx(2.5, abs=0.02) and np.cross(b - a, c - a)[1] > 0


def test_lines_make_no_collider(gltf):
    gltf.shape(mode=2)
    gltf.load()
    with pytest.raises(TalosError, match="no face with an area"):
        solid_of(gltf.assets, "m.glb")


def test_a_game_without_files_imports_no_reader():
    code = "import sys, talos; talos.Game().spawn(talos.Mesh('cube', 'red')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"talos.assets.gltf", "talos.assets.obj", "PIL.Image", "moderngl"} & set(loaded)


def test_a_shader_with_nothing_to_call_is_refused_before_anything_is_drawn(project):
    project.write("toy.glsl", "// void fragment(inout Fragment f)\nvoid main() {}")
    project.scene(project.entity("sea", mesh={"material": {"shader": "toy.glsl"}}))
    with pytest.raises(TalosError, match=r"toy\.glsl: .*has neither"):
        project.load()
    project.scene(environment={"effects": [{"kind": "shader", "path": "toy.glsl"}]})
    with pytest.raises(TalosError, match=r"toy\.glsl: .*vec3 effect"):
        project.load()
