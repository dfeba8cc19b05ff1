"""`audio-clipping`: the mix goes so far over full scale that only the limiter keeps it from distorting."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from talos.audio import rows as r
from talos.playtest.findings import Check, Fault

if TYPE_CHECKING:
    from talos.audio.mixdown import Mixdown
    from talos.audio.plugin import AudioPlugin
    from talos.game.game import Game

_LOUDEST = 1.25  # about 2 dB over; the limiter takes less than that off a peak unheard
_LINGER = 20  # ticks: opening a streamed sound again costs more than mixing on for these


class Clipping(Check):
    """The account's peak supposes that all peaks coincide. So it only says when to mix, and real samples decide."""

    def __init__(self) -> None:
        self._mixdown: Mixdown | None = None
        self._left = 0
        self._blamed: set[str] = set()

    def look(self, game: "Game") -> Iterator[Fault]:
        audio = cast("AudioPlugin | None", game._plugins.get("audio"))
        if audio is None:
            return
        if audio.voices.levels[r.MIX_PEAK] > _LOUDEST:
            self._left = _LINGER
        if not self._left:
            return
        peak, self._left = self._mix(game, audio), self._left - 1
        if not self._left:
            self.reset(game)
        if peak > _LOUDEST:
            yield from self._blame(audio, peak)

    def reset(self, game: "Game") -> None:
        self._left = 0
        if self._mixdown is not None:
            self._mixdown.close()

    def _mix(self, game: "Game", audio: "AudioPlugin") -> float:
        from talos.audio.mixdown import Mixdown  # a game that is never near the limit does not compile the mixer
        from talos.audio.samples import RATE

        self._mixdown = self._mixdown or Mixdown()
        self._mixdown.follow(audio.cue())
        return self._mixdown.peak(round(RATE * game.dt / game.session._pace))

    def _blame(self, audio: "AudioPlugin", peak: float) -> Iterator[Fault]:
        """The fault is that of the sound that gives the most, over all of its voices."""
        cue, shares, voices = audio.cue(), dict[str, float](), Counter[str]()
        for row in cue.rows.tolist():
            sound = int(row[r.SOUND])
            name = audio.voices.names[sound]
            shares[name] = shares.get(name, 0.0) + row[r.GAIN] * cue.sounds[sound].peak
            voices[name] += row[r.GAIN] > 0
        ranked = sorted(shares, key=lambda name: -shares[name])
        # While a sound that is at fault goes on, whatever joins it clips too, and is not to blame.
        if ranked and sum(shares[name] for name in ranked if name not in self._blamed) > _LOUDEST:
            loudest = next(name for name in ranked if name not in self._blamed)
            self._blamed.add(loudest)
            parts = (f'"{name}"' + (f" ({voices[name]} voices)" if voices[name] > 1 else "") for name in ranked[:3])
            message = (
                f"the mix peaks at {peak:.2f}, {20 * math.log10(peak):.1f} dB over full scale, mostly from "
                f"{', '.join(parts)}; turn down the sounds or their bus, or start fewer at once"
            )
            yield Fault("audio-clipping", message, loudest)
