"""What a bake is made from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Volume:
    """A box that gives the floor in it an area id, or with `BLOCKED` takes it away. The last of several wins."""

    matrix: NDArray[np.float64]  # (4, 4): `matrix @ (x, y, z, 1)` takes the cube from -0.5 to 0.5 to the world
    area: int
