"""A model's surface, in the form in which a scene hands it to the subsystems."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray


class Model(Struct, frozen=True):
    """Finite points, and triangles that each have an area. They are bytes, so that a model can be hashed."""

    points: bytes  # three float32 for each
    indices: bytes  # three uint32 for each triangle

    def vertices(self) -> NDArray[np.float32]:
        """Return the points, a row for each."""
        return np.frombuffer(self.points, np.float32).reshape(-1, 3)


Models = Mapping[str, Model | None]  # a scene's `model` assets; None for one whose surface could not be read
