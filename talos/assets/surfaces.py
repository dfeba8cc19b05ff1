"""Turns a `Material`, which names its files, into a `Surface`, which holds them."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from talos.assets.colors import LookError, linear
from talos.assets.files import at
from talos.assets.images import Sampler, Texture, UvTransform
from talos.assets.materials import MAPS, Material, Shader, Surface, Uniform
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets

_PLAIN = Material()


def resolve(material: Material, assets: "Assets", name: str = "") -> Surface:
    """Return `material` with its textures and its shader loaded."""
    mipmaps = None if material.filter == "nearest" else material.filter
    sampler = Sampler(material.filter, material.filter, mipmaps, material.wrap, material.wrap)
    transform = UvTransform(material.uv_offset, 0.0, material.uv_scale)

    def texture(named: str | None) -> Texture | None:
        found = None if named is None else assets.texture(named)
        return found and Texture(found.image, sampler, transform)

    def uniform(key: str, value: Uniform) -> float | tuple[float, ...] | Texture | None:
        if not isinstance(value, str):
            return value
        with at(f'uniform "{key}"'):
            if value in assets._declared or "." in value:
                return texture(value)
            try:
                return linear(value)
            except LookError as error:
                raise LookError(f"it is no texture of the scene, and no colour: {error}") from None

    maps = {each: texture(getattr(material, f"{each}_texture")) for each in MAPS}
    # The default paint is off-white and the default glow is none, and either would dim the image that it multiplies.
    unset = (each for each in ("base_color", "emissive") if getattr(material, each) == getattr(_PLAIN, each))
    clear = {each: (1.0, 1.0, 1.0) for each in unset if maps[each]}
    uniforms = ((key, uniform(key, value)) for key, value in material.uniforms.items())
    return Surface(
        replace(material, **clear),
        **maps,
        shader=None if material.shader is None else _shader(assets, material.shader),
        uniforms=tuple((key, value) for key, value in uniforms if value is not None),
        name=name,
    )


def _shader(assets: "Assets", name: str) -> Shader:
    shader: Shader = assets._load(name, "shader")
    if shader.features().isdisjoint(("vertex", "fragment")):
        raise TalosError(
            f"{shader.path}: a material's shader defines `void fragment(inout Fragment f)`,"
            " `void vertex(inout Vertex v)` or both, and this has neither"
        )
    return shader
