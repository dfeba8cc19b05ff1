"""What a scene is likely to draw later, going by its entities, its prefabs and the names in its code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.render.components import Light, Mesh
from talos.render.renderer import Forecast

if TYPE_CHECKING:
    from talos.game import Game


def forecast(game: Game) -> Forecast:
    """Return what a window's renderer should have ready before play begins."""
    blueprints = game._level.blueprints
    names = game._modules.mentions | {cls.__name__ for cls in blueprints.classes}
    meshes: dict[int, Mesh] = {}  # prefabs share the components that are alike
    waiting = list(blueprints.prefabs.values())
    while waiting:
        blueprint = waiting.pop()
        waiting += blueprint.children
        meshes |= {id(use): use.value for use in blueprint.components if isinstance(use.value, Mesh)}
    debugs = "debug" in names
    return Forecast(list(meshes.values()), lamps=Light.__name__ in names, lines=debugs, text=debugs or "Label" in names)
