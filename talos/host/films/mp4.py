"""A recording as H.264 and AAC in an MP4, through PyAV, which the `video` extra installs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from PIL.Image import Image

from talos.audio.samples import RATE, Floats
from talos.errors import TalosError

_SLOWEST, _FASTEST = 0.01, 1000
_BT709 = 1  # FFmpeg's number for HD video's primaries and matrix
_SRGB = 13  # and for sRGB's transfer curve
_QUALITY = {"crf": "18", "preset": "veryfast"}
_SOUND_BITS = 192_000  # a second


class Mp4:
    """An MP4 cannot be played until its index is written, so it gets its name only when it is closed."""

    def __init__(self, out: Path, fps: float, sound: bool = False) -> None:
        if not _SLOWEST <= fps <= _FASTEST:
            raise TalosError(f"an MP4 plays from {_SLOWEST:g} to {_FASTEST} frames a second, not {fps:g}; change --fps")
        try:
            import av
        except ImportError:
            raise TalosError(
                'an .mp4 needs the video extra: pip install "talos-engine[video]"; or record a .gif or a folder'
            ) from None
        if "libx264" not in av.codecs_available:
            raise TalosError("this build of av cannot write H.264; install its wheel: pip install --only-binary av av")
        self._av: Any = av
        self._out, self._partial = out, out.with_name(f".{out.name}.part")
        self._rate, self._count = Fraction(fps).limit_denominator(1001), 0
        self._container: Any = None
        self._video: Any = None
        self._audio: Any = None
        self._sound, self._heard = sound, 0

    def add(self, picture: Image) -> None:
        # 4:2:0, which is what players take, needs even sides.
        pixels = np.pad(np.asarray(picture), ((0, picture.height % 2), (0, picture.width % 2), (0, 0)), "edge")
        with self._writing():
            if self._container is None:
                self._open(pixels.shape[1], pixels.shape[0])
            frame = self._av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
            frame.pts, frame.time_base = self._count, 1 / self._rate
            self._container.mux(self._video.encode(frame))
        self._count += 1

    def add_sound(self, samples: Floats) -> None:
        if self._container is not None and len(samples):
            with self._writing():
                frame = self._av.AudioFrame.from_ndarray(np.ascontiguousarray(samples.T), "fltp", "stereo")
                frame.sample_rate, frame.pts, frame.time_base = RATE, self._heard, Fraction(1, RATE)
                self._container.mux(self._audio.encode(frame))
            self._heard += len(samples)

    def close(self) -> None:
        if self._container is not None:
            with self._writing():
                self._container.mux(self._video.encode())
                if self._heard:
                    self._container.mux(self._audio.encode())
                self._container.close()
                self._partial.replace(self._out)
            self._container = None

    def _open(self, width: int, height: int) -> None:
        """Declare every stream; none can be added once a packet is written."""
        self._out.parent.mkdir(parents=True, exist_ok=True)
        # Absolute, or FFmpeg would take what precedes a colon in the name for a protocol.
        self._container = self._av.open(str(self._partial.absolute()), "w", "mp4", {"movflags": "+faststart"})
        self._video = self._container.add_stream("libx264", self._rate, _QUALITY)
        codec = self._video.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace, codec.color_primaries, codec.color_trc = _BT709, _BT709, _SRGB
        if self._sound:
            self._audio = self._container.add_stream("aac", RATE, layout="stereo", bit_rate=_SOUND_BITS)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Leave no unplayable file behind a failure."""
        try:
            yield
        except (self._av.FFmpegError, OSError) as error:
            container, self._container = self._container, None
            with suppress(self._av.FFmpegError, OSError):
                if container is not None:
                    container.close()
            with suppress(OSError):
                self._partial.unlink()
            raise OSError(error.errno, error.strerror) from None
