"""What one picture holds, as plain arrays: all that the OpenGL side knows of a game."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from talos.camera.lens import Lens
from talos.scene.look import Environment

# A row of floats for each instance: position, roughness; rotation; scale, metallic; colour, checker; emissive.
INSTANCE_FLOATS = 19
MOST_LAMPS = 16

HudLine = tuple[str, str, str]  # anchor, label, text


@dataclass(frozen=True)
class Batch:
    """Every instance of one mesh. The first `casters` rows cast shadows; `changed` differ from the last frame's."""

    mesh: str
    rows: NDArray[np.float32]
    casters: int
    changed: range
    veiled: bool = False  # these are faded by the frame's `fade`, but their shadows are not


@dataclass(frozen=True)
class Frame:
    lens: Lens
    environment: Environment
    batches: Sequence[Batch]
    lamps: NDArray[np.float32]  # (n, 3, 4): lamp_place, lamp_light and lamp_cone of shaders/lighting.glsl
    hud: Sequence[HudLine]
    fade: float = 0.0
    darkness: float = 0.0  # of the whole picture, HUD and all


@dataclass
class Stats:
    """What a frame cost. Triangles and draw calls count every pass."""

    draw_calls: int = 0
    instances: int = 0
    triangles: int = 0
    ms: float = 0.0
