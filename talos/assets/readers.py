"""The readers of the kinds of asset that a mesh is drawn from."""

from pathlib import Path
from typing import TYPE_CHECKING

from talos.assets import images
from talos.assets.files import read_bytes
from talos.assets.images import Image
from talos.assets.materials import Material, Shader, Surface
from talos.assets.model import Model
from talos.assets.reading import convert, read_json, read_text, versioned
from talos.assets.surfaces import resolve
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets


def read_model(assets: "Assets", path: Path) -> Model:
    """Return the model in a glTF, GLB or OBJ file."""
    if path.suffix.lower() in (".gltf", ".glb"):
        from talos.assets.gltf.scene import read_gltf

        return read_gltf(assets, path)
    if path.suffix.lower() == ".obj":
        from talos.assets.obj import read_obj

        return read_obj(assets, path)
    raise TalosError("is not a .glb, .gltf or .obj file; export the model as one of those")


def read_texture(assets: "Assets", path: Path) -> Image | None:
    """Return an image, or warn and return None if the file holds none."""
    return assets._image_from(assets._relative(path), read_bytes(path, images.MAX_BYTES, "scale it down"))


def read_material(assets: "Assets", path: Path) -> Surface:
    """Return the surface that a material file describes."""
    content = versioned(read_json(path))
    if isinstance(content, dict):
        content.pop("format", None)
    return resolve(convert(content, Material), assets, path.name.partition(".")[0])


def read_shader(assets: "Assets", path: Path) -> Shader:
    """Return a material's GLSL. Only a driver can say whether it compiles."""
    return Shader(assets._relative(path), read_text(path).replace("\r\n", "\n").replace("\r", "\n"))
