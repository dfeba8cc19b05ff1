"""Draws a game: reads its world, its view and its HUD into a frame, and has the painter paint it."""

from __future__ import annotations

from time import perf_counter
from typing import TYPE_CHECKING

from talos.camera.lens import Lens
from talos.camera.plugin import CameraPlugin, Framing
from talos.core.hierarchy import generations
from talos.core.view import View
from talos.render.frame import Frame, Stats
from talos.render.instances import Instances
from talos.render.lamps import gather_lamps
from talos.render.painter import Painter
from talos.scene.environment import environment_of

if TYPE_CHECKING:
    import moderngl

    from talos.core.app import App
    from talos.render.poses import History
    from talos.scene.meta import Meta


class Renderer:
    """One scene's renderer in one context, which must be current whenever it is used.

    With a `history` it plays in real time, between ticks. Without, it shows the world exactly as it stands.
    """

    def __init__(self, app: App, meta: Meta, gl: moderngl.Context, history: History | None = None) -> None:
        self._app, self.meta, self._real_time = app, meta, history is not None
        self._instances = Instances(app.world, history)
        self._painter = Painter(gl, meta.render, app, self._real_time)
        self.software = self._painter.software
        self.stats = Stats()

    def draw(self, target: moderngl.Framebuffer, size: tuple[int, int], detail: float = 1.0) -> None:
        """Draw the moment of the last `app.draw(alpha)` into `target`, and report the cost to the profiler."""
        app, started = self._app, perf_counter()
        view, jolt, veiled, fade = self._framing()
        lens = Lens(view, size[0] / size[1], jolt)
        family = [handle for level in generations(app.world, veiled) for handle in level] if veiled else []
        batches = self._instances.gather(app.alpha, family)
        lamps = gather_lamps(app.world, lens)
        frame = Frame(lens, environment_of(app), batches, lamps, app.hud.lines(), fade, app.darkness)
        gathered = perf_counter()
        self.stats = stats = self._painter.draw(frame, target, size, detail)
        app.profiler.log += ("render.gather", "", started, gathered, "render.paint", "", gathered, perf_counter())
        app.profiler.counters.update(draw_calls=stats.draw_calls, instances=stats.instances, triangles=stats.triangles)
        self.finished(started)

    def finished(self, started: float) -> None:
        """Note the frame's cost as of now. Software OpenGL does its work only once the picture is asked for."""
        self.stats.ms = self._app.profiler.rendered(started)

    def _framing(self) -> Framing:
        camera = self._app.plugin(CameraPlugin)
        if camera is None:
            return Framing(self._app.world.resource(View))
        moving = self._real_time and not self._app.paused
        return camera.overridden(camera.drawn(self._app.alpha) if moving else camera.framing())
