"""glTF geometry, trees and motion, as exporters write them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from talos.assets.assembly import face_normals, rest_matrices
from talos.assets.gltf.scene import _taken_apart
from talos.assets.model import Node

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
STRIP = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 2, 0]]
FAN = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
UP = [[0, 0, 1]] * 3


def corners(primitive):
    return primitive.positions[primitive.indices].tolist()


def skinned(gltf, joints=(0, 0, 0, 0), weights=(1, 0, 0, 0), more=()):
    bones = {"JOINTS_0": gltf.accessor([joints] * 3, "u1"), "WEIGHTS_0": gltf.accessor([weights] * 3)}
    return gltf.mesh(attributes={"NORMAL": gltf.accessor(UP), **bones, **dict(more)})


def animate(gltf, node, path, times, values, interpolation="LINEAR", **more):
    keys = {"input": gltf.accessor(times), "output": gltf.accessor(values), "interpolation": interpolation}
    gltf.add("animations", samplers=[keys], channels=[{"sampler": 0, "target": {"node": node, "path": path}}], **more)


def test_a_model_is_the_same_as_glb_and_as_text_with_a_bom(gltf):
    gltf.shape()
    assert corners(gltf.primitive()) == TRIANGLE
    assert corners(gltf.load(b"\xef\xbb\xbf" + gltf.text(), "m.GLTF").parts[0].primitive) == TRIANGLE


@pytest.mark.parametrize(
    ("file", "uri"), [("é ♻.bin", "é ♻.bin"), ("é ♻.bin", "%C3%A9%20%E2%99%BB.bin"), ("a%20b.bin", "a%20b.bin")]
)
def test_a_buffer_is_found_whether_or_not_its_name_is_encoded(gltf, file, uri):
    gltf.shape()
    (gltf.root / file).write_bytes(gltf.binary)
    assert corners(gltf.load(gltf.text(uri), "m.gltf").parts[0].primitive) == TRIANGLE


def test_interleaved_vertices_with_a_padded_stride_need_no_padding_after_the_last(gltf):
    view = gltf.view(np.hstack([TRIANGLE, UP, [[9, 9]] * 3]).astype("f4").tobytes()[:-8], byteStride=32)
    layout = {"bufferView": view, "componentType": 5126, "count": 3.0, "type": "VEC3"}
    pair = {"POSITION": gltf.add("accessors", **layout), "NORMAL": gltf.add("accessors", **layout, byteOffset=12)}
    gltf.shape(attributes=pair)
    assert corners(gltf.primitive()) == TRIANGLE and gltf.primitive().normals.tolist() == UP


@pytest.mark.parametrize("has_view", [True, False])
def test_a_sparse_accessor_is_patched_over_its_buffer_or_over_zeros(gltf, has_view):
    gltf.shape([[0, 0, 0]] * 3)
    indices = {"bufferView": gltf.view(bytes([1, 2])), "componentType": 5121}
    values = {"bufferView": gltf.view(np.float32(TRIANGLE[1:]).tobytes())}
    gltf.json["accessors"][0]["sparse"] = {"count": 2, "indices": indices, "values": values}
    if not has_view:
        del gltf.json["accessors"][0]["bufferView"]
    assert corners(gltf.primitive()) == TRIANGLE


def test_quantised_attributes_are_scaled_back(gltf):
    gltf.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    attributes = {
        "POSITION": gltf.accessor(TRIANGLE, "i2"),
        "NORMAL": gltf.accessor([[0, 0, -128]] * 3, "i1", normalized=True),
        "TEXCOORD_0": gltf.accessor([[65535, 0]] * 3, "u2", normalized=True),
        "COLOR_0": gltf.accessor([[255, 51, 0]] * 3, "u1"),
    }
    gltf.shape(attributes=attributes)
    found = gltf.primitive()
    assert corners(found) == TRIANGLE and found.normals[0].tolist() == [0, 0, -1]
    assert found.uvs[0][0].tolist() == [1, 0] and found.colors[0] == approx([1, 0.2, 0, 1])


@pytest.mark.parametrize("kind", ["u1", "u2", "u4"])
def test_indices_of_any_size_pick_from_a_shared_list_and_the_rest_is_left_out(gltf, kind):
    gltf.shape([[50, 0, 0], *TRIANGLE], {"NORMAL": gltf.accessor([*UP, UP[0]])}, indices=gltf.accessor([1, 2, 3], kind))
    assert corners(gltf.primitive()) == TRIANGLE and gltf.load().bounds == ((0, 0, 0), (1, 1, 0))


@pytest.mark.parametrize(("mode", "points", "count"), [(4, STRIP, 1), (5, STRIP, 3), (6, FAN, 2)])
def test_lists_strips_and_fans_face_one_way_and_get_flat_normals(gltf, mode, points, count):
    gltf.shape(points, mode=mode)
    found = gltf.primitive()
    assert face_normals(found.positions, found.indices).tolist() == [[0, 0, 1]] * count
    assert found.normals.tolist() == UP * count


@pytest.mark.parametrize(
    ("mode", "name", "indices"),
    [(0, "points", [0, 1, 2]), (1, "lines", [0, 1]), (2, "lines", [0, 1, 1, 2, 2, 0]), (3, "lines", [0, 1, 1, 2])],
)
def test_points_and_lines_become_lists(gltf, mode, name, indices):
    gltf.shape(mode=mode)
    assert (gltf.primitive().mode, gltf.primitive().indices.tolist()) == (name, indices)


def test_broken_normals_are_mended(gltf):
    gltf.shape(attributes={"NORMAL": gltf.accessor([[0, 0, 0], [np.nan] * 3, [0, 0, 5]])})
    assert gltf.primitive().normals.tolist() == UP


def test_a_child_listed_before_its_parent_is_placed_by_a_rotation_that_is_not_unit(gltf):
    gltf.add("nodes", children=[gltf.shape()], translation=[5, 0, 0], rotation=[0, 0, 3, 3], scale=[2, 2, 2], name="é")
    model = gltf.load()
    assert [(node.name, node.parent) for node in model.nodes] == [("é", -1), ("", 0)]
    assert np.array(model.bounds) == approx(np.array([(3, 0, 0), (5, 2, 0)]), abs=1e-6)


def test_only_the_default_scene_shows(gltf):
    gltf.add("scenes", nodes=[gltf.shape()])
    gltf.json["scene"] = gltf.add("scenes", nodes=[gltf.shape(FAN, mode=6)])
    assert [len(part.primitive.indices) for part in gltf.load().parts] == [6]


@settings(max_examples=60, derandomize=True)
@given(st.tuples(*[st.integers(-2, 2)] * 4).filter(any), st.tuples(*[st.sampled_from([-2, -1, 0, 0.01, 1, 3])] * 3))
def test_a_nodes_matrix_is_kept_even_if_it_mirrors_or_flattens(turn, scale):
    (matrix,) = rest_matrices([Node("", -1, (1, 2, 3), tuple(turn / np.linalg.norm(turn)), scale)])
    assert rest_matrices([Node("", -1, *_taken_apart(matrix.T.ravel().tolist()))])[0] == approx(matrix, abs=1e-5)


def test_morph_targets_are_kept_and_a_part_stands_in_the_default_weights(gltf):
    gltf.shape(targets=[{"POSITION": gltf.accessor([[0, 0, 4]] * 3)}])
    gltf.json["meshes"][0] |= {"weights": [0.5], "extras": {"targetNames": ["smile"]}}
    model = gltf.load()
    assert model.bounds == ((0, 0, 2), (1, 1, 2)) and model.meshes[0].target_names == ("smile",)
    assert model.meshes[0].primitives[0].targets[0].positions[0].tolist() == [0, 0, 4]


def test_several_skins_under_one_root_need_no_skeleton_and_ignore_their_own_nodes(gltf):
    mesh, bind = skinned(gltf), gltf.accessor([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]])
    bones = [gltf.add("nodes", translation=[x, 0, 0]) for x in (10, 20)]
    skins = [gltf.add("skins", joints=bones[:1]), gltf.add("skins", joints=bones[1:], inverseBindMatrices=bind)]
    bodies = [gltf.add("nodes", mesh=mesh, skin=skin, translation=[0, 0, 99]) for skin in skins]
    gltf.add("nodes", children=bones + bodies)
    model = gltf.load()
    assert model.bounds == ((10, -1, 0), (21, 1, 0))
    assert [model.nodes[skin.joints[0]].translation[0] for skin in model.skins] == [10, 20]


def test_a_mirroring_joint_does_not_turn_its_mesh_inside_out(gltf):
    gltf.add("nodes", mesh=skinned(gltf), skin=gltf.add("skins", joints=[gltf.add("nodes", scale=[-1, 1, 1])]))
    found = gltf.primitive()
    assert found.normals.tolist() == UP and face_normals(found.positions, found.indices).tolist() == UP[:1]


def test_weights_are_cut_to_the_four_strongest_and_made_to_add_up(gltf):
    more = {"JOINTS_1": gltf.accessor([[4, 200, 200, 200]] * 3, "u1"), "WEIGHTS_1": gltf.accessor([[4, 0, 0, 0]] * 3)}
    skin = gltf.add("skins", joints=[gltf.add("nodes") for _ in range(5)])
    gltf.add("nodes", mesh=skinned(gltf, (0, 1, 2, 3), (0.5, 3, 2, 1), more), skin=skin)
    found = gltf.load().meshes[0].primitives[0]
    assert found.joints[0].tolist() == [4, 1, 2, 3] and found.weights[0] == approx([0.4, 0.3, 0.2, 0.1])


def test_clips_get_names_of_their_own_and_unit_rotations(gltf):
    node = gltf.shape(targets=[{}, {}])
    gltf.add("nodes", children=[node])
    animate(gltf, node, "rotation", [0, 2], [[0, 0, 0, 2], [0, 3, 0, 0]])
    animate(gltf, node, "weights", [0], [1, 2, 3, 4, 5, 6], "CUBICSPLINE", name="run")
    animate(gltf, None, "pointer", [0], [1], name="run")
    turn, morph, other = clips = gltf.load().clips
    assert [clip.name for clip in clips] == ["clip0", "run", "run.2"] and (turn.duration, other.channels) == (2, ())
    assert (turn.channels[0].node, turn.channels[0].values.tolist()) == (1, [[0, 0, 0, 1], [0, 1, 0, 0]])
    assert morph.channels[0].values.tolist() == [[[1, 2], [3, 4], [5, 6]]]
