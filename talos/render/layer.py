"""What a picture is asked to hold, and how each kind of thing that is not a mesh takes its part in drawing it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Literal, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.ecs import slot_of

if TYPE_CHECKING:
    import moderngl

    from talos.camera.lens import Floats, Lens
    from talos.core.app import App
    from talos.render.components import Mesh
    from talos.render.frame import Stats
    from talos.render.poses import History
    from talos.ui.plugin import UiPlugin
    from talos.ui.ui import Ui

# In the order in which they are drawn. The painter binds the target and sets this state before each layer draws:
#   shadow       depth only, once for each cascade; depth test and writes, no culling
#   opaque       linear light; depth test and writes, back faces culled
#   transparent  linear light, after the sky; depth test but no writes, premultiplied blending, no culling
#   overlay      screen colours, after tone mapping; tested against the world's depth, premultiplied blending
#   screen       screen colours at the target's full size; no depth, premultiplied blending
#   ids          only when a buffer is wanted: write `out uint id` from `ids_of`; depth test and writes, no culling
Stage = Literal["shadow", "opaque", "transparent", "overlay", "screen", "ids"]


@dataclass(frozen=True)
class Shot:
    """One picture to take."""

    size: tuple[int, int]
    lens: Lens | None = None  # None: the game's own camera, with its shake and its fades
    only: Sequence[int] | None = None  # the handles of the entities to draw, children listed too; None: all
    preview: Mesh | None = None  # drawn alone at the origin, in place of the world and its lamps
    lines: NDArray[np.float32] | None = None  # for the overlay stage, as render/lines.py takes them
    depth: bool = False
    ids: bool = False
    hud: bool = True  # and the UI's screens
    ui_only: bool = False  # the screens alone, over a flat colour
    fog: bool = True
    detail: float = 1.0  # under 1, the world is drawn smaller and stretched; the screen stage stays sharp


@dataclass(frozen=True)
class Buffers:
    """What was asked for beside the colours, top row first."""

    depth: NDArray[np.float32] | None = None  # as OpenGL has it: 0 at the near plane, 1 at the far one and the sky
    ids: NDArray[np.uint32] | None = None  # 0 where there is no entity
    handles: Mapping[int, int] = field(default_factory=dict)  # of each value in `ids`


@dataclass(frozen=True)
class Pass:
    """One drawing of a stage."""

    lens: Lens  # the camera's, in every stage
    clip: Floats  # world to clip space: the sun's in a shadow pass, else the camera's
    size: tuple[int, int]  # of the viewport
    uniforms: Mapping[str, ArrayLike]  # `clip`, `eye` and all that lighting.glsl takes; for `programs.assign`
    defines: Mapping[str, int]  # what lighting.glsl is to be built with; keep a program for each set met
    stats: Stats  # add to its draw calls and triangles


class Layer(Protocol):
    """Draws one kind of thing. It is made as `Class(app, gl, history)` when first wanted; `history` may be None."""

    def gather(self, shot: Shot) -> None:
        """Read the world, `app.alpha` of the way through the tick, once for each picture. `shot.lens` is set."""

    def draw(self, stage: Stage, view: Pass) -> None:
        """Draw what belongs to this stage, if anything. Texture units 14 and 15 are the lighting's."""


@dataclass(frozen=True)
class LayerRow:
    home: str  # "module:Class"
    wanted: Callable[[App, Shot], bool]

    def make(self, app: App, gl: moderngl.Context, history: History | None) -> Layer:
        module, _, name = self.home.partition(":")
        layer: Layer = getattr(import_module(module), name)(app, gl, history)
        return layer


def having(module: str, component: str) -> Callable[[App, Shot], bool]:
    """Return a test of whether any entity has a component, which does not import it: unimported, none has."""

    def wanted(app: App, shot: Shot) -> bool:
        cls = getattr(sys.modules.get(module), component, None)
        return cls is not None and shot.preview is None and len(app.world.query(cls)) > 0

    return wanted


def ui_of(app: App) -> Ui | None:
    """Return a game's UI, without waking it."""
    plugin = cast("UiPlugin | None", app._plugins.get("ui"))
    return None if plugin is None else plugin.ui


def ids_of(handles: NDArray[np.int64]) -> NDArray[np.uint32]:
    """Return what stands for each entity in the id buffer."""
    return np.asarray(slot_of(handles) + 1, np.uint32)


def _whole(shot: Shot) -> bool:
    return shot.only is None and shot.preview is None


def _sketched(app: App, shot: Shot) -> bool:
    return _whole(shot) and bool(app._sketch)


_labelled = having("talos.render.label", "Label")
LINES = LayerRow("talos.render.lines:LineLayer", lambda app, shot: shot.lines is not None or _sketched(app, shot))
TEXT = LayerRow("talos.render.lettering:TextLayer", lambda app, shot: _labelled(app, shot) or _sketched(app, shot))

# Within a stage these draw after the meshes, in this order.
LAYERS: tuple[LayerRow, ...] = (
    LayerRow("talos.render.sprites:SpriteLayer", lambda app, shot: "sprites" in app._plugins and shot.preview is None),
    LayerRow("talos.render.particles:ParticleLayer", lambda app, shot: "particles" in app._plugins and _whole(shot)),
    LINES,
    TEXT,
)  # fmt: skip
