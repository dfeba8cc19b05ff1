"""Reads WAV, Ogg, FLAC and MP3 files: a short one whole, a long one piece by piece as it plays."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soundfile
from numpy.typing import NDArray

from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets

Samples = NDArray[np.float32]  # a row for each frame, of one channel or two

LONGEST_WHOLE = 10.0  # seconds
_SLOWEST, _FASTEST = 1000, 384_000  # frames a second
_UNKNOWN = 2**62  # libsndfile gives a length above this for a file whose end it cannot find
_EXCERPTS, _PIECE = 8, 8192
_WILDEST = 16.0  # a file of floats may hold anything


@dataclass(frozen=True, eq=False)
class Sound:
    """A streamed sound has no `samples`, and its levels are those of a few excerpts."""

    path: Path
    rate: int
    frames: int
    channels: int
    rms: float
    peak: float
    samples: Samples | None

    @property
    def seconds(self) -> float:
        return self.frames / self.rate


def read_sound(assets: "Assets", path: Path) -> Sound:
    """Return the sound in a file, at the file's own rate."""
    with _decoding(), soundfile.SoundFile(path) as file:
        rate, frames = file.samplerate, file.frames
        if not _SLOWEST <= rate <= _FASTEST:
            raise TalosError(f"has {rate:,} samples a second; export it with {_SLOWEST:,} to {_FASTEST:,}")
        if frames >= _UNKNOWN:
            raise TalosError("has no end that can be found, as if it were cut short; export it again")
        whole = frames <= LONGEST_WHOLE * rate
        heard = _read(file, frames) if whole else np.concatenate(list(_excerpts(file)))
    if not len(heard):
        raise TalosError("holds no samples; export it again")
    rms, peak = float(np.sqrt(np.mean(np.square(heard, dtype=np.float64)))), float(np.abs(heard).max())
    return Sound(path, rate, len(heard) if whole else frames, heard.shape[1], rms, peak, heard if whole else None)


class Stream:
    """Decodes a sound just ahead of one voice. A loop's frames are numbered on past its end."""

    def __init__(self, sound: Sound, loop: bool) -> None:
        self._sound, self._loop = sound, loop
        with _decoding():
            self._file = soundfile.SoundFile(sound.path)
        self._first, self._held = 0, np.zeros((0, sound.channels), np.float32)
        if (self._file.samplerate, self._file.frames) != (sound.rate, sound.frames):
            self.close()
            raise TalosError("has changed since the scene was loaded; load the scene again")

    def read(self, first: int, count: int) -> Samples:
        """Return `count` frames from `first` on, with silence where the sound has none."""
        if not self._first <= first <= self._first + len(self._held):
            self._first, self._held = first, self._held[:0]
        self._first, self._held = first, self._held[first - self._first :]
        while len(self._held) < count:
            self._held = np.concatenate([self._held, self._piece(first + len(self._held))])
        return self._held[:count]

    def close(self) -> None:
        self._file.close()

    def _piece(self, first: int) -> Samples:
        sound = self._sound
        first = first % sound.frames if self._loop and first >= 0 else first
        if not 0 <= first < sound.frames:
            return np.zeros((-first if first < 0 else _PIECE, sound.channels), np.float32)
        piece = np.zeros((min(_PIECE, sound.frames - first), sound.channels), np.float32)
        with _decoding():
            if self._file.tell() != first:
                self._file.seek(first)
            decoded = _read(self._file, len(piece))
        piece[: len(decoded)] = decoded[:, : sound.channels]  # an MP3 can be shorter than it says
        return piece


def _excerpts(file: soundfile.SoundFile) -> Iterator[Samples]:
    for index in range(_EXCERPTS):
        file.seek(file.frames * index // _EXCERPTS)
        yield _read(file, _PIECE)


def _read(file: soundfile.SoundFile, frames: int) -> Samples:
    samples: Samples = file.read(frames, "float32", always_2d=True)
    samples = np.nan_to_num(samples, copy=False).clip(-_WILDEST, _WILDEST)
    # Formats disagree on the order of surround channels, so no channel is taken for a side.
    return samples if samples.shape[1] <= 2 else samples.mean(axis=1, keepdims=True)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".")
        raise TalosError(f"cannot be read as a sound ({cause}); export it as WAV, Ogg, FLAC or MP3") from None
    except (TypeError, ValueError):  # soundfile takes a name that ends in .raw to mean samples with no header
        raise TalosError("cannot be read as a sound; export it as WAV, Ogg, FLAC or MP3") from None
