"""A recording as a folder of numbered PNGs, with its sound in audio.wav."""

import errno
import re
import wave
from pathlib import Path

import numpy as np
from PIL.Image import Image

from talos.audio.samples import RATE, Floats
from talos.errors import TalosError

_FRAME = re.compile(r"frame_\d+\.png")
_SOUND = "audio.wav"
_MOST_SOUND = 2**30 - 64  # frames: a WAV counts its bytes in 32 bits


class Folder:
    """Writes frame_000000.png and on, beside whatever else the folder holds."""

    def __init__(self, out: Path, sound: bool = False) -> None:
        if out.is_dir():
            if any(_FRAME.fullmatch(path.name) for path in out.iterdir()):
                raise TalosError(f"{out} holds a recording already; record to another folder, or delete its frames")
            if sound and (out / _SOUND).exists():
                raise TalosError(f"{out / _SOUND} exists already; record to another folder, or delete it")
        elif out.exists():
            raise TalosError(f"{out} is a file; name a folder for PNGs, a new .gif or a new .mp4")
        self._out, self._count = out, 0
        self._wave: wave.Wave_write | None = None

    def add(self, picture: Image) -> None:
        path = self._out / f"frame_{self._count:06d}.png"
        # Renaming is atomic, so however the process ends, a file with a frame's name is a whole picture.
        partial = path.with_name(f".{path.name}.part")
        self._out.mkdir(parents=True, exist_ok=True)
        try:
            picture.save(partial, "PNG", compress_level=1)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        self._count += 1

    def add_sound(self, samples: Floats) -> None:
        if self._wave is None:
            self._wave = wave.open(str(self._out / _SOUND), "wb")  # noqa: SIM115 - `close` closes it
            self._wave.setparams((2, 2, RATE, 0, "NONE", ""))
        if self._wave.tell() + len(samples) > _MOST_SOUND:
            raise OSError(errno.EFBIG, f"{_SOUND} is full, at six hours (--no-audio leaves it out)")
        # This rewrites the header too, so the file is whole however the process ends.
        self._wave.writeframes(np.rint(samples * 32767).astype(np.int16).tobytes())

    def close(self) -> None:
        if self._wave is not None:
            self._wave.close()
