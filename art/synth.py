"""A small synthesiser: tones, noise and envelopes as arrays of samples, and Ogg Vorbis files of them."""

import io
import zlib
from collections.abc import Iterable, Sequence

import numpy as np
import soundfile
from numpy.typing import ArrayLike

from art.pictures import Array

RATE = 24_000
# Timbres: the strength of each harmonic.
SINE, FLUTE = (1.0,), (1.0, 0.25, 0.1)
SQUARE = tuple(n % 2 / n for n in range(1, 10))
SAW = tuple(1 / n for n in range(1, 17))
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def clock(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def hertz(note: float) -> float:
    """Notes are MIDI's: 60 is middle C."""
    return float(440 * 2 ** ((note - 69) / 12))


def tone(pitch: ArrayLike, seconds: float, timbre: Sequence[float] = SINE, mellowing: float = 0) -> Array:
    """Sound one frequency, or glide through several. With `mellowing` the higher harmonics die first, as a string's."""
    time, stops = clock(seconds), np.log(np.atleast_1d(pitch))
    frequency = np.exp(np.interp(time, np.linspace(0, seconds, len(stops)), stops))
    angle = 2 * np.pi * (frequency.cumsum() - frequency[0]) / RATE
    heard = [(n, level) for n, level in enumerate(timbre, 1) if level and n * frequency.max() < 0.45 * RATE]
    return together(*(level * np.sin(n * angle) * np.exp(-mellowing * (n - 1) * time) for n, level in heard))


def noise(seconds: float, low: float, high: float, seed: int = 0) -> Array:
    """Return noise between two frequencies, which loops, and is about as loud as a tone."""
    count = round(seconds * RATE)
    frequency = np.fft.rfftfreq(count, 1 / RATE).clip(1e-3)
    band = 1 / np.sqrt((1 + (low / frequency) ** 6) * (1 + (frequency / high) ** 6))
    wave = np.fft.irfft(np.fft.rfft(np.random.RandomState(seed).randn(count)) * band, count)
    return 0.5 * wave / float(wave.std())


def struck(wave: Array, decay: float = 5, attack: float = 0.003) -> Array:
    """Start a sound without a click, let it die away by e to the `decay`, and end it in silence."""
    share = np.linspace(0, 1, len(wave))
    edges = np.minimum(np.arange(len(wave)) / (attack * RATE), 1) * np.minimum(6 * (1 - share), 1)
    shaped: Array = wave * edges * np.exp(-decay * share)
    return shaped


def bell(note: float, seconds: float) -> Array:
    """Return struck metal, whose overtones are not harmonics."""
    partials = ((1, 1, 5), (2, 0.35, 8), (2.76, 0.22, 11), (5.4, 0.08, 18))
    heard = [(hertz(note) * ratio, *rest) for ratio, *rest in partials if hertz(note) * ratio < 0.45 * RATE]
    return together(*(level * struck(tone(pitch, seconds), decay) for pitch, level, decay in heard))


def arranged(sounds: Iterable[tuple[float, Array]], loop: float = 0) -> Array:
    """Add up sounds that start at given seconds. In a `loop` of so many seconds, what runs over comes round again."""
    placed = [(round(start * RATE), wave) for start, wave in sounds]
    mix = np.zeros(round(loop * RATE) or max(start + len(wave) for start, wave in placed))
    for start, wave in placed:
        mix[(start + np.arange(len(wave))) % len(mix)] += wave
    return mix


def together(*waves: Array) -> Array:
    return arranged((0, wave) for wave in waves)


def ogg(wave: Array, peak: float) -> bytes:
    """Return a file whose loudest sample is about `peak`."""
    file = io.BytesIO()
    soundfile.write(file, wave * (peak / np.abs(wave).max()), RATE, format="OGG", compression_level=0.7)
    return _renumbered(file.getvalue())


def _renumbered(data: bytes) -> bytes:
    """The encoder numbers a stream by chance. Number it 1, so that the same sound gives the same file."""
    pages, start = [], 0
    while start < len(data):
        body = start + 27 + data[start + 26]
        page = bytearray(data[start : body + sum(data[start + 27 : body])])
        page[14:18], page[22:26] = (1).to_bytes(4, "little"), bytes(4)
        # Ogg's checksum is zlib's with the bits in the other order, and without its two inversions.
        checksum = zlib.crc32(page.translate(_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
        page[22:26] = checksum.to_bytes(4, "big").translate(_REVERSED)
        pages.append(page)
        start += len(page)
    return b"".join(pages)
