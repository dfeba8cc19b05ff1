"""Takes a game's photos, in an OpenGL context that it opens for the first and keeps until the scene ends."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, cast

import msgspec

from talos.assets.materials import Material
from talos.camera.lens import Lens
from talos.capture import vantages
from talos.capture.crops import crop_of
from talos.capture.extents import extent
from talos.capture.overlays import overlay_lines
from talos.capture.photo import CapturePerf, Photo, ViewName
from talos.capture.photos import Photos
from talos.capture.requests import (
    AtCapture,
    CaptureBuffers,
    CaptureRequest,
    CaptureRequestError,
    ClipCapture,
    CollidersOverlay,
    FrameCapture,
    MaterialCapture,
    TriggersOverlay,
    ViewsCapture,
)
from talos.capture.vantages import Vantage
from talos.core.hierarchy import generations
from talos.errors import TalosError
from talos.render.components import Mesh
from talos.render.context import NoOpenGLError
from talos.render.layer import Shot, ui_of
from talos.render.offscreen import Offscreen
from talos.scene.reading import convert

if TYPE_CHECKING:
    from talos.camera.plugin import CameraPlugin
    from talos.camera.rigs import Arm
    from talos.game import Game

_PREVIEW_SIDE = 256
_MOST_CLIP_PIXELS = 1_000_000_000  # a minute of 720p at 15 a second fits
_BUFFER_WEIGHT = 4  # a buffer is not compressed, so its pixel counts as this many


class Studio(Photos):
    """`require_idle` refuses a game that is closed or in mid-tick."""

    def __init__(self, game: Game, require_idle: Callable[[str], None]) -> None:
        self._game, self._require_idle = game, require_idle
        self._offscreen: Offscreen | None = None

    def _take(self, request: CaptureRequest, advance: Callable[[int], int] | None = None) -> Iterator[Photo]:
        """Yield the pictures one by one. A clip runs its ticks by `advance`, which returns how many it could."""
        game = self._game
        self._require_idle("capture a picture")
        width, height = (_PREVIEW_SIDE,) * 2 if isinstance(request, MaterialCapture) else game.picture_size
        size = request.width or width, request.height or height
        match request:
            case FrameCapture():
                yield self._cropped(request, size, lambda: self._frame(request, size))
            case ClipCapture():
                yield from self._clip(request, size, advance or game.step)
            case AtCapture():
                yield self._cropped(request, size, lambda: self._at(request, size))
            case ViewsCapture():
                yield from self._views(request, size)
            case MaterialCapture():
                yield self._preview(request, size)

    def _close(self) -> None:
        """Release the context. The next photo opens another."""
        if self._offscreen is not None:
            self._offscreen.close()
            self._offscreen = None

    @property
    def _camera(self) -> CameraPlugin:
        return cast("CameraPlugin", self._game._plugins["camera"])

    def _cropped(self, request: FrameCapture | AtCapture, size: tuple[int, int], take: Callable[[], Photo]) -> Photo:
        if request.node is None:
            return take()
        area = crop_of(ui_of(self._game), request.node, size)  # first, so that a refusal draws nothing
        photo = take()
        return replace(photo, image=photo.image.crop(area))

    def _at(self, request: AtCapture, size: tuple[int, int]) -> Photo:
        self._game._draw()
        vantage = vantages.looking(self._camera.view(), request.pos, request.look, size[0] / size[1])
        return self._photo(self._shot(request, Shot(size, vantage.lens, hud=request.hud), vantage), vantage)

    def _frame(self, request: FrameCapture | ClipCapture, size: tuple[int, int]) -> Photo:
        self._game._draw()
        camera = self._camera
        framing = camera.overridden(camera.framing())
        vantage = Vantage(Lens(framing.view, size[0] / size[1], framing.jolt))
        shot = self._shot(request, Shot(size, hud=request.hud), vantage)
        return self._photo(shot, vantage, arm=camera.arm() if camera.override is None else None)

    def _clip(self, request: ClipCapture, size: tuple[int, int], advance: Callable[[int], int]) -> Iterator[Photo]:
        count, buffers = max(1, round(request.seconds * request.fps)), request.buffers.depth + request.buffers.ids
        if count * size[0] * size[1] * (1 + _BUFFER_WEIGHT * buffers) > _MOST_CLIP_PIXELS:
            raise CaptureRequestError(
                f"a clip of {count} frames at {size[0]}x{size[1]} is too much to hold in memory (the limit is "
                f"{_MOST_CLIP_PIXELS:,} pixels, and a buffer's count {_BUFFER_WEIGHT} times); "
                "ask for less, or use talos run --record"
            )
        yield self._frame(request, size)
        for _ in range(count - 1):
            ticks = max(1, round(1 / request.fps / self._game.dt))
            if advance(ticks) < ticks:  # the run has ended
                return
            yield self._frame(request, size)

    def _views(self, request: ViewsCapture, size: tuple[int, int]) -> Iterator[Photo]:
        game = self._game
        game._draw()
        family = [each for level in generations(game.world, game.entity(request.entity).handle) for each in level]
        volumes = any(isinstance(each, CollidersOverlay | TriggersOverlay) for each in request.overlays)
        for name, vantage in vantages.around(*extent(game, family, volumes), size[0] / size[1]).items():
            shot = self._shot(request, Shot(size, vantage.lens, family, hud=False, fog=False), vantage)
            yield self._photo(shot, vantage, view=name)

    def _preview(self, request: MaterialCapture, size: tuple[int, int]) -> Photo:
        given, vantage = request.material, vantages.of_preview(request.shape, size[0] / size[1])
        try:
            material = given if isinstance(given, str) else convert(given, Material)
            if isinstance(material, str):
                self._game.assets.path(material, "material")  # or a colour's name would pass for a missing asset
            self._game.assets._material(material)
            return self._photo(Shot(size, vantage.lens, preview=Mesh(request.shape, material), hud=False), vantage)
        except NoOpenGLError:
            raise
        except TalosError as error:
            raise CaptureRequestError(f"cannot preview this material: {error}") from None

    def _shot(self, request: FrameCapture | AtCapture | ClipCapture | ViewsCapture, shot: Shot, at: Vantage) -> Shot:
        if isinstance(request, FrameCapture | AtCapture):
            if request.ui_only:
                return replace(shot, ui_only=True)
            if request.node is not None:  # a buffer would not line up with the cropped picture
                request = msgspec.structs.replace(request, buffers=CaptureBuffers())
        lines = overlay_lines(self._game, request.overlays, at.lens, shot.only) if request.overlays else None
        return replace(shot, lines=lines, depth=request.buffers.depth, ids=request.buffers.ids)

    def _photo(self, shot: Shot, vantage: Vantage, arm: Arm | None = None, view: ViewName | None = None) -> Photo:
        game = self._game
        offscreen = self._offscreen = self._offscreen or Offscreen(game, game.meta)
        started = perf_counter()
        image, buffers = offscreen.take(shot)
        total, stats, reading = (perf_counter() - started) * 1000, offscreen.stats, offscreen.readback_ms
        counts = stats.draw_calls, stats.instances, stats.triangles, 0 if shot.lines is None else 2 * len(shot.lines)
        perf = CapturePerf(total - reading, reading, 0.0, total, *counts)
        entities = {value: game._ids.id_of(handle) for value, handle in sorted(buffers.handles.items())}
        return Photo(image, game.frame, vantage.camera(arm), perf, buffers.depth, buffers.ids, entities, view)
