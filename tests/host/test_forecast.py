import pytest

from talos import Light
from talos.host.forecast import forecast
from talos.render.context import open_offscreen
from talos.render.layer import Shot
from talos.render.poses import History
from talos.render.renderer import Renderer

SIZE = (64, 48)
GHOST = {"type": "mesh", "props": {"asset": "sphere", "material": {"opacity": 0.5, "shading": "vertex"}}}


def test_nothing_that_a_scene_foretells_is_compiled_in_mid_play(opengl, project, monkeypatch):
    project.write("main.py", "def setup(game):\n    game.debug.clear()\n")
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"\n')
    lantern = {"components": [{"type": "light"}], "children": [{"components": [GHOST]}]}
    project.scene(project.entity("behind", position=(0, 0, 900), mesh={"asset": "gem"}), prefabs={"lantern": lantern})
    game, gl = project.load(), open_offscreen()
    with gl:
        renderer, target = Renderer(game, game.meta, gl, History(game)), gl.simple_framebuffer(SIZE)
        before = game.state_hash()
        renderer.warm(target, SIZE, forecast(game))
        assert game.state_hash() == before and not len(game.world.query(Light))
        monkeypatch.setattr(type(gl), "program", lambda *_, **__: pytest.fail("a shader was compiled"))
        renderer.draw(target, Shot(SIZE))
        game.instantiate("lantern")
        game["behind"].position = (0, 0, 0)
        game.debug.line((0, 0, 0), (1, 1, 1))
        game.debug.text("boo")
        renderer.draw(target, Shot(SIZE))
        assert renderer.stats.instances == 2
    gl.release()
