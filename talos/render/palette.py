"""Turns the symbols in `Mesh` columns into the numbers that kernels pack."""

import numpy as np
from numpy.typing import NDArray

from talos.assets.colors import linear
from talos.assets.materials import material_of
from talos.ecs import Columns, symbol_of, value_of
from talos.render.components import BUILT_IN_MESHES, Mesh
from talos.render.packing import SURFACE_FLOATS

MESHES = sorted(BUILT_IN_MESHES, key=symbol_of)
MESH_SYMBOLS = np.array([symbol_of(name) for name in MESHES], np.int64)


class Palette:
    """The materials met so far. `symbols` is sorted, and `surfaces` has a row for each."""

    def __init__(self) -> None:
        self.symbols = np.zeros(0, np.int64)
        self.surfaces = np.zeros((0, SURFACE_FLOATS), np.float32)

    def learn(self, meshes: Columns) -> None:
        """Add the materials in these columns, which moves the others' rows. Raises TalosError for a wrong name."""
        for symbol in np.setdiff1d(meshes.asset, MESH_SYMBOLS).tolist():
            Mesh(value_of(symbol))
        new = np.setdiff1d(meshes.material, self.symbols)
        surfaces = np.concatenate([self.surfaces, *(_surface(symbol) for symbol in new.tolist())])
        symbols = np.concatenate([self.symbols, new])
        order = symbols.argsort()
        self.symbols, self.surfaces = symbols[order], surfaces[order]


def _surface(symbol: int) -> NDArray[np.float32]:
    m = material_of(value_of(symbol))
    return np.array([[*linear(m.base_color), m.checker, *linear(m.emissive), m.roughness, m.metallic]], np.float32)
