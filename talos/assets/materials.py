"""Materials: how a surface answers light."""

from numbers import Real
from typing import Annotated

import msgspec
from msgspec import Meta

from talos.assets.colors import Color, LookError, checked

_METALS = ("gold", "silver", "copper")


class Material(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True):
    """A surface, in the metallic-roughness model. A colour is a name, a hex string or linear numbers."""

    base_color: Color = "white"
    roughness: Annotated[float, Meta(ge=0, le=1, description="0 is polished, 1 is chalk.")] = 0.65
    metallic: Annotated[float, Meta(ge=0, le=1)] = 0.0
    emissive: Annotated[Color, Meta(description="Light that the surface gives off; it lights nothing else.")] = "#000"
    checker: Annotated[float, Meta(ge=0, le=1, description="How much metre squares show on a large flat face.")] = 0.07

    def __post_init__(self) -> None:
        for name in ("base_color", "emissive"):
            msgspec.structs.force_setattr(self, name, checked(getattr(self, name)))
        for name in ("roughness", "metallic", "checker"):
            msgspec.structs.force_setattr(self, name, fraction(name, getattr(self, name)))


def fraction(name: str, value: object) -> float:
    """Return `value` as a float from 0 to 1, or raise LookError."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise LookError(f"a material's {name} is a number from 0 to 1, not {value!r}")
    return float(value)


def material_of(material: Color | Material) -> Material:
    """Return the material that a mesh's `material` stands for. A colour named after a metal is that metal."""
    if isinstance(material, Material):
        return material
    if isinstance(material, str) and material.lower() in _METALS:
        return Material(material, roughness=0.35, metallic=0.5)
    return Material(material)
