"""A glTF file's wrapping: GLB chunks, the JSON, and the buffers that it embeds or names."""

import base64
import re
import struct
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

import msgspec

from talos.assets.files import MissingFileError, at, locate, read_bytes
from talos.assets.gltf.document import Document, Preamble, inconsistent, pick
from talos.errors import TalosError

MAX_BYTES = 256 * 2**20  # of the file, and of all its buffers together
EXTENSIONS = (
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
)
_SMALLER = "simplify it, or split it into several models"
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]{2}")
_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")


class Container:
    """One open file. A buffer is read when it is first needed."""

    def __init__(self, root: Path, path: Path) -> None:
        self._root, self.path = root, path
        data = read_bytes(path, MAX_BYTES, _SMALLER)
        text, self._binary = _chunks(memoryview(data)) if data.startswith(b"glTF") else (data, None)
        self.document = _parse(text)
        self._buffers: dict[int, memoryview] = {}
        self._held = 0

    def view(self, index: int) -> memoryview:
        """Return the bytes of a buffer view."""
        view = pick(self.document.buffer_views, index, "buffer view")
        buffer, end = self._buffer(view.buffer), view.byte_offset + view.byte_length
        if end > len(buffer):
            raise inconsistent(f"buffer view {index} ends at byte {end:,} of a buffer of {len(buffer):,}")
        return buffer[view.byte_offset : end]

    def relative(self, uri: str) -> str:
        """Return the path, from the model's folder, that a URI stands for."""
        if _SCHEME.match(uri):
            raise TalosError(f'"{uri[:200]}" is outside the project; put the file beside the model, and name it so')
        try:
            locate(self._root, unquote(uri), self.path.parent)
        except MissingFileError:
            if "%" in uri and (self.path.parent / uri).is_file():  # an exporter that does not encode names
                return uri
        return unquote(uri)

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            buffer = pick(self.document.buffers, index, "buffer")
            with at(f"buffer {index}"):
                data = self._binary if buffer.uri is None else memoryview(self._fetch(buffer.uri))
                if data is None:
                    raise inconsistent("has no uri, and the file has no binary chunk")
                if len(data) < buffer.byte_length:
                    named = f'"{unquote(buffer.uri)}" ' if buffer.uri and not is_embedded(buffer.uri) else ""
                    raise _cut_off(len(data), buffer.byte_length, named)
            self._buffers[index] = data
        return self._buffers[index]

    def _fetch(self, uri: str) -> bytes:
        if is_embedded(uri):
            return embedded(uri)
        data = read_bytes(locate(self._root, self.relative(uri), self.path.parent), MAX_BYTES, _SMALLER)
        self._held += len(data)
        if self._held > MAX_BYTES:
            raise TalosError(f"brings the model to over {MAX_BYTES >> 20} MiB; {_SMALLER}")
        return data


def is_embedded(uri: str) -> bool:
    """Say whether a URI holds its data itself."""
    return uri[:5].lower() == "data:"


def embedded(uri: str) -> bytes:
    """Return the bytes of a data URI."""
    header, _, payload = uri.partition(",")
    data = unquote_to_bytes(payload)
    try:
        return base64.b64decode(data + b"==") if header.endswith(";base64") else data  # some leave out the padding
    except ValueError:
        raise inconsistent("its data URI is not whole base64") from None


def _cut_off(have: int, need: int, what: str = "") -> TalosError:
    return TalosError(f"{what}is cut off: it has {have:,} bytes of {need:,}; copy or export it again")


def _chunks(data: memoryview) -> tuple[bytes, memoryview | None]:
    """Return a GLB's JSON and its binary chunk."""
    if len(data) < _HEADER.size:
        raise _cut_off(len(data), _HEADER.size)
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise TalosError(f"is GLB version {version}; export it as glTF 2.0")
    if len(data) < length:
        raise _cut_off(len(data), length)
    found: dict[bytes, memoryview] = {}
    start = _HEADER.size
    while start + _CHUNK.size <= length and len(found) < 2:  # any later chunk is an extension's
        size, kind = _CHUNK.unpack_from(data, start)
        start += _CHUNK.size + size
        if start > length:
            raise _cut_off(length, start)
        if kind in found:
            break
        found[kind] = data[start - size : start]
    if b"JSON" not in found:
        raise inconsistent("has no JSON chunk")
    return bytes(found[b"JSON"]), found.get(b"BIN\0")


def _parse(data: bytes) -> Document:
    if data.startswith(b"version https://git-lfs"):
        raise TalosError("is a Git LFS pointer, not the model; run git lfs pull")
    # Only names go beyond ASCII, and not every exporter writes those in UTF-8.
    text = data.rstrip(b"\0").decode("utf-8-sig", "replace")
    try:
        _check(msgspec.json.decode(text, type=Preamble))
        return msgspec.json.decode(text, type=Document, strict=False)  # which takes 3.0 for 3
    except msgspec.ValidationError as error:
        raise inconsistent(f"is not sound glTF: {str(error).replace('`', '')}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise TalosError(f"is cut off, or is not glTF ({error}); copy or export it again") from None


def _check(preamble: Preamble) -> None:
    version = str(preamble.asset.version)
    if version.partition(".")[0] != "2":
        raise TalosError(f"is {f'glTF {version}' if version else 'JSON with no asset.version'}; export it as glTF 2.0")
    if lacking := [name for name in preamble.extensions_required if name not in EXTENSIONS]:
        raise TalosError(f"requires {', '.join(lacking)}, which Talos lacks; export it again without that")
