"""Captures on the wire, and the last picture that was drawn."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from time import perf_counter
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from talos import wire
from talos.api.source import Stamped
from talos.errors import TalosError

if TYPE_CHECKING:
    from PIL.Image import Image

    from talos.api.feed import Feed
    from talos.capture.photo import Photo
    from talos.game import Game

Finish = Callable[[], wire.CaptureResponse]
_LONGEST_PICTURE = 20.0  # seconds; a game that has been at one for longer is taken to be stuck


class Pictures:
    """Draws on the game's thread, and leaves as much of the compressing as it can to others."""

    def __init__(self, game: Game, feed: Feed) -> None:
        self._game, self._feed = game, feed
        self._last: tuple[Image, wire.StateStamp] | None = None
        self._encoded: tuple[Image, bytes] | None = None
        self._encoding = threading.Lock()
        self._busy_until = float("-inf")

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Surround the drawing of a picture, on the game's thread."""
        self._busy_until = perf_counter() + _LONGEST_PICTURE
        try:
            yield
        finally:
            self._busy_until = perf_counter()

    def delayed(self, seconds: float) -> bool:
        """Whether a picture has had the game's thread within the last `seconds`. Any thread may ask."""
        return perf_counter() - seconds < self._busy_until

    def keep(self, image: Image, frame: int) -> None:
        """Note the latest picture of the game's own view. It is compressed only if someone asks for it."""
        self._last = image, replace(self._feed.state.stamp, frame=frame)

    def last(self) -> Stamped[bytes] | None:
        """Return the latest picture as a PNG. Any thread may call this."""
        if (last := self._last) is None:
            return None
        with self._encoding:
            if self._encoded is None or self._encoded[0] is not last[0]:
                self._encoded = last[0], _png(last[0])
            return Stamped(self._encoded[1], last[1])

    def take(self, request: wire.CaptureRequest, advance: Callable[[int], int]) -> Finish:
        """Draw on the game's thread. Return a function that waits, on any other, for the last of the compressing."""
        with nullcontext() if isinstance(request, wire.ClipCapture) else self.drawing():  # a clip is a step, too
            return self._take(request, advance)

    def _take(self, request: wire.CaptureRequest, advance: Callable[[int], int]) -> Finish:
        from talos.capture.requests import CaptureRequestError
        from talos.render.context import NoOpenGLError

        started, frames = perf_counter(), list[Future[wire.CaptureFrame]]()
        encoder = ThreadPoolExecutor(1, "talos-capture")
        try:
            for photo in self._game.photos._take(request, advance):
                if isinstance(request, wire.ClipCapture) and frames:
                    frames[-1].result()  # so that a clip's pictures never pile up uncompressed
                frames.append(encoder.submit(_encoded, photo))
                if _is_own_view(request):
                    self.keep(photo.image.copy(), photo.frame)  # two threads cannot save one image
        except wire.ApiError:
            raise
        except CaptureRequestError as error:
            raise wire.ApiError("bad_request", str(error)) from None
        except TalosError as error:
            raise wire.ApiError("unsupported" if isinstance(error, NoOpenGLError) else "internal", str(error)) from None
        finally:
            encoder.shutdown(wait=False)
        kind: Any = request.__struct_config__.tag
        elapsed = (perf_counter() - started) * 1000
        return lambda: wire.CaptureResponse(kind, [frame.result() for frame in frames], elapsed)


def _is_own_view(request: wire.CaptureRequest) -> bool:
    if isinstance(request, wire.FrameCapture):
        return not request.overlays and not request.ui_only and request.node is None
    return isinstance(request, wire.ClipCapture) and not request.overlays


def _encoded(photo: Photo) -> wire.CaptureFrame:
    started = perf_counter()
    png = _png(photo.image)
    depth = None if photo.depth is None else photo.depth.astype("<f4").tobytes()
    ids = None if photo.ids is None else photo.ids.astype("<u4").tobytes()
    ms = (perf_counter() - started) * 1000
    perf = replace(photo.perf, encode_ms=ms, total_ms=photo.perf.total_ms + ms)
    entities = None if ids is None else dict(photo.entities)
    return wire.CaptureFrame(photo.frame, *photo.image.size, png, photo.camera, perf, photo.view, depth, ids, entities)


def _png(image: Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
