"""`Assets`: the files of a running scene, each read once, by an asset's id or by a path in the project."""

import builtins
import logging
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from talos.assets import images
from talos.assets.colors import Color, LookError
from talos.assets.files import MissingFileError, at, locate, read_bytes
from talos.assets.images import Image, ImageTooLargeError, Texture
from talos.assets.materials import Material, Surface, material_of
from talos.assets.model import Model
from talos.assets.shapes import BUILT_IN_MESHES
from talos.assets.surfaces import resolve
from talos.errors import TalosError, suggest

if TYPE_CHECKING:
    from talos.assets.sheets import Sheet
    from talos.assets.tiled import TileMap

MAX_BYTES = 256 * 2**20
_MOST_SURFACES = 4096  # a game that makes a new material every tick must not grow without end
log = logging.getLogger(__name__)

# For each kind of asset, the "module:function" that takes (assets, path) and returns it loaded, or raises TalosError.
# A kind with None is only checked to exist. A reader's module is imported when a scene first needs it.
KINDS: dict[str, str | None] = {
    "model": "talos.assets.readers:read_model",
    "texture": "talos.assets.readers:read_texture",
    "material": "talos.assets.readers:read_material",
    "shader": "talos.assets.readers:read_shader",
    "sheet": "talos.assets.sheets:read_sheet",
    "tilemap": "talos.assets.tiled:read_map",
    "sound": "talos.assets.sounds:read_sound",
    "envmap": "talos.assets.envmaps:read_envmap",
    "font": None,
}


class Declared(NamedTuple):
    """An asset as a scene lists it."""

    kind: str
    path: str


class Assets:
    """A name is the id of one of the scene's assets, or else a file's path from the project's root.

    What is returned is shared, and the same object for as long as the scene runs.
    """

    def __init__(self, root: Path, folder: Path | None = None) -> None:
        self._root = root
        self._folder = folder  # the scene's
        self._declared: dict[str, Declared] = {}
        self._made: dict[str, Model] = {}  # from arrays
        self._version = 0  # rises when a name in `made` comes to stand for another model, or for none
        self._warnings: dict[str, None] = {}
        self._named: dict[tuple[str, str], Any] = {}
        self._loaded: dict[tuple[str, Path], Any] = {}
        self._images: list[Image] = []
        self._surfaces: dict[Color | Material, Surface] = {}

    @property
    def _files(self) -> list[tuple[str, Path]]:
        """The kind and the path of each file that has been read."""
        return list(self._loaded)

    def _declare(self, name: str, kind: str, path: str) -> None:
        """Give a file an id. It is read when it is first asked for."""
        if kind not in KINDS:
            raise TalosError(f'kind: unknown value "{kind}"{suggest(kind, KINDS)}')
        if kind == "model" and name in BUILT_IN_MESHES:
            raise TalosError(f'"{name}" is a built-in mesh; give this model another id')
        self._declared[name] = Declared(kind, path)

    def path(self, name: str, kind: str) -> Path:
        """Return the existing file that `name` stands for."""
        if (declared := self._declared.get(name)) is not None:
            if declared.kind != kind:
                raise TalosError(f'the asset "{name}" is of kind "{declared.kind}", and a {kind} is needed here')
            return locate(self._root, declared.path)
        if not is_path(name):
            hint = suggest(name, self._names(kind)) or "; declare it in the scene's assets, or give a file's path"
            raise TalosError(f'the scene\'s assets have no {kind} "{name}"{hint}')
        try:
            return locate(self._root, name)
        except TalosError:
            if kind == "texture" and self._folder is not None:
                with suppress(TalosError):
                    return locate(self._root, name, self._folder)
            raise

    def _names(self, kind: str) -> list[str]:
        """Return the ids of one kind."""
        declared = [name for name, asset in self._declared.items() if asset.kind == kind]
        return [*declared, *self._made] if kind == "model" else declared

    def bytes(self, name: str, kind: str) -> bytes:
        """Return the content of the file that `name` stands for."""
        path = self.path(name, kind)
        with at(self._relative(path)):
            return read_bytes(path, MAX_BYTES)

    def _load(self, name: str, kind: str) -> Any:
        """Return what the kind's reader makes of a file, or its path if it has none. Errors name the file."""
        if (kind, name) not in self._named:
            self._named[kind, name] = self._read(self.path(name, kind), kind)
        return self._named[kind, name]

    def model(self, name: str) -> Model:
        """Return a model from a glTF, GLB or OBJ file, or one made from arrays."""
        model: Model = self._made.get(name) or self._load(name, "model")
        return model

    def texture(self, name: str) -> Texture | None:
        """Return a texture. If its file is missing or is no image, warn and return None."""
        if ("texture", name) not in self._named:
            try:
                self._load(name, "texture")
            except MissingFileError as error:
                self._warn(f"{error}; drawing without it")
                self._named["texture", name] = None
        image: Image | None = self._named["texture", name]
        return None if image is None else Texture(image)

    def _sheet(self, name: str) -> "Sheet":
        """Return a sprite sheet. A texture will do, as a sheet of one frame."""
        if (declared := self._declared.get(name)) and declared.kind == "texture":
            name = f"./{declared.path}"
        sheet: Sheet = self._load(name, "sheet")
        return sheet

    def _tilemap(self, name: str) -> "TileMap":
        """Return a map that Tiled made."""
        tilemap: TileMap = self._load(name, "tilemap")
        return tilemap

    def _material(self, material: Color | Material) -> Surface:
        """Return the surface for an asset's id, a material file's path, a colour or a `Material`."""
        if (surface := self._surfaces.get(material)) is None:
            if len(self._surfaces) >= _MOST_SURFACES:
                self._surfaces.clear()
            surface = self._surfaces[material] = self._surface(material)
        return surface

    def _check_mesh(self, name: str, material: Color | Material = "") -> None:
        """Raise `TalosError` unless `name` is a built-in mesh or a model, and `material` is "" or can be drawn."""
        if name not in BUILT_IN_MESHES:
            if not (is_path(name) or name in self._declared or name in self._made):
                raise LookError(f'unknown mesh "{name}"{suggest(name, [*BUILT_IN_MESHES, *self._names("model")])}')
            self.model(name)
        if material != "":
            self._material(material)

    def _image_in(self, owner: Path, relative: str) -> Image | None:
        """Return the image that one file names by a path from its own folder; warn and return None if unusable."""
        try:
            image: Image | None = self._read(locate(self._root, relative, owner.parent), "texture")
        except MissingFileError as error:
            self._warn(f"{self._relative(owner)}: {error}; drawing without it")
            return None
        return image

    def _image_from(self, name: str, data: builtins.bytes) -> Image | None:
        """Return the image in `data`; warn and return None if it is none. One that is too large is refused."""
        try:
            self._images.append(images.read_image(name, data))
        except ImageTooLargeError:
            raise
        except TalosError as error:
            self._warn(f"{name}: {error}; drawing without it")
            return None
        return self._images[-1]

    def _relative(self, path: Path) -> str:
        """Return how messages spell a file of the project."""
        return path.relative_to(self._root).as_posix()

    def _warn(self, message: str) -> None:
        """Log something that leaves the game playable, once. `talos check` lists these too."""
        if message not in self._warnings:
            self._warnings[message] = None
            log.warning("%s", message)

    def _flaws(self) -> list[str]:
        """Return the warnings so far, and the damage that only shows once each image is decoded."""
        found = list(self._warnings)
        for image in self._images:
            try:
                image.decode()
            except TalosError as error:
                found.append(f"{image.name}: {error}")
        return found

    def _read(self, path: Path, kind: str) -> Any:
        if (kind, path) not in self._loaded:
            reader = KINDS[kind]
            with at(self._relative(path)):
                self._loaded[kind, path] = path if reader is None else _function(reader)(self, path)
        return self._loaded[kind, path]

    def _surface(self, material: Color | Material) -> Surface:
        if isinstance(material, str) and (is_path(material) or material in self._names("material")):
            surface: Surface = self._load(material, "material")
            return surface
        try:
            return resolve(material_of(material), self)
        except LookError:
            if isinstance(material, str) and material in self._declared:
                self.path(material, "material")  # says what kind it is instead
            if isinstance(material, str) and (hint := suggest(material, self._names("material"))).endswith("?"):
                raise LookError(f'"{material}" is neither a colour nor a material of the scene{hint}') from None
            raise


def is_path(name: str) -> bool:
    """Say whether a name that is no asset's id is meant as a file's path."""
    return "." in name or "/" in name or "\\" in name


def _function(reader: str) -> Callable[[Assets, Path], object]:
    module, _, name = reader.partition(":")
    function: Callable[[Assets, Path], object] = getattr(import_module(module), name)
    return function
