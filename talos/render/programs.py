"""Builds shader programs from the .glsl files, and sets their uniforms."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import moderngl
import numpy as np
from numpy.typing import ArrayLike

from talos.errors import TalosError
from talos.render.frame import Stats

_INCLUDE = re.compile(r'^#include "(\w+)\.glsl"$', re.MULTILINE)
_SAMPLER_2D = 0x8B5E
_UNIFORM = re.compile(r"\buniform\s+(?:(?:low|medium|high)p\s+)?\w+\s+([^;]+);")
# Each of a user's files is numbered from a multiple of this, since drivers differ in all else that they say of a place.
_LINES = 100_000
_PLACE = re.compile(r"^\D*\d+[:(]([1-9]\d{5})\)?(?:\(\d+\))? ?: ?(.*)$", re.MULTILINE)


def build(gl: moderngl.Context, name: str, **defines: int) -> moderngl.Program:
    """Compile shaders/NAME.glsl, which holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`."""
    return build_custom(gl, name, {}, **defines)


def build_custom(
    gl: moderngl.Context, name: str, own: Mapping[str, tuple[str, str]], **defines: int
) -> moderngl.Program:
    """Like `build`, with a user's (path, text) for each include named in `own`. TalosError gives its file and line."""
    texts = {key: f"#line {n * _LINES + 1}\n{text}\n#line 1" for n, (key, (_, text)) in enumerate(own.items(), 1)}
    header = "#version 330 core\n" + "".join(f"#define {key} {int(value)}\n" for key, value in defines.items())
    source = _source(name, texts).encode("ascii", "replace").decode()  # some drivers refuse an accent in a comment
    try:
        return gl.program(
            vertex_shader=f"{header}#define VERTEX\n{source}", fragment_shader=f"{header}#define FRAGMENT\n{source}"
        )
    except moderngl.Error as error:
        if not own:
            raise
        raise TalosError(_blame(str(error), [path for path, _ in own.values()])) from None


def declared_uniforms(source: str) -> list[str]:
    """Return the names of the uniforms in some GLSL, whether or not the compiler would find them used."""
    lists = (re.sub(r"\([^)]*\)", "", names) for names in _UNIFORM.findall(source))
    return [name for names in lists for name in re.findall(r"(?:^|,)\s*(\w+)", names)]


def assign_own(
    program: moderngl.Program, uniforms: Mapping[str, float | tuple[float, ...]], path: str, samplers: bool = False
) -> None:
    """Set a user's uniforms, whose shapes are checked: numbers, or with `samplers` texture units.

    A colour of three numbers fills a vec4, with an alpha of 1.
    """
    for name, value in uniforms.items():
        uniform = program.get(name, None)
        if not isinstance(uniform, moderngl.Uniform):
            continue
        wanted, numbers = uniform.dimension * uniform.array_length, np.atleast_1d(value)
        if (len(numbers), wanted) == (3, 4):
            numbers = np.append(numbers, 1.0)
        is_sampler = getattr(uniform, "gl_type", 0) == _SAMPLER_2D
        if len(numbers) != wanted or is_sampler != samplers:
            takes = "a texture" if is_sampler else f"{wanted} number{'s' * (wanted > 1)}"
            raise TalosError(f'{path}: the uniform "{name}" takes {takes}, not {"a texture" if samplers else value}')
        is_float = getattr(uniform, "fmt", "f").endswith("f")
        uniform.write(numbers.astype(np.float32 if is_float else np.int32).tobytes())


def assign(program: moderngl.Program, uniforms: Mapping[str, ArrayLike]) -> None:
    """Set those of `uniforms` that the program uses. An int sets an int or a sampler; a matrix is given by rows."""
    for name, value in uniforms.items():
        uniform = program.get(name, None)
        if not isinstance(uniform, moderngl.Uniform):
            continue
        if isinstance(value, int):
            uniform.value = value
        else:
            array = np.asarray(value, np.float32)
            data = (array.T if uniform.dimension == 16 else array).tobytes()
            uniform.write(data[: uniform.array_length * uniform.dimension * 4])


def _source(name: str, own: Mapping[str, str]) -> str:
    if name in own:
        return own[name]
    if name == "own":  # where a user's GLSL goes, in a program that has none
        return ""
    return _INCLUDE.sub(lambda match: _source(match[1], own), _file(name))


@cache
def _file(name: str) -> str:
    return (files("talos.render") / "shaders" / f"{name}.glsl").read_text(encoding="utf-8")


def _blame(log: str, paths: list[str]) -> str:
    """Return the first error in a compiler's log, as of the user's file."""
    for line, message in _PLACE.findall(log):
        if "warning" not in message.lower() and int(line) // _LINES <= len(paths):
            return f"{paths[int(line) // _LINES - 1]}, line {int(line) % _LINES}: {message.strip()}"
    first = next((line for line in log.splitlines() if "error" in line.lower()), log)
    return f"{', '.join(paths)} does not compile: {first.strip()}"


class ScreenPass:
    """A program that covers the viewport."""

    def __init__(self, gl: moderngl.Context, name: str, **defines: int) -> None:
        self._program = build(gl, name, **defines)
        self._triangle = gl.vertex_array(self._program, [])

    def draw(self, uniforms: Mapping[str, ArrayLike], stats: Stats) -> None:
        assign(self._program, uniforms)
        self._triangle.render(vertices=3)
        stats.draw_calls += 1
