"""The plugin by which an esper world ticks in a game, and is part of its snapshots."""

from collections.abc import Callable
from typing import Any

import msgspec

from talos.core.plugin import Plugin
from talos.core.schedule import Phase
from talos.esper import saving
from talos.esper.context import Context, activate, active, contexts
from talos.esper.moving import move
from talos.game import Game


class EsperPlugin(Plugin):
    """Runs one context."""

    name = "esper"

    def __init__(self, context: Context, tick: Callable[[float], object], phase: Phase) -> None:
        self._context, self._tick, self._phase = context, tick, phase

    def build(self, game: Game) -> None:
        self._game = game
        game.add_system(self._run, self._phase, name=self.name)
        move(self._context, game.world)
        self._context.game = game

    def save(self) -> saving.Saved:
        return saving.save(self._game, self._context)

    def check(self, data: Any) -> None:
        saving.Restoration(self._game, self._context, msgspec.convert(data, saving.Saved), rehearsal=True)

    def load(self, data: Any) -> None:
        saving.Restoration(self._game, self._context, msgspec.convert(data, saving.Saved), rehearsal=False).apply()

    def close(self) -> None:
        # The next game that is loaded runs the same `setup`, which must not find this one's entities.
        name = self._context.name
        contexts[name] = Context(name)
        if active.context is self._context:
            activate(contexts[name])

    def _run(self, game: Game, dt: float) -> None:
        outer = active.context
        if outer is self._context:
            self._tick(dt)
            return
        activate(self._context)
        try:
            self._tick(dt)
        finally:
            if active.context is self._context and contexts.get(outer.name) is outer:
                activate(outer)
