"""What a style asks of shaders/surface.glsl: the defines of its variant, and its uniforms.

A variant holds only what its style uses, since in software every lookup and every `discard` costs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from talos.assets.images import Texture
from talos.assets.materials import MAPS
from talos.assets.shapes import built_in
from talos.render.culling import BLENDED, VEILED

if TYPE_CHECKING:
    from talos.render.palette import Style

COLOR_PASS, SHADOW_PASS, ID_PASS = range(3)
_SHADINGS = ("unlit", "vertex", "lit")
_MAPS_READ = {"unlit": ("base_color", "emissive"), "vertex": ("base_color", "emissive"), "lit": MAPS}
# What blends is solid to the sun where it is mostly opaque, and to the id buffer where it shows at all.
_BLENDED_CUTOFF = {COLOR_PASS: 0.0, SHADOW_PASS: 0.5, ID_PASS: 0.02}


class Variant:
    """One style in one pass. `specks` are too small on screen for their edges to show."""

    def __init__(self, style: Style, which: int, flags: int, specks: bool = False) -> None:
        functions = style.shader.features() & {"vertex", "fragment", "discard"} if style.shader else set()
        blended = bool(flags & BLENDED)
        cutoff = max(style.cutoff * (not blended), _BLENDED_CUTOFF[which] * blended)
        cut = cutoff > 0 or "discard" in functions
        read = _MAPS_READ[style.shading] if which == COLOR_PASS else ("base_color",) * (cut and style.see_through)
        maps = {name: each for name, each in zip(MAPS, style.maps, strict=True) if each and name in read}
        shape = None if isinstance(style.geometry, str) else style.geometry
        finish = built_in(style.geometry).finish if isinstance(style.geometry, str) else "smooth"
        if specks and finish == "panels":
            finish = "smooth"
        self.textured = bool(maps) or "vertex" in functions or (bool(functions) and (cut or which == COLOR_PASS))
        self.defines = {
            "PASS": which,
            "SHADING": _SHADINGS.index(style.shading) * (which == COLOR_PASS),
            # Flat rectangular faces, with soft edges and a checker; and a normal for each triangle.
            "PANELS": finish == "panels"
            and which == COLOR_PASS
            and style.shading == "lit"
            and "vertex" not in functions,
            "FACETS": finish == "facets" and which == COLOR_PASS,
            "NORMALS": shape is None or shape.normals is not None,
            "TANGENTS": "normal" in maps and shape is not None and shape.tangents is not None,
            "COLORS": shape is not None and shape.colors is not None,
            "UV_SETS": self.textured * (1 if shape is None else len(shape.uvs)),
            "SKINNED": style.bending.influences,
            "MORPHED": style.bending.morphed,
            "TWO_SIDED": style.double_sided and which == COLOR_PASS,
            "SEE_THROUGH": style.see_through,
            "CUT": cut,  # pixels may be dropped, which loses the early depth test
            "BLENDED": blended and which == COLOR_PASS,
            "VEILED": bool(flags & VEILED) and which == COLOR_PASS,  # the share `veil_fade` of the pixels is dropped
            "OWN_VERTEX": "vertex" in functions,
            "OWN_FRAGMENT": "fragment" in functions,
            **{f"{name.upper()}_MAP": _kind(maps.get(name)) for name in MAPS},
        }
        self.own_names = [name for name, _ in style.uniforms]
        # With the names, since a uniform that a material leaves out must not keep another material's value.
        self.key = (style.shader, *self.defines.values(), *self.own_names)
        self.uniforms: dict[str, ArrayLike] = {f"{name}_uv": each.transform.matrix() for name, each in maps.items()}
        if maps or cut:
            self.uniforms |= {"alpha_cutoff": float(cutoff), "normal_scale": style.normal_scale}
            self.uniforms["occlusion_strength"] = style.occlusion_strength
        self.textures = [(f"{name}_map", each, name) for name, each in maps.items()]
        self.textures += [(name, each, "base_color") for name, each in style.uniforms if isinstance(each, Texture)]
        self.own = {name: value for name, value in style.uniforms if not isinstance(value, Texture)}


def _kind(texture: Texture | None) -> int:
    if texture is None:
        return 0
    return 1 + texture.uv + 2 * (texture.sampler.wrap_u == "mirror") + 4 * (texture.sampler.wrap_v == "mirror")
