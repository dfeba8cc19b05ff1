"""Mesa forgives what stricter drivers, such as Apple's, refuse. So the shaders also go before Khronos's compiler."""

import os
import shutil
import subprocess
from importlib.resources import files

import moderngl
import pytest
from PIL import Image

from talos import Animator, Label, Light, Material, Mesh, Particles, Sprite
from talos.assets.materials import MAPS
from talos.render import programs

OWN = "void vertex(inout Vertex v) { v.position.x += time; }\nvoid fragment(inout Fragment f) { discard; }\n"


@pytest.mark.parametrize("antialias", ["msaa", "fxaa"])
def test_every_shader_is_strict_glsl_330_core(opengl, project, mannequin, monkeypatch, tmp_path, antialias):
    if not shutil.which("glslangValidator"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("glslang not found: apt-get install glslang-tools")
    sources, names, compile_, read = [], set(), moderngl.Context.program, programs._file
    monkeypatch.setattr(programs, "_file", lambda name: names.add(f"{name}.glsl") or read(name))
    monkeypatch.setattr(moderngl.Context, "program", lambda gl, **two: sources.append(two) or compile_(gl, **two))
    monkeypatch.setattr(moderngl.VertexArray, "render", lambda *_, **__: None)  # which is where the time would go
    monkeypatch.setattr("talos.render.lighting.is_software", lambda gl: antialias == "fxaa")
    project.write("own.glsl", OWN)
    project.write("effect.glsl", "vec3 effect(vec2 uv) { return scene(uv) * scene_depth(uv); }")
    Image.new("RGB", (8, 4)).save(project.root / "map.png")
    sky = {"preset": "night"} if antialias == "msaa" else {"atmosphere": {}}
    effects = [*({"kind": kind} for kind in ("bloom", "grade", "vignette")), {"kind": "shader", "path": "effect.glsl"}]
    project.scene(environment={"sky": sky, "effects": effects}, render={"antialias": antialias})
    game = project.load()
    mapped = Material(alpha_mode="mask", double_sided=True, **{f"{name}_texture": "map.png" for name in MAPS})
    game.spawn(Mesh("cube", mapped), Light(), Label("a"), Particles(prewarm=True))
    game.spawn(Mesh("gem", Material(shader="own.glsl")), Sprite("map.png", lit=True, cast_shadow=True))
    game.spawn(Mesh("sphere", Material(shading="vertex", opacity=0.5)))
    game.spawn(Mesh(mannequin(), mapped), Animator())
    game.step()
    game.hud["score"], game._darkness = 1, 0.5
    game.photos.frame(width=64, height=48, ids=True, overlays=["bounds"])
    assert names == {each.name for each in (files("talos.render") / "shaders").iterdir()}
    paths = []
    for number, stages in enumerate(sources):
        for stage, text in stages.items():
            paths.append(tmp_path / f"{number}.{stage[:4]}")
            paths[-1].write_text(text)
    run = subprocess.run(["glslangValidator", *paths], capture_output=True, text=True, check=False)
    assert run.returncode == 0 and "WARNING" not in run.stdout, run.stdout
