"""Reads Wavefront's material libraries, and the statements of which they and OBJ files are made."""

import math
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from talos.assets.colors import linear
from talos.assets.files import MissingFileError, at, locate, read_bytes
from talos.assets.images import Sampler, Texture, UvTransform
from talos.assets.materials import Material, Surface
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets

MAX_BYTES = 64 * 2**20
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_LISTS = ("-o", "-s", "-t", "-mm")  # the options of a map that take up to three numbers; the rest take one word
_OPTIONS = (*_LISTS, "-blendu", "-blendv", "-bm", "-boost", "-cc", "-clamp", "-imfchan", "-texres", "-type")
_Entry = dict[str, tuple[int, list[str]]]  # by keyword in lower case: the line, and the words after the keyword


def statements(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the words of each statement, with the number of the line on which it ends."""
    data = read_bytes(path, MAX_BYTES, "simplify it, or split it into several models")
    if b"\0" in data.rstrip(b"\0"):
        raise TalosError("is binary or UTF-16, not plain text; export it as Wavefront OBJ, or save it as UTF-8")
    # Only names and comments go beyond ASCII, and exporters write those in any encoding.
    lines = re.split(r"\r\n?|\n", data.rstrip(b"\0\x1a").decode("utf-8-sig", "replace"))
    words: list[str] = []
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].rstrip()
        words += text.removesuffix("\\").split()
        if words and (not text.endswith("\\") or number == len(lines)):
            yield number, words
            words = []


def read_library(assets: "Assets", model: Path, names: list[str], read: set[Path]) -> dict[str, Surface]:
    """Return the materials of the files that one `mtllib` names, but for those in `read`. A missing file only warns."""
    whole = " ".join(names)  # exporters do not quote a name that has spaces
    several = len(names) > 1 and all(name.lower().endswith(".mtl") for name in names)
    surfaces: dict[str, Surface] = {}
    for name in names if several else [whole]:
        try:
            path = locate(assets._root, _portable(name), model.parent)
        except MissingFileError as error:
            assets._warn(f"{assets._relative(model)}: {error}; drawing without it")
            continue
        if path in read:  # some exporters name the library again for each object
            continue
        read.add(path)
        with at(assets._relative(path)):
            entries: dict[str, _Entry] = {}
            entry: _Entry = {}
            for line, (keyword, *words) in statements(path):
                if keyword == "newmtl":
                    entry = entries[" ".join(words)] = {}
                else:
                    entry[keyword.lower()] = line, words
            surfaces |= {name: _surface(assets, path, name, entry) for name, entry in entries.items()}
    return surfaces


def _surface(assets: "Assets", path: Path, name: str, entry: _Entry) -> Surface:
    def numbers(keyword: str, *default: float) -> list[float]:
        line, words = entry.get(keyword, (0, []))
        words = [word for word in words if word != "-halo"]
        if not words or words[0] in ("spectral", "xyz"):
            return list(default)
        if not all(_NUMBER.fullmatch(word) for word in words[:3]):
            raise TalosError(f"line {line}: {' '.join(words)[:60]!r} is not numbers; export it again")
        return [max(float(word), 0.0) for word in (words * 3)[: len(default)]]

    def share(keyword: str, default: float) -> float:
        return min(numbers(keyword, default)[0], 1.0)

    def texture(*keywords: str) -> Texture | None:
        found = next((entry[keyword] for keyword in keywords if keyword in entry), None)
        return found and _texture(assets, path, found[1])

    base, glow = texture("map_kd"), texture("map_ke")
    # Blender writes a Kd of 0.8 beside a texture, and other exporters write black; none means it as a tint.
    color = (1.0, 1.0, 1.0) if base else tuple(min(each, 1.0) for each in numbers("kd", *linear("white")))
    emissive = (1.0, 1.0, 1.0) if glow else tuple(min(each, 16.0) for each in numbers("ke", 0, 0, 0))
    # The inverse of what Blender writes for a roughness.
    shininess = 1 - math.sqrt(min(numbers("ns", 0)[0], 1000) / 1000) if "ns" in entry else Material().roughness
    opacity = share("d", 1 - share("tr", 0))
    material = Material(
        color,
        share("pr", shininess),
        share("pm", 0),
        emissive,
        checker=0,
        opacity=opacity,
        alpha_mode="mask" if base and "map_d" in entry and opacity == 1 else "auto",
    )
    return Surface(material, base, normal=texture("norm", "map_kn", *_normal_bumps(entry)), emissive=glow, name=name)


def _normal_bumps(entry: _Entry) -> list[str]:
    """Blender writes its normal maps as bump maps, always with `-bm`. Without that it is a height map, and unused."""
    return [keyword for keyword in ("map_bump", "bump") if "-bm" in entry.get(keyword, (0, []))[1]]


def _texture(assets: "Assets", path: Path, given: list[str]) -> Texture | None:
    words, options = deque(given), {}
    while len(words) > 2 and words[0] in _OPTIONS:
        option, values = words.popleft(), [words.popleft()]
        while option in _LISTS and len(values) < 3 and len(words) > 1 and _NUMBER.fullmatch(words[0]):
            values.append(words.popleft())
        options[option] = values
    image = assets._image_in(path, _portable(" ".join(words))) if words else None
    if image is None:
        return None

    def pair(option: str, default: float) -> tuple[float, float]:
        given = [min(max(float(word), -1e6), 1e6) for word in options.get(option, []) if _NUMBER.fullmatch(word)]
        u, v, *_ = *given, default, default
        return u, v

    (across, up), (left, bottom) = pair("-s", 1.0), pair("-o", 0.0)
    sampler = Sampler(wrap_u="clamp", wrap_v="clamp") if options.get("-clamp") == ["on"] else Sampler()
    return Texture(image, sampler, UvTransform((left, 1 - up - bottom), 0.0, (across, up)))  # OBJ's v runs upwards


def _portable(name: str) -> str:
    """Exporters write paths of the artist's own disk; such a file is looked for beside the model instead."""
    path = PureWindowsPath(name.strip('"'))
    return path.name if path.anchor else path.as_posix()
