"""Draws a few pixels with each of a game's own shaders, since only a driver can say whether one compiles."""

from contextlib import closing
from typing import TYPE_CHECKING

from talos.errors import TalosError
from talos.render.components import Mesh
from talos.render.instances import distinct_meshes
from talos.render.layer import Shot

if TYPE_CHECKING:
    from talos.game.game import Game

_SIZE = (16, 16)


def prove_shaders(game: "Game") -> None:
    """Raise `TalosError`, with the file and line, for a shader that cannot be drawn with."""
    if not any(kind == "shader" for kind, _ in game.assets._files):
        return
    from talos.render.offscreen import Offscreen

    try:
        offscreen = Offscreen(game, game.meta)
    except TalosError:  # with no OpenGL no shader is ever compiled
        return
    meshes, waiting = distinct_meshes(game.world), list(game._level.blueprints.prefabs.values())
    for blueprint in waiting:
        waiting += blueprint.children
        meshes += [use.value for use in blueprint.components if isinstance(use.value, Mesh)]
    with closing(offscreen):
        for mesh in meshes:
            if mesh.material != "" and game.assets._material(mesh.material).shader is not None:
                offscreen.take(Shot(_SIZE, preview=mesh, hud=False))
        offscreen.take(Shot(_SIZE, hud=False))
