"""Joins the UI to a game: to its input, its ticks and its snapshots."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import msgspec

from talos.core.plugin import Plugin
from talos.ui import saving
from talos.ui.library import Library
from talos.ui.share import Share
from talos.ui.ui import Ui

if TYPE_CHECKING:
    from talos.game.game import Game
    from talos.scene.meta import Meta


class UiPlugin(Plugin):
    name = "ui"

    def __init__(self, meta: Meta) -> None:
        self._meta = meta

    def build(self, game: Game) -> None:
        self._game, library = game, Library(game.project.root, self._meta)
        self.ui = Ui(game, library, lambda: None if game.replaying else game.ui._clipboard)
        game.input._share = self._share = Share(game, self.ui)
        game.add_system(lambda game, dt: self._tick(), "input", name=self.name)
        library.prepare()
        for name in library.settings.open:
            self.ui.push(name, {})

    def ready(self) -> None:
        self.ui.update()

    def save(self) -> saving.Saved:
        return saving.save(self.ui)

    def exposed(self) -> object:
        return None  # between ticks only its verbs change it, and those are logged

    def check(self, data: Any) -> None:
        saving.check(Ui(self._game, self.ui.library, lambda: None), msgspec.convert(data, saving.Saved))

    def load(self, data: Any) -> None:
        saving.load(self.ui, msgspec.convert(data, saving.Saved))
        self._game._covered = any(screen.pauses for screen in self.ui.screens)

    def close(self) -> None:
        self._game.input._share, self._game._covered = None, False

    def _tick(self) -> None:
        ui = self.ui
        self._share.repeat()
        for node in dict.fromkeys((ui.focus, ui.pointer.holder)):
            if node is not None and node.widget is not None:
                node.widget.tick()
        self._game.history._between_ticks(self._update)  # after every system, and in a pause too

    def _update(self) -> None:
        if self._game._plugins.get(self.name) is self:  # the scene may have ended with the tick
            self.ui.update()
