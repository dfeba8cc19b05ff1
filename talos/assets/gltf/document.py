"""The parts of glTF's JSON that Talos reads. Keys that are not listed here are passed over."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field

from talos.errors import TalosError

T = TypeVar("T")
Whole = Annotated[int, Meta(ge=0, le=2**53)]
Number = Annotated[float, Meta(ge=-1e30, le=1e30)]
Triple = tuple[Number, Number, Number]
Quad = tuple[Number, Number, Number, Number]


class _Object(Struct, frozen=True, rename="camel", kw_only=True):
    name: str | None = None


class Buffer(_Object, frozen=True):
    byte_length: Whole
    uri: str | None = None


class BufferView(_Object, frozen=True):
    buffer: Whole
    byte_length: Whole
    byte_offset: Whole = 0
    byte_stride: Whole = 0


class SparseValues(_Object, frozen=True):
    buffer_view: Whole
    byte_offset: Whole = 0


class SparseIndices(_Object, frozen=True):
    buffer_view: Whole
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Whole = 0


class Sparse(_Object, frozen=True):
    count: Whole
    indices: SparseIndices
    values: SparseValues


class Accessor(_Object, frozen=True):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Whole
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Whole | None = None
    byte_offset: Whole = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Image(_Object, frozen=True):
    uri: str | None = None
    buffer_view: Whole | None = None


class Sampler(_Object, frozen=True):
    mag_filter: int = 0
    min_filter: int = 0
    wrap_s: int = 0
    wrap_t: int = 0


class Source(_Object, frozen=True):
    source: Whole | None = None


class TextureExtensions(Struct, frozen=True):
    webp: Source = field(default=Source(), name="EXT_texture_webp")


class Texture(_Object, frozen=True):
    source: Whole | None = None
    sampler: Whole | None = None
    extensions: TextureExtensions = TextureExtensions()


class Transform(_Object, frozen=True):
    offset: tuple[Number, Number] = (0.0, 0.0)
    rotation: Number = 0.0
    scale: tuple[Number, Number] = (1.0, 1.0)
    tex_coord: Whole | None = None


class MapExtensions(Struct, frozen=True):
    transform: Transform = field(default=Transform(), name="KHR_texture_transform")


class Map(_Object, frozen=True):
    """A material's use of a texture."""

    index: Whole
    tex_coord: Whole = 0
    scale: Number = 1.0
    strength: Number = 1.0
    extensions: MapExtensions = MapExtensions()

    @property
    def coordinates(self) -> int:
        """The number of the TEXCOORD attribute that it reads."""
        override = self.extensions.transform.tex_coord
        return self.tex_coord if override is None else override


class MetallicRoughness(_Object, frozen=True):
    base_color_factor: Quad = (1.0, 1.0, 1.0, 1.0)
    metallic_factor: Number = 1.0
    roughness_factor: Number = 1.0
    base_color_texture: Map | None = None
    metallic_roughness_texture: Map | None = None


class SpecularGlossiness(_Object, frozen=True):
    diffuse_factor: Quad = (1.0, 1.0, 1.0, 1.0)
    glossiness_factor: Number = 1.0
    diffuse_texture: Map | None = None
    specular_glossiness_texture: Map | None = None


class Glow(_Object, frozen=True):
    emissive_strength: Number = 1.0


class MaterialExtensions(Struct, frozen=True):
    unlit: dict[str, Any] | None = field(default=None, name="KHR_materials_unlit")
    glow: Glow = field(default=Glow(), name="KHR_materials_emissive_strength")
    glossy: SpecularGlossiness | None = field(default=None, name="KHR_materials_pbrSpecularGlossiness")


class Material(_Object, frozen=True):
    pbr_metallic_roughness: MetallicRoughness | None = None
    normal_texture: Map | None = None
    occlusion_texture: Map | None = None
    emissive_texture: Map | None = None
    emissive_factor: Triple = (0.0, 0.0, 0.0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


class Primitive(_Object, frozen=True):
    attributes: dict[str, Whole]
    indices: Whole | None = None
    material: Whole | None = None
    mode: Annotated[int, Meta(ge=0, le=6)] = 4
    targets: tuple[dict[str, Whole], ...] = ()


class Mesh(_Object, frozen=True):
    primitives: tuple[Primitive, ...] = ()
    weights: tuple[Number, ...] = ()
    extras: Any = None


class Node(_Object, frozen=True):
    children: tuple[Whole, ...] = ()
    matrix: Annotated[tuple[Number, ...], Meta(min_length=16, max_length=16)] | None = None
    translation: Triple = (0.0, 0.0, 0.0)
    rotation: Quad = (0.0, 0.0, 0.0, 1.0)
    scale: Triple = (1.0, 1.0, 1.0)
    mesh: Whole | None = None
    skin: Whole | None = None
    weights: tuple[Number, ...] = ()


class Scene(_Object, frozen=True):
    nodes: tuple[Whole, ...] = ()


class Skin(_Object, frozen=True):
    joints: Annotated[tuple[Whole, ...], Meta(min_length=1)]
    inverse_bind_matrices: Whole | None = None


class Target(_Object, frozen=True):
    path: str
    node: Whole | None = None


class Channel(_Object, frozen=True):
    sampler: Whole
    target: Target


class Keys(_Object, frozen=True):
    input: Whole
    output: Whole
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


class Animation(_Object, frozen=True):
    channels: tuple[Channel, ...] = ()
    samplers: tuple[Keys, ...] = ()


class Version(_Object, frozen=True):
    version: str | float = ""


class Preamble(_Object, frozen=True):
    """What decides whether the rest can be understood."""

    asset: Version = Version()
    extensions_required: tuple[str, ...] = ()


class Document(_Object, frozen=True):
    buffers: tuple[Buffer, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    images: tuple[Image, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    textures: tuple[Texture, ...] = ()
    materials: tuple[Material, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    nodes: tuple[Node, ...] = ()
    scenes: tuple[Scene, ...] = ()
    scene: Whole = 0
    skins: tuple[Skin, ...] = ()
    animations: tuple[Animation, ...] = ()


def pick(items: Sequence[T], index: int, what: str) -> T:
    """Return the item that one part of a file refers to."""
    if index >= len(items):
        raise inconsistent(f"it refers to {what} {index}, and there are {len(items)}, counted from 0")
    return items[index]


def inconsistent(cause: str) -> TalosError:
    """Return the error for a file whose parts disagree."""
    return TalosError(f"{cause}; export the model again")
