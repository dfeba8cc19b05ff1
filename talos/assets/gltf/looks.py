"""A glTF file's materials, with their textures, samplers and images."""

from typing import TYPE_CHECKING, NamedTuple

from talos.assets.files import at
from talos.assets.gltf import document
from talos.assets.gltf.container import Container, embedded, is_embedded
from talos.assets.gltf.document import Map, MetallicRoughness, pick
from talos.assets.images import Filter, Image, Sampler, Texture, UvTransform, Wrap
from talos.assets.materials import MAPS, AlphaMode, Material, Surface

if TYPE_CHECKING:
    from talos.assets.store import Assets

_NEAREST = 9728
_MINIFY: dict[int, tuple[Filter, Filter | None]] = {
    _NEAREST: ("nearest", None),
    9729: ("linear", None),
    9984: ("nearest", "nearest"),
    9985: ("linear", "nearest"),
    9986: ("nearest", "linear"),
}
_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_ALPHA: dict[str, AlphaMode] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}


class Look(NamedTuple):
    """A surface, and the TEXCOORD attributes that its textures know as sets 0 and 1."""

    surface: Surface
    coordinates: tuple[int, ...]


class Looks:
    """Reads each material and each image of one file once."""

    def __init__(self, assets: "Assets", container: Container) -> None:
        self._assets, self._container, self._document = assets, container, container.document
        self._looks: dict[int | None, Look] = {}
        self._images: dict[int, Image | None] = {}

    def look(self, index: int | None) -> Look:
        """Return a material's look; for None, glTF's default."""
        if index not in self._looks:
            material = document.Material() if index is None else pick(self._document.materials, index, "material")
            with at(f"material {index}"):
                self._looks[index] = self._read(material)
        return self._looks[index]

    def _read(self, source: document.Material) -> Look:
        base = _workflow(source)
        maps = [base.base_color_texture, base.metallic_roughness_texture]
        maps += [source.normal_texture, source.emissive_texture, source.occlusion_texture]
        used = list(dict.fromkeys(each.coordinates for each in maps if each))
        coordinates = (0, 1) if max(used, default=0) < 2 else tuple(used[:2])
        textures = {name: each and self._texture(each, coordinates) for name, each in zip(MAPS, maps, strict=True)}
        # A factor that was meant to scale a lost map would make the whole surface glow, or turn it to metal.
        unglowing = source.emissive_texture and not textures["emissive"]
        unmetalled = base.metallic_roughness_texture and not textures["metallic_roughness"]
        material = Material(
            tuple(map(_share, base.base_color_factor)),
            _share(base.roughness_factor),
            0.0 if unmetalled else _share(base.metallic_factor),
            (0.0, 0.0, 0.0) if unglowing else tuple(_share(each, 16.0) for each in source.emissive_factor),
            checker=0,
            emissive_strength=max(source.extensions.glow.emissive_strength, 0.0),
            alpha_mode=_ALPHA[source.alpha_mode],
            alpha_cutoff=_share(source.alpha_cutoff),
            shading="lit" if source.extensions.unlit is None else "unlit",
            double_sided=source.double_sided,
            normal_scale=source.normal_texture.scale if source.normal_texture else 1.0,
            occlusion_strength=_share(source.occlusion_texture.strength) if source.occlusion_texture else 1.0,
        )
        return Look(Surface(material, name=source.name or "", **textures), coordinates)  # type: ignore[arg-type]

    def _texture(self, use: Map, coordinates: tuple[int, ...]) -> Texture | None:
        texture = pick(self._document.textures, use.index, "texture")
        source = texture.extensions.webp.source if texture.source is None else texture.source
        image = None if source is None else self._image(source)
        if image is None or use.coordinates not in coordinates:
            return None
        samplers = self._document.samplers
        given = document.Sampler() if texture.sampler is None else pick(samplers, texture.sampler, "sampler")
        sampler = Sampler(
            "nearest" if given.mag_filter == _NEAREST else "linear",
            *_MINIFY.get(given.min_filter, ("linear", "linear")),
            _WRAPS.get(given.wrap_s, "repeat"),
            _WRAPS.get(given.wrap_t, "repeat"),
        )
        moved = use.extensions.transform
        transform = UvTransform(moved.offset, moved.rotation, moved.scale)
        return Texture(image, sampler, transform, coordinates.index(use.coordinates))

    def _image(self, index: int) -> Image | None:
        if index not in self._images:
            image, container = pick(self._document.images, index, "image"), self._container
            with at(f"image {index}"):
                if image.uri and not is_embedded(image.uri):
                    self._images[index] = self._assets._image_in(container.path, container.relative(image.uri))
                else:
                    view = image.buffer_view
                    data = embedded(image.uri or "") if view is None else bytes(container.view(view))
                    name = f"{self._assets._relative(container.path)}: image {index}"
                    self._images[index] = self._assets._image_from(name, data)
        return self._images[index]


def _workflow(source: document.Material) -> MetallicRoughness:
    """Return a material's metallic-roughness part, or the nearest to the older workflow if it has only that."""
    glossy = source.extensions.glossy
    if source.pbr_metallic_roughness is not None or glossy is None:
        return source.pbr_metallic_roughness or MetallicRoughness()
    roughness = Material().roughness if glossy.specular_glossiness_texture else 1 - glossy.glossiness_factor
    return MetallicRoughness(glossy.diffuse_factor, 0.0, roughness, glossy.diffuse_texture)


def _share(value: float, most: float = 1.0) -> float:
    return min(max(value, 0.0), most)
