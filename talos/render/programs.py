"""Builds shader programs from the .glsl files, and sets their uniforms."""

import re
from collections.abc import Mapping
from importlib.resources import files

import moderngl
import numpy as np
from numpy.typing import ArrayLike

from talos.render.frame import Stats

_INCLUDE = re.compile(r'^#include "(\w+)\.glsl"$', re.MULTILINE)


def build(gl: moderngl.Context, name: str, **defines: int) -> moderngl.Program:
    """Compile shaders/NAME.glsl, which holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`."""
    header = "#version 330 core\n" + "".join(f"#define {key} {int(value)}\n" for key, value in defines.items())
    source = _source(name)
    return gl.program(
        vertex_shader=f"{header}#define VERTEX\n{source}", fragment_shader=f"{header}#define FRAGMENT\n{source}"
    )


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


def _source(name: str) -> str:
    text = (files("talos.render") / "shaders" / f"{name}.glsl").read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda match: _source(match[1]), text)


class ScreenPass:
    """A program that covers the viewport."""

    def __init__(self, gl: moderngl.Context, name: str, **defines: int) -> None:
        self._program = build(gl, name, **defines)
        self._triangle = gl.vertex_array(self._program, [])

    def draw(self, uniforms: Mapping[str, ArrayLike], stats: Stats) -> None:
        assign(self._program, uniforms)
        self._triangle.render(vertices=3)
        stats.draw_calls += 1
