"""Materials: how a surface answers light, as people write it (`Material`) and with its files loaded (`Surface`)."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from talos.assets.colors import Color, LookError, checked
from talos.assets.images import Filter, Texture, Wrap
from talos.errors import suggest

AlphaMode = Literal["auto", "opaque", "mask", "blend"]
Shading = Literal["lit", "vertex", "unlit"]
Uniform = float | tuple[float, ...] | str
Fraction = Annotated[float, Meta(ge=0, le=1)]
TextureName = Annotated[str | None, Meta(description="A texture asset's id, or an image's path in the project.")]

MAPS = ("base_color", "metallic_roughness", "normal", "emissive", "occlusion")
_METALS = ("gold", "silver", "copper")
_FRACTIONS = ("roughness", "metallic", "checker", "opacity", "alpha_cutoff", "occlusion_strength")
_CHOICES = {"alpha_mode": AlphaMode, "shading": Shading, "filter": Filter, "wrap": Wrap}
_GLSL_NAME = re.compile(r"(?!gl_)[A-Za-z_]\w*", re.ASCII)
_LARGEST = 1e30  # a float32 holds it


class _Uniforms(dict[str, Uniform]):
    """A dict that can be hashed, as every part of a shared value must."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Material(Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True):
    """A surface, in the metallic-roughness model. A colour is a name, a hex string or linear numbers."""

    base_color: Color = "white"
    roughness: Annotated[Fraction, Meta(description="0 is polished, 1 is chalk.")] = 0.65
    metallic: Fraction = 0.0
    emissive: Annotated[Color, Meta(description="Light that the surface gives off; it lights nothing else.")] = "#000"
    checker: Annotated[Fraction, Meta(description="How much metre squares show on a large flat face.")] = 0.07
    emissive_strength: Annotated[float, Meta(ge=0, description="Multiplies the emissive colour.")] = 1.0
    opacity: Annotated[Fraction, Meta(description="Multiplies the alpha of the colour and of its texture.")] = 1.0
    alpha_mode: Annotated[AlphaMode, Meta(description='"auto" blends if the colour or opacity asks for it.')] = "auto"
    alpha_cutoff: Annotated[Fraction, Meta(description='Under "mask", alpha below this is a hole.')] = 0.5
    shading: Annotated[Shading, Meta(description="Lit at each pixel, lit at each vertex, or not lit.")] = "lit"
    double_sided: bool = False
    base_color_texture: TextureName = None
    metallic_roughness_texture: TextureName = None
    normal_texture: TextureName = None
    emissive_texture: TextureName = None
    occlusion_texture: TextureName = None
    normal_scale: float = 1.0
    occlusion_strength: Fraction = 1.0
    filter: Annotated[Filter, Meta(description='"nearest" keeps a texture\'s pixels square.')] = "linear"
    wrap: Wrap = "repeat"
    uv_scale: Annotated[tuple[float, float], Meta(description="How many times the textures repeat.")] = (1.0, 1.0)
    uv_offset: tuple[float, float] = (0.0, 0.0)
    shader: Annotated[str | None, Meta(description="A shader asset's id, or a .glsl file's path.")] = None
    uniforms: Annotated[
        dict[str, Uniform], Meta(description="For the shader: 1 to 4 numbers, a colour or a texture, by name.")
    ] = {}

    def __post_init__(self) -> None:
        def keep(name: str, value: object) -> None:
            msgspec.structs.force_setattr(self, name, value)

        for name in ("base_color", "emissive"):
            keep(name, checked(getattr(self, name)))
        for name in _FRACTIONS:
            keep(name, fraction(name, getattr(self, name)))
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in get_args(choices):
                raise LookError(f"a material's {name} cannot be {value!r}{suggest(str(value), get_args(choices))}")
        for name in ("shader", *(f"{each}_texture" for each in MAPS)):
            if not isinstance(value := getattr(self, name), str | None) or value == "":
                raise LookError(f"a material's {name} is an asset's id or a path in the project, not {value!r}")
        for name in ("uv_scale", "uv_offset"):
            keep(name, _numbers(name, getattr(self, name), 2, 2))
        for name in ("normal_scale", "emissive_strength"):
            keep(name, _number(name, getattr(self, name)))
        if self.emissive_strength < 0:
            raise LookError(f"a material's emissive_strength is 0 or more, not {self.emissive_strength!r}")
        if not isinstance(self.double_sided, bool):
            raise LookError(f"a material's double_sided is true or false, not {self.double_sided!r}")
        keep("uniforms", _uniforms(self.uniforms))

    @property
    def alpha(self) -> float:
        """The opacity, times the base colour's fourth number if it has one."""
        return (
            self.opacity * min(1.0, *self.base_color[3:], 1.0) if isinstance(self.base_color, tuple) else self.opacity
        )

    @property
    def _blending(self) -> Literal["opaque", "mask", "blend"]:
        """The alpha mode, with "auto" decided."""
        if self.alpha_mode == "auto":
            return "blend" if self.alpha < 1 else "opaque"
        return self.alpha_mode


class Shader(Struct, frozen=True):
    """A material's or an effect's own GLSL."""

    path: str  # in the project, for messages
    source: str

    def features(self) -> set[str]:
        """Return the names of the functions that it defines, and "discard" if it may drop a pixel."""
        code = re.sub(r"//.*?$|/\*.*?\*/", "", self.source, flags=re.DOTALL | re.MULTILINE)
        return {*re.findall(r"\b(?:void|vec3)\s+(\w+)\s*\(", code), *re.findall(r"\bdiscard\b", code)}


class Surface(Struct, frozen=True):
    """A material with its files loaded. The maps here are the ones to draw; a missing one is None."""

    material: Material
    base_color: Texture | None = None  # sRGB, with alpha
    metallic_roughness: Texture | None = None  # linear: roughness in green, metalness in blue
    normal: Texture | None = None  # linear, in tangent space, green up
    emissive: Texture | None = None  # sRGB
    occlusion: Texture | None = None  # linear, in red
    shader: Shader | None = None
    uniforms: tuple[tuple[str, float | tuple[float, ...] | Texture], ...] = ()  # colours are linear numbers by now
    name: str = ""


def fraction(name: str, value: object) -> float:
    """Return `value` as a float from 0 to 1, or raise LookError."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise LookError(f"a material's {name} is a number from 0 to 1, not {value!r}")
    return float(value)


def material_of(material: Color | Material) -> Material:
    """Return the material that a colour stands for. A colour named after a metal is that metal."""
    if isinstance(material, Material):
        return material
    if isinstance(material, str) and material.lower() in _METALS:
        return Material(material, roughness=0.35, metallic=0.5)
    return Material(material)


def _number(name: str, value: object) -> float:
    if not isinstance(value, Real) or not abs(float(value)) <= _LARGEST:
        raise LookError(f"a material's {name} takes finite numbers, not {value!r}")
    return float(value)


def _numbers(name: str, values: Any, fewest: int, most: int) -> tuple[float, ...]:
    items = tuple(values) if hasattr(values, "__iter__") else ()
    if not fewest <= len(items) <= most:
        count = most if fewest == most else f"{fewest} to {most}"
        raise LookError(f"a material's {name} is a list of {count} numbers, not {values!r}")
    return tuple(_number(name, item) for item in items)


def _uniforms(given: object) -> _Uniforms:
    if not isinstance(given, Mapping):
        raise LookError(f'a material\'s uniforms are values by name, such as {{"speed": 2.0}}, not {given!r}')
    found = _Uniforms()
    for name, value in sorted(given.items(), key=lambda item: str(item[0])):
        if not isinstance(name, str) or not _GLSL_NAME.fullmatch(name):
            raise LookError(f"{name!r} cannot name a uniform; use letters, digits and _, as GLSL does")
        if isinstance(value, str):
            found[name] = value
        elif isinstance(value, Real):
            found[name] = _number(f'uniform "{name}"', value)
        else:
            found[name] = _numbers(f'uniform "{name}"', value, 2, 4)
    return found
