"""Models and materials in pictures. They share one renderer, whose camera sees 4 metres each way from +Z."""

import base64
import json

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import talos
from talos import Material, Mesh, Quat, TalosError, Transform
from talos.camera.lens import Lens
from talos.core.view import View
from talos.render.layer import Shot
from talos.render.offscreen import Offscreen

SIDE = 64
LENS = Lens(View(position=(0, 0, 10), rotation=Quat(), ortho_height=4, near=1, far=21), 1)
RED, GREEN, BLUE, WHITE, BLACK = (200, 0, 0), (0, 200, 0), (0, 0, 200), (200, 200, 200), (0, 0, 0)
QUARTERS = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]
SQUARE = {
    "POSITION": [(-1, 1, 0), (-1, -1, 0), (1, 1, 0), (1, 1, 0), (-1, -1, 0), (1, -1, 0)],
    "TEXCOORD_0": [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)],
    "NORMAL": [(0, 0, 1)] * 6,
}
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}


class Stage:
    def __init__(self, game):
        self.game, self.screen, self._files = game, Offscreen(game, game.meta), 0

    def file(self, suffix, text=""):
        self._files += 1
        name = f"file{self._files}{suffix}"
        (self.game.assets._root / name).write_text(text, encoding="utf-8")
        return name

    def image(self, *rows):
        name = self.file(".png")
        Image.fromarray(np.array(rows, np.uint8)).save(self.game.assets._root / name)
        return name

    def model(self, material=UNLIT, nodes=({"mesh": 0},), mode=4, extra=None, **attributes):
        """Return the path of a glTF file of a square two metres across."""
        arrays = [np.array(each, np.float32) for each in (SQUARE | attributes).values() if each]
        names = [name for name, each in (SQUARE | attributes).items() if each]
        data = "data:application/octet-stream;base64,"
        children = {child for node in nodes for child in node.get("children", ())}
        primitive = {"attributes": {name: n for n, name in enumerate(names)}, "material": 0, "mode": mode}
        document = {
            "asset": {"version": "2.0"},
            "buffers": [{"uri": data + base64.b64encode(a).decode(), "byteLength": a.nbytes} for a in arrays],
            "bufferViews": [{"buffer": n, "byteLength": a.nbytes} for n, a in enumerate(arrays)],
            "accessors": [
                {"bufferView": n, "componentType": 5126, "count": len(a), "type": f"VEC{a.shape[1]}"}
                for n, a in enumerate(arrays)
            ],
            "materials": [material],
            "meshes": [{"primitives": [primitive]}],
            "nodes": nodes,
            "scenes": [{"nodes": [n for n in range(len(nodes)) if n not in children]}],
        }
        return self.file(".gltf", json.dumps(document | (extra or {})))

    def textured(self, image, sampler=None, slot=None, **attributes):
        tables = {"images": [{"uri": image}], "textures": [{"source": 0, "sampler": 0}]}
        tables["samplers"] = [{"magFilter": 9728, "minFilter": 9728, **(sampler or {})}]
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **(slot or {})}}, **UNLIT}
        return self.model(material, extra=tables, **attributes)

    def take(self, **options):
        return self.screen.take(Shot((SIDE, SIDE), LENS, **options))

    def at(self, *points, of=None):
        picture = np.asarray(self.take()[0]).astype(int) if of is None else of
        return np.array([picture[int((2 - y) * SIDE / 4), int((2 + x) * SIDE / 4)] for x, y in points])

    def shows(self, points, colors):
        return self.at(*points) == approx(np.array(colors), abs=4)


@pytest.fixture(scope="module")
def shared(opengl, tmp_path_factory):
    root = tmp_path_factory.mktemp("materials")
    environment = {"sky": {"color": "#000"}, "sun": {"direction": [1, -1, -1]}, "fog": {"density": 0}}
    meta = {"environment": environment, "render": {"antialias": "none", "toneMap": "none"}}
    (root / "main.scene.json").write_text(json.dumps({"format": 1, "meta": meta, "entities": []}), encoding="utf-8")
    with talos.load(root / "main.scene.json") as game:
        stage = Stage(game)
        yield stage, game.snapshot()
        stage.screen.close()


@pytest.fixture
def stage(shared):
    stage, empty = shared
    stage.game.restore(empty)
    return stage


def flat(color=(1, 1, 1), **options):
    return Material(color, shading="unlit", filter="nearest", **options)


def quarters(stage):
    return stage.image([RED, GREEN], [BLUE, WHITE])


@pytest.mark.parametrize(("name", "pitch"), [("cube", 0), ("cube", np.pi / 2), ("plane", np.pi / 2), ("sphere", 0)])
def test_a_texture_is_upright_on_a_built_in_mesh_and_unlit_keeps_its_colours(stage, name, pitch):
    mesh = Mesh(name, flat(base_color_texture=quarters(stage)))
    stage.game.spawn(mesh, scale=2, rotation=Quat.from_euler(pitch, 0, 0))
    assert stage.shows(QUARTERS, [RED, GREEN, BLUE, WHITE])


def test_a_texture_has_no_seam_at_the_back_of_a_round_mesh(stage):
    stripe = stage.image([RED, GREEN, GREEN, RED])
    stage.game.spawn(Mesh("cylinder", flat(base_color_texture=stripe)), scale=3, rotation=Quat.from_yaw(np.pi))
    assert np.asarray(stage.take()[0])[..., 1].max() == 0


def test_linear_filtering_blends_what_nearest_keeps_apart(stage):
    material = Material((1, 1, 1), shading="unlit", base_color_texture=stage.image([RED, GREEN]))
    stage.game.spawn(Mesh("cube", material), scale=2)
    assert (stage.at((0, 0))[0, :2] > 100).all()


@pytest.mark.parametrize(
    ("wrap", "colors"), [(10497, [RED, GREEN]), (33071, [GREEN, GREEN]), (33648, [GREEN, RED])], ids=str
)
def test_past_its_edge_a_texture_repeats_is_clamped_or_mirrors(stage, wrap, colors):
    shift = {"extensions": {"KHR_texture_transform": {"offset": [1, 0]}}}
    stage.game.spawn(Mesh(stage.textured(quarters(stage), {"wrapS": wrap}, shift)))
    assert stage.shows(QUARTERS[:2], colors)


def test_a_texture_can_use_the_second_set_of_coordinates(stage):
    stage.game.spawn(Mesh(stage.textured(quarters(stage), slot={"texCoord": 1}, TEXCOORD_1=[(0.2, 0.8)] * 6)))
    assert stage.shows(QUARTERS, [BLUE] * 4)


def test_vertex_colours_multiply_the_material(stage):
    stage.game.spawn(Mesh(stage.model(COLOR_0=[(1, 1, 0)] * 6), flat((0, 1, 1))))
    assert stage.shows([(0, 0)], [(0, 255, 0)])


def test_a_model_s_nodes_place_one_mesh_many_times_in_one_call(stage):
    small = {"mesh": 0, "scale": [0.2, 0.2, 0.2]}
    nodes = [{"translation": [1, 0, 0], "children": [1, 2]}, small, small | {"translation": [0, 1, 0]}]
    path = stage.model(nodes=nodes)
    stage.game.spawn(Mesh(path), rotation=Quat.from_euler(0, 0, np.pi / 2))
    assert stage.at((0, 1), (-1, 1), (1, 0))[:, 0].tolist() == [255, 255, 0]
    calls = stage.screen.stats.draw_calls
    stage.game.world.spawn_batch(50, Transform(), Mesh(path))
    stage.take()
    assert (stage.screen.stats.draw_calls, stage.screen.stats.instances) == (calls, 102)


@pytest.mark.parametrize(("node", "entity"), [(-1, 1), (1, -1), (-1, -1)])
def test_a_model_mirrored_by_its_node_or_its_entity_still_faces_out(stage, node, entity):
    model = stage.textured(quarters(stage), nodes=[{"mesh": 0, "scale": [node, 1, 1]}])
    stage.game.spawn(Mesh(model), scale=(entity, 1, 1))
    assert stage.shows(QUARTERS[:2], [RED, GREEN][:: node * entity])


@pytest.mark.parametrize("shading", ["lit", "vertex"])
def test_the_back_of_a_face_shows_only_if_double_sided_and_is_lit_as_the_front(stage, shading):
    square = stage.model()
    for x, y, yaw, both in (-1, 1, 0, True), (1, 1, np.pi, True), (1, -1, np.pi, False):
        mesh = Mesh(square, Material(shading=shading, double_sided=both))
        stage.game.spawn(mesh, position=(x, y, 0), scale=0.8, rotation=Quat.from_yaw(yaw))
    front, back, hidden = stage.at((-1, 1), (1, 1), (1, -1))
    assert front.min() > 100 and back == approx(front, abs=3) and hidden.max() == 0


@pytest.mark.parametrize(("mode", "least", "most"), [(0, 9, 60), (1, 60, 200)])
def test_points_and_lines_are_drawn(stage, mode, least, most):
    stage.game.spawn(Mesh(stage.model({}, mode=mode, NORMAL=None)))
    assert least <= (np.asarray(stage.take()[0])[..., 0] > 100).sum() <= most


@pytest.mark.parametrize("tangents", [None, [(1, 0, 0, 1)] * 6], ids=["derived", "given"])
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_normal_map_leans_a_face_towards_the_sun_or_away(stage, tangents, mirror):
    leans = stage.image([(50, 128, 228), (205, 128, 228)], [(128, 205, 228), (128, 50, 228)])
    material = Material("grey", roughness=1, normal_texture=leans, filter="nearest")
    stage.game.spawn(Mesh(stage.model(TANGENT=tangents), material), scale=(mirror, 1, 1))
    left, right, up, down = stage.at(*((x * mirror, y) for x, y in QUARTERS))[:, 0]
    assert (left - right) * mirror > 30 and up > down + 30  # the sun is up and to the left


def test_maps_make_part_of_a_surface_glow_turn_metal_or_fall_into_shade(stage):
    maps = {
        "emissive_texture": stage.image([BLACK, (255, 0, 0)], [BLACK, BLACK]),
        "metallic_roughness_texture": stage.image([(0, 255, 0)] * 2, [(0, 30, 255), (0, 255, 0)]),
        "occlusion_texture": stage.image([(255, 0, 0)] * 2, [(255, 0, 0), BLACK]),
    }
    material = Material("grey", roughness=1, metallic=1, emissive=(1, 1, 1), filter="nearest", **maps)
    stage.game.spawn(Mesh(stage.model(), material))
    plain, glowing, metal, shaded = stage.at(*QUARTERS)
    assert glowing[0] == 255 and glowing[1] == approx(plain[1], abs=2)
    assert metal[0] < plain[0] - 20 and shaded[2] < plain[2] - 10


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_of_two_panes_tints_the_picture_most_whichever_came_first(stage, order):
    for name, color, z in [("cube", (1, 0, 0, 0.5), 2), ("sphere", (0, 0, 1, 0.5), 0)][::order]:
        stage.game.spawn(Mesh(name, flat(color)), position=(0, 0, z))
    assert stage.shows([(0, 0)], [(188, 0, 137)])  # a half and a quarter, in sRGB


def test_an_override_fades_one_entity_and_makes_it_solid_again(stage):
    cube, _ = (stage.game.spawn(Mesh("cube", flat()), position=(x, 0, 0)) for x in (-1, 1))
    seen = []
    for fields in {"opacity": 0.5}, {"base_color": (1, 1, 1, 0.5)}, {"opacity": 1, "base_color": (1, 1, 1)}:
        cube.set("material", **fields)
        seen.append(stage.at((-1, 0), (1, 0))[:, 0])
    assert np.array(seen) == approx(np.array([(188, 255), (137, 255), (255, 255)]), abs=2)


def test_an_override_tints_a_model_s_texture(stage):
    stage.game.spawn(Mesh(stage.textured(quarters(stage)))).set("material", base_color=(0, 1, 1))
    assert stage.shows(QUARTERS[:2], [BLACK, GREEN])


def test_an_override_of_what_is_no_number_says_what_to_do(stage):
    with pytest.raises(TalosError, match="another material"):
        stage.game.spawn(Mesh()).set("material", shading="unlit")


def test_a_mask_cuts_holes_in_the_picture_the_ids_and_the_shadow(stage):
    holes = stage.image([(*RED, 255), (*RED, 20)])
    wall = stage.game.spawn(Mesh("cube", Material(checker=0)), position=(0, 0, -1.5), scale=(9, 9, 1))
    leaf = stage.game.spawn(Mesh(stage.model(), flat(base_color_texture=holes, alpha_mode="mask")))
    buffers = stage.take(ids=True)[1]
    assert [buffers.handles[n] for n in stage.at(*QUARTERS[:2], of=buffers.ids)] == [leaf.handle, wall.handle]
    shaded, lit = stage.at((0.5, -1.5), (1.5, -1.5))[:, 0]
    assert shaded < lit - 30


def test_a_material_s_own_glsl_paints_with_its_uniforms_and_the_game_s_time(stage):
    shader = stage.file(
        ".glsl",
        """uniform vec4 ink; uniform sampler2D pattern; uniform int steps;
        void fragment(inout Fragment f) { f.color = f.uv.y < 0.5 ? ink * time * steps : texture(pattern, f.uv); }""",
    )
    uniforms = {"ink": "#0f0", "pattern": stage.image([BLUE]), "steps": 2}
    stage.game.spawn(Mesh("cube", flat(shader=shader, uniforms=uniforms)), scale=2)
    assert stage.shows([(0, 0.5), (0, -0.5)], [BLACK, BLUE])
    stage.game.step(15)
    assert stage.shows([(0, 0.5)], [(0, 188, 0)])


def test_a_material_s_own_glsl_moves_vertices_and_drops_pixels_in_every_pass(stage):
    shader = stage.file(
        ".glsl",
        """void vertex(inout Vertex v) { v.position.x += 0.5; }
        void fragment(inout Fragment f) { if (f.position.y > fwidth(f.position.y)) discard; }""",
    )
    stage.game.spawn(Mesh("cube", Material(shader=shader)), scale=2)
    points = (1.5, -0.5), (-0.5, -0.5), (1.5, 0.5)
    ids = stage.at(*points, of=stage.take(ids=True)[1].ids)
    assert (stage.at(*points)[:, 0] > 0).tolist() == (ids > 0).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("source", "uniforms", "message"),
    [
        ("// one\r\nvoid fragment(inout Fragment f) {\r\n  f.color = nothing;\r\n}", {}, r"\.glsl, line 3: .*nothing"),
        ("void vertex(inout Vertex v) {\n v.position = ;\n}", {}, r"\.glsl, line 2: "),
        ("uniform float speed;\nvoid fragment(inout Fragment f) {}", {"sped": 1}, 'did you mean "speed"'),
        ("uniform vec2 a;\nvoid fragment(inout Fragment f) { f.color.rg = a; }", {"a": 1}, '"a" takes 2'),
        ("uniform float a;\nvoid fragment(inout Fragment f) { f.color.r = a; }", {"a": None}, '"a" takes 1'),
    ],
)
def test_a_mistake_in_a_shader_is_named_and_the_next_picture_is_whole(stage, source, uniforms, message):
    uniforms = {name: value or stage.image([RED]) for name, value in uniforms.items()}
    wrong = stage.game.spawn(Mesh("cube", flat(shader=stage.file(".glsl", source), uniforms=uniforms, opacity=0.9)))
    with pytest.raises(TalosError, match=message):
        stage.take()
    wrong.despawn()
    stage.game.spawn(Mesh("cube", flat()), position=(0, 0, -3))
    assert stage.shows([(0, 0)], [(255, 255, 255)])


def test_a_mesh_made_from_arrays_is_drawn_anew_when_it_is_replaced(stage):
    stage.game.meshes.add("sail", [(0, 0, 0), (2, 0, 0), (0, 2, 0)])
    stage.game.spawn(Mesh("sail", flat()))
    before = stage.at((0.5, 0.5), (-0.5, -0.5))[:, 0].tolist()
    stage.game.meshes.add("sail", [(0, 0, 0), (-2, 0, 0), (0, -2, 0)])
    assert (before, stage.at((0.5, 0.5), (-0.5, -0.5))[:, 0].tolist()) == ([255, 0], [0, 255])


def test_depth_and_ids_say_what_is_at_each_pixel_and_change_no_colour(stage):
    near, far = (stage.game.spawn(Mesh(), position=place) for place in [(0, 1, 3.5), (0, -1, -1.5)])
    picture, buffers = stage.take(depth=True, ids=True)
    points = (0, 1), (0, -1), (1.5, 0)
    assert stage.at(*points, of=buffers.depth) == approx([0.25, 0.5, 1], abs=1e-4)
    assert [buffers.handles.get(n) for n in stage.at(*points, of=buffers.ids)] == [near.handle, far.handle, None]
    assert picture == stage.take()[0]


def test_a_shot_can_hold_some_entities_or_a_preview_alone(stage):
    left, _ = (stage.game.spawn(Mesh("cube", flat()), position=(x, 0, 0)) for x in (-1.5, 1.5))
    shots = {"only": [left.handle]}, {"preview": Mesh("cube", flat())}, {}
    seen = [stage.at((-1.5, 0), (0, 0), (1.5, 0), of=np.asarray(stage.take(**shot)[0]))[:, 0] for shot in shots]
    assert np.array(seen).tolist() == [[255, 0, 0], [0, 255, 0], [255, 0, 255]]


def test_a_crowd_of_tiny_cubes_is_lit_as_one_of_them_is(stage):
    stage.game.spawn(Mesh("cube", "red"), scale=0.3)
    alone = stage.at((0, 0))
    stage.game.world.spawn_batch(600, Transform(scale=(0.3, 0.3, 0.3)), Mesh("cube", "red"))
    assert alone[0, 0] > 100 and stage.shows([(0, 0)], alone)
