"""What can be seen: meshes, their materials, and lights."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta

from talos.assets.colors import Color, LookError, checked, linear
from talos.assets.materials import Material
from talos.assets.shapes import BUILT_IN_MESHES
from talos.ecs import Runtime, Shared, component
from talos.errors import suggest
from talos.math import Vec3

if TYPE_CHECKING:
    from talos.assets.store import Assets
    from talos.ecs import World

__all__ = ["Light", "Material", "MaterialOverride", "Mesh", "override_material"]

KEEP = -1.0
_OVERRIDDEN = ("base_color", "roughness", "metallic", "emissive", "checker", "opacity", "emissive_strength")


@component
class Mesh:
    """A shape or a model to draw at the entity's transform."""

    asset: Annotated[
        str, Shared, Meta(description=f"One of {', '.join(BUILT_IN_MESHES)}; or a model's id or path.")
    ] = "cube"
    material: Annotated[
        Color | Material,
        Shared,
        Meta(description="A colour, a material's id or path, or an object. Without, a model keeps its own."),
    ] = ""
    tint: Annotated[Vec3, Meta(description="Multiplies the colour. Compiled systems can write it.")] = Vec3(1, 1, 1)
    cast_shadow: bool = True
    visible: Annotated[bool, Runtime] = True

    def __post_init__(self) -> None:
        # A name may be an asset's, which only a game can tell.
        if self.material[:1] == "#" if isinstance(self.material, str) else not isinstance(self.material, Material):
            self.material = checked(self.material)

    def check_assets(self, assets: "Assets") -> None:
        """Raise TalosError unless its names stand for something that can be drawn."""
        assets._check_mesh(self.asset, self.material)


@component
class Light:
    """A lamp. Directional and spot lights shine along the entity's -Z. Only the sun casts shadows."""

    kind: Literal["directional", "point", "spot"] = "point"
    color: Annotated[Color, Shared] = "white"
    intensity: Annotated[float, Meta(ge=0, description="1 is as bright as the sun; for a lamp, from 2 m away.")] = 1.0
    range: Annotated[float, Meta(gt=0, description="Metres at which a point or spot light has faded out.")] = 10.0
    angle: Annotated[float, Meta(gt=0, lt=180, description="The full width of a spot's cone, in degrees.")] = 60.0
    on: Annotated[bool, Runtime] = True

    def __post_init__(self) -> None:
        self.color = checked(self.color)


@component(name="talos.material_override", internal=True)
class MaterialOverride:
    """What `entity.set("material", ...)` has written over a mesh's material. KEEP leaves a field as it was.

    These are plain numbers, not another shared material, so that a colour can change every tick at no cost.
    """

    base_color: Vec3 = Vec3(KEEP, KEEP, KEEP)
    roughness: float = KEEP
    metallic: float = KEEP
    emissive: Vec3 = Vec3(KEEP, KEEP, KEEP)
    checker: float = KEEP
    opacity: float = KEEP
    emissive_strength: float = KEEP
    alpha: float = 1.0  # the fourth number of `base_color`, which multiplies the opacity


def override_material(world: "World", handle: int, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Write `fields` over the material of the entity's mesh, and return them as JSON shows them.

    Raises TalosError, and writes nothing, if the entity has no mesh or any field is wrong.
    """
    world.get(handle, Mesh)
    override = world.copy(handle, MaterialOverride) if world.has(handle, MaterialOverride) else MaterialOverride()
    keys = dict(zip(Material.__struct_fields__, Material.__struct_encode_fields__, strict=True))
    shown: dict[str, Any] = {}
    for written, value in fields.items():
        name = next((name for name, key in keys.items() if written in (name, key)), None)
        if name is None:
            raise LookError(f'a material has no "{written}"{suggest(written, keys)}')
        if name not in _OVERRIDDEN:
            raise LookError(
                f'"{written}" cannot be overridden, as {", ".join(_OVERRIDDEN)} can; give the mesh another material'
            )
        valid = getattr(Material(**{name: value}), name)
        setattr(override, name, valid if isinstance(valid, float) else Vec3(*linear(valid)))
        shown[keys[name]] = list(valid) if isinstance(valid, tuple) else valid
        if name == "base_color":
            override.alpha = Material(valid).alpha
    world.add(handle, override)
    return shown
