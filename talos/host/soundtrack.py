"""The sound of a recording, measured out picture by picture so that it cannot drift from them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from talos.audio.samples import RATE, Floats
from talos.host.speaker import cue_of

if TYPE_CHECKING:
    from talos.audio.mixdown import Mixdown
    from talos.audio.plugin import Cue
    from talos.game import Game


class Soundtrack:
    """Gathers the cues of a game's ticks until it is closed."""

    def __init__(self, game: Game, fps: float) -> None:
        self._game, self._fps = game, fps
        self._mixdown: Mixdown | None = None  # a game that has no sound compiles no mixer
        self._cues: list[Cue | None] = []
        self._pictures = 0
        self._closed = False
        game.on_commit(self._gather)

    def next_picture(self) -> Floats:
        """Return the sound that goes with one more picture: that of the ticks since the last call, evenly spaced."""
        start, end = (round((self._pictures + more) * RATE / self._fps) for more in (0, 1))
        cues, self._cues = self._cues, []
        self._pictures += 1
        if self._mixdown is None and any(cues):
            from talos.audio.mixdown import Mixdown

            self._mixdown = Mixdown()
        if self._mixdown is None:
            return np.zeros((end - start, 2), np.float32)
        if not cues:
            return self._mixdown.render(end - start)
        parts = []
        for index, cue in enumerate(cues):
            self._mixdown.follow(cue)
            first, last = ((end - start) * (index + more) // len(cues) for more in (0, 1))
            parts.append(self._mixdown.render(last - first))
        return np.concatenate(parts)

    def close(self) -> None:
        self._closed = True
        if self._mixdown is not None:
            self._mixdown.close()

    def _gather(self) -> None:
        if not self._closed:
            self._cues.append(cue_of(self._game))
