"""glTF materials, textures and images."""

import base64
import math

import pytest
from pytest import approx

from talos import TalosError
from talos.assets.images import MAX_SIDE, Sampler


def test_a_material_keeps_its_factors_and_extensions(gltf):
    base = {"baseColorFactor": [1, 0.5, 0, 0.25], "metallicFactor": 0, "roughnessFactor": 1.2}
    more = {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 5}, "ACME_x": {}}
    settings = {"alphaMode": "BLEND", "doubleSided": True, "emissiveFactor": [1, 0, 0], "extensions": more}
    gltf.shape(material=gltf.add("materials", pbrMetallicRoughness=base, **settings))
    found = gltf.primitive().surface.material
    assert (found.alpha, found._blending, found.roughness, found.metallic) == (0.25, "blend", 1, 0)
    assert (found.shading, found.double_sided, found.emissive_strength) == ("unlit", True, 5)


def test_an_opaque_material_ignores_its_alpha(gltf):
    gltf.shape(material=gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": [1, 1, 1, 0]}))
    assert gltf.primitive().surface.material._blending == "opaque"


def test_a_specular_glossiness_material_keeps_its_colour(gltf):
    glossy = {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0, 0, 1], "glossinessFactor": 0.25}}
    gltf.shape(material=gltf.add("materials", extensions=glossy))
    found = gltf.primitive().surface.material
    assert (found.base_color, found.metallic, found.roughness) == ((1, 0, 0, 1), 0, 0.75)


@pytest.mark.parametrize("where", ["file", "data", "view"])
def test_an_image_may_be_a_file_a_data_uri_or_in_the_buffer(gltf, png, where):
    (gltf.root / "my map.png").write_bytes(png())
    uris = {"file": "my%20map.png", "data": "data:image/png;base64," + base64.b64encode(png()).decode()}
    gltf.shape(material=gltf.textured(**{"uri": uris[where]} if where in uris else {"bufferView": gltf.view(png())}))
    assert gltf.primitive().surface.base_color.image.pixels()[0, 0].tolist() == [255, 0, 0, 255]


def test_a_texture_has_its_sampler_its_transform_and_its_own_coordinates(gltf, png):
    moved = {"KHR_texture_transform": {"offset": [0, 1], "rotation": math.pi / 2, "scale": [2, 3], "texCoord": 2}}
    sampler = {"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}
    material = gltf.textured({"extensions": moved}, sampler, bufferView=gltf.view(png()))
    gltf.shape(attributes={f"TEXCOORD_{n}": gltf.accessor([[n, n]] * 3) for n in range(3)}, material=material)
    found = gltf.primitive()
    texture = found.surface.base_color
    assert texture.sampler == Sampler("nearest", "linear", "nearest", "clamp", "mirror")
    assert texture.transform.matrix() @ (1, 1, 1) == approx([3, -1]) and found.uvs[texture.uv][0].tolist() == [2, 2]


@pytest.mark.parametrize("content", [None, b"not a picture"])
def test_a_missing_or_unreadable_texture_warns_and_the_model_loads(gltf, caplog, content):
    if content:
        (gltf.root / "gone.png").write_bytes(content)
    gltf.shape(material=gltf.textured(uri="gone.png"))
    gltf.json["materials"][0] |= {"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]}
    surface = gltf.primitive().surface
    assert surface.base_color is None and surface.material.emissive == (0, 0, 0)
    assert len(caplog.messages) == 1 and "gone.png" in caplog.text


def test_an_image_past_the_limit_is_refused(gltf, png):
    gltf.shape(material=gltf.textured(bufferView=gltf.view(png(size=(MAX_SIDE + 1, 1)))))
    with pytest.raises(TalosError, match=r"m\.glb: .*image 0: is 8193 by 1, .* at most 8192"):
        gltf.load()
