"""`game.display`: what game code may ask of the window. It is no part of the game's state."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.core.closed import Closed

if TYPE_CHECKING:
    from talos.game import Game


class Display(Closed):
    """With no window it only remembers what it was told."""

    _instead = "the display has only fullscreen"

    def __init__(self, game: Game) -> None:
        self._game = game
        self._filling = False  # what the window goes by, and what its keys change

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills its monitor. A rewind or a replay reads what was read then, and switches nothing."""
        return bool(self._game.outside("fullscreen", lambda: self._filling))

    @fullscreen.setter
    def fullscreen(self, full: bool) -> None:
        if not self._game.replaying:
            self._filling = bool(full)
