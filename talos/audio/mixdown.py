"""Turns the cues that ticks leave into stereo samples. It is no part of a game's state, and changes none.

Each voice has a cursor of its own here, so sound goes on evenly between cues, however late the next one is.
"""

import logging
import math
from dataclasses import dataclass

import numpy as np

from talos.assets.sounds import Sound, Stream
from talos.audio import rows as r
from talos.audio import samples as s
from talos.audio.plugin import Cue
from talos.errors import TalosError

_BLOCK = 4096  # frames mixed at a time
_MARGINS = 2 * s.REACH + s.SPARE + 1  # frames that a block needs besides those that it passes
log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Source:
    """What a channel plays."""

    sound: Sound
    stream: Stream | None = None
    finishing: bool = False  # the game has seen it end, and it is left to play out


class Mixdown:
    """`follow` each tick's cue, and `render` as many frames as are wanted. One thread may use it at a time."""

    def __init__(self) -> None:
        for kernel in (s.steer, s.add_channels, s.limit):
            kernel.prepare()
        self._channels = np.zeros((0, s.WIDTH))  # those that no longer have a voice are numbered 0
        self._sources: list[_Source] = []
        self._take: object = None
        self._voices, self._places = b"", np.zeros(0, np.int64)  # the last cue's ids, and the channel of each
        self._bank, self._used = np.zeros(0, np.float32), 0
        self._offsets: dict[Sound, int] = {}
        self._mix, self._gains = np.zeros((_BLOCK + s.LOOK_AHEAD, 2), np.float32), np.zeros(_BLOCK + s.LOOK_AHEAD, "f4")
        self._work, self._gain = np.zeros(4 * _BLOCK, np.float32), 1.0
        self._spans = np.zeros((2, 0), np.float32)

    def follow(self, cue: Cue | None) -> None:
        """Start, steer and end channels to match a tick's voices. None is a scene that has no sound."""
        take, rows, sounds = cue or Cue(None, np.zeros((0, r.WIDTH)), ())
        if take is not self._take or rows[:, r.ID].tobytes() != self._voices:
            self._match(Cue(take, rows, sounds))
        if s.steer(rows, self._places, self._channels):
            for place in self._places[rows[:, r.STATUS] == r.ENDED].tolist():
                self._sources[place].finishing = True

    def render(self, frames: int) -> s.Floats:
        """Return the next frames of the mix, at 48 kHz."""
        out = np.empty((frames, 2), np.float32)
        for start in range(0, frames, _BLOCK):
            block = out[start : start + _BLOCK]
            mix = self._mix[: len(block) + s.LOOK_AHEAD]
            fresh = mix[s.LOOK_AHEAD :].ravel()
            span = math.ceil(self._channels[:, s.STEP].max(initial=0) * len(block)) + _MARGINS
            if span > self._spans.shape[1]:
                self._spans = np.zeros((2, 2 * span), np.float32)
            s.add_channels(self._bank, self._channels, self._work, self._spans, fresh)
            for index, source in enumerate(self._sources):
                if source.stream is not None:
                    self._add_stream(self._channels[index], source, source.stream, fresh)
            self._gain = s.limit(mix, self._gains, block, self._gain)
        return out

    def peak(self, frames: int) -> float:
        """Mix a few frames. Return the loudest sample that the limiter was given, or else its ceiling."""
        self.render(frames := min(frames, _BLOCK))
        return s.CEILING / float(self._gains[: frames + s.LOOK_AHEAD].min())

    def close(self) -> None:
        """End every channel at once, and let go of their files."""
        self._keep([False] * len(self._sources))
        self._take, self._voices = object(), b""

    def _match(self, cue: Cue) -> None:
        ids = cue.rows[:, r.ID].tolist()
        going = set(ids) if cue.take is self._take else set()
        self._take, self._voices, kept = cue.take, cue.rows[:, r.ID].tobytes(), []
        for index, (channel, source) in enumerate(zip(self._channels.tolist(), self._sources, strict=True)):
            if channel[s.VOICE] and channel[s.VOICE] not in going:
                self._channels[index, s.VOICE] = 0
                if not source.finishing:
                    self._channels[index, s.LEFT_TARGET : s.TO_GO + 1] = 0, 0, s.RAMP
            over = not channel[s.LOOP] and channel[s.CURSOR] > source.sound.frames + s.SPARE
            kept.append(channel[s.VOICE] in going or not (over or channel[s.LEFT] + channel[s.RIGHT] == 0))
        self._keep(kept)
        places = {voice: place for place, voice in enumerate(self._channels[:, s.VOICE].tolist())}
        for row in cue.rows[[voice not in places for voice in ids]]:
            seconds = row[r.FROM]
            if row[r.MUSIC]:  # a new layer joins the others where they are here, which may be ahead of the game
                for other in cue.rows[(cue.rows[:, r.MUSIC] > 0) & (cue.rows[:, r.FROM] == seconds)]:
                    if (place := places.get(other[r.ID])) is not None:
                        seconds = self._channels[place, s.CURSOR] / self._channels[place, s.SOUND_RATE]
            places[row[r.ID]] = len(self._sources)
            self._open(row, cue.sounds[int(row[r.SOUND])], seconds)
        self._places = np.array([places[voice] for voice in ids], np.int64)

    def _keep(self, kept: list[bool]) -> None:
        for source, keep in zip(self._sources, kept, strict=True):
            if not keep and source.stream is not None:
                source.stream.close()
        self._sources = [source for source, keep in zip(self._sources, kept, strict=True) if keep]
        self._channels = self._channels[np.array(kept, bool)]

    def _open(self, row: r.Table, sound: Sound, seconds: float) -> None:
        source, channel = _Source(sound), np.zeros((1, s.WIDTH))
        channel[0, : s.LOOP + 1] = row[r.ID], 0, 0, sound.channels, sound.rate, row[r.LOOP]
        channel[0, s.CURSOR] = seconds * sound.rate
        if sound.samples is not None:
            channel[0, s.OFFSET : s.FRAMES + 1] = self._stock(sound, sound.samples), sound.frames
        else:
            try:
                source.stream = Stream(sound, bool(row[r.LOOP]))
            except TalosError as error:
                log.warning("%s: %s", sound.path.name, error)
        self._channels = np.concatenate([self._channels, channel])
        self._sources.append(source)

    def _stock(self, sound: Sound, samples: s.Floats) -> int:
        """Return where a sound is in the bank. A full bank is made again, of the sounds that are playing."""
        if sound not in self._offsets:
            if self._used + samples.size > len(self._bank):
                playing = [(index, each.sound) for index, each in enumerate(self._sources)]
                held = {each: each.samples for _, each in playing if each.samples is not None}
                self._bank = np.zeros(2 * (samples.size + sum(each.size for each in held.values())), np.float32)
                self._offsets, self._used = {}, 0
                for index, each in playing:
                    if each in held:
                        self._channels[index, s.OFFSET] = self._stock(each, held[each])
            self._offsets[sound], self._used = self._used, self._used + samples.size
            self._bank[self._offsets[sound] : self._used] = samples.ravel()
        return self._offsets[sound]

    def _add_stream(self, channel: r.Table, source: _Source, stream: Stream, out: s.Floats) -> None:
        """Mix a piece of a stream as if that piece were the whole sound."""
        cursor, span = channel[s.CURSOR], channel[s.STEP] * (len(out) // 2)
        channel[s.CURSOR] += span
        if not channel[s.LEFT : s.RIGHT_TARGET + 1].any():
            return
        first = math.floor(cursor) - 1 - s.REACH
        try:
            piece = stream.read(first, math.ceil(span) + _MARGINS)
        except TalosError as error:
            log.warning("%s: %s", source.sound.path.name, error)
            stream.close()
            source.stream = None
            return
        part = channel[None].copy()
        part[0, [s.FRAMES, s.LOOP, s.CURSOR]] = len(piece), 0, cursor - first
        s.add_channels(piece.ravel(), part, self._work, self._spans, out)
        channel[s.LEFT :] = part[0, s.LEFT :]
