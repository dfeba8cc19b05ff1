"""What kind of asset a file is, and which other files it needs beside it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

import msgspec

from talos.assets.files import at, read_bytes

MAX_BYTES = 512 << 20

_KINDS = {
    "scene": (".scene.json",),
    "prefab": (".prefab.json",),
    "material": (".material.json",),
    "model": (".glb", ".gltf", ".obj"),
    "texture": (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".gif"),
    "envmap": (".hdr",),
    "sound": (".wav", ".ogg", ".flac", ".mp3"),
    "font": (".ttf", ".otf"),
    "shader": (".glsl",),
    "tilemap": (".tmj",),
    "screen": (".html",),
    "style": (".css",),
    "script": (".py",),
    "data": (".json",),
}
KINDS = tuple(_KINDS)
_PARTS = (".bin", ".mtl", ".tsj", ".tj", ".json", *_KINDS["texture"])
_NAMING_KEYS = ("uri", "image", "source", "template")
_GLB_HEADER = 20


def kind_of(path: Path) -> str | None:
    """Judge by the name alone, and for plain JSON by its folder's."""
    if path.suffix.lower() == ".json" and path.parent.name in ("scenes", "prefabs", "materials"):
        return path.parent.name.removesuffix("s")
    return next((kind for kind, endings in _KINDS.items() if path.name.lower().endswith(endings)), None)


def with_companions(source: Path) -> dict[Path, bytes]:
    """Return the content of a file, and of the buffers, materials, images and tile sets that it names in turn."""
    found: dict[Path, bytes] = {}
    waiting = [source]
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        with at(str(path)):
            found[path] = read_bytes(path, MAX_BYTES)
        for name in _named_in(path.suffix.lower(), found[path]):
            other = Path(os.path.normpath(path.parent / name.replace("\\", "/")))
            if not PureWindowsPath(name).anchor and other.suffix.lower() in _PARTS and os.path.isfile(other):  # noqa: PTH113
                waiting.append(other)
    return found


def _named_in(suffix: str, data: bytes) -> Iterator[str]:
    """Yield whatever may be a file's name."""
    if suffix in (".obj", ".mtl"):
        for line in re.findall(rb"(?im)^[ \t]*(?:mtllib|map_\w+|bump|norm)[ \t]+(.+)", data):
            words = line.decode(errors="replace").split()
            # There may be several names, or options and then one name with spaces in it.
            yield from [*words, *(" ".join(words[start:]) for start in range(min(len(words), 32)))]
    elif suffix in (".glb", ".gltf", ".tmj", ".tsj", ".tj", ".json"):
        if suffix == ".glb":
            data = data[_GLB_HEADER : _GLB_HEADER + int.from_bytes(data[12:16], "little")]
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            yield from _names(msgspec.json.decode(data.decode("utf-8-sig")))


def _names(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        for key, value in node.items():
            if key in _NAMING_KEYS and isinstance(value, str) and not value.startswith("data:"):
                yield unquote(value) if key == "uri" else value
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            if isinstance(child, dict | list):
                yield from _names(child)
