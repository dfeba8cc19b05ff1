import numpy as np
import pytest
from pytest import approx

from talos.assets.shapes import DETAIL, built_in
from talos.render.components import BUILT_IN_MESHES


@pytest.mark.parametrize("name", BUILT_IN_MESHES)
def test_a_built_in_mesh_is_centred_and_a_metre_across(name):
    points = built_in(name).vertices[:, :3]
    half = (0.5, {"capsule": 1, "plane": 0}.get(name, 0.5), 0.5)
    assert (points.max(axis=0), -points.min(axis=0)) == (approx(half, abs=1e-6), approx(half, abs=1e-6))


@pytest.mark.parametrize("segments", DETAIL)
@pytest.mark.parametrize("name", BUILT_IN_MESHES)
def test_every_triangle_faces_the_way_of_its_normals(name, segments):
    mesh = built_in(name, segments)
    a, b, c = mesh.vertices[mesh.triangles.T]
    assert (np.sum(np.cross((b - a)[:, :3], (c - a)[:, :3]) * (a + b + c)[:, 3:], axis=1) > 0).all()


@pytest.mark.parametrize(
    ("name", "volume"),
    [("cube", 1), ("sphere", np.pi / 6), ("cylinder", np.pi / 4), ("cone", np.pi / 12), ("capsule", 5 * np.pi / 12)],
)
def test_a_solid_has_no_holes(name, volume):
    mesh = built_in(name)
    assert np.linalg.det(mesh.vertices[mesh.triangles, :3] + 3).sum() / 6 == approx(volume, rel=0.015)
