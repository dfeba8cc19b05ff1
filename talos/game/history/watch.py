"""Notices that Python has changed a game between two ticks, at a small fraction of a snapshot's cost."""

import ctypes
from random import Random
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from talos.core.plugin import Plugin
from talos.game import values
from talos.game.entity import Entity

if TYPE_CHECKING:
    from talos.game.game import Game

# `getstate` makes 625 ints, which costs more than all the rest of a look; these are the same words, in place.
_RNG_WORDS = ctypes.c_char * (Random.__mro__[1].__basicsize__ - object.__basicsize__)


class Watch:
    """Covers all that a snapshot holds but for queued input, which the log takes as it is."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._encoder = msgspec.msgpack.Encoder(enc_hook=self._plain)
        self._world = game.world._witness(self._encode)
        self._rng: tuple[Random | None, Any] = None, None
        self._plugins: tuple[dict[str, Plugin], list[Plugin]] = {}, []
        self._seen: object = None

    def look(self) -> None:
        """Remember the game as it is."""
        try:
            self._world.look()
            self._seen = self._rest()
        except Exception:  # something cannot be saved; the checkpoint that this forces will say what
            self._seen = None

    def changed(self) -> bool:
        """Return whether the game may differ from what `look` saw."""
        try:
            return self._seen is None or self._world.changed() or self._seen != self._rest()
        except Exception:
            return True

    def _rest(self) -> object:
        game, rng = self._game, self._game.rng
        if rng is not self._rng[0]:
            self._rng = rng, _RNG_WORDS.from_address(id(rng) + object.__basicsize__)
        if game._plugins != self._plugins[0]:
            saving = [plugin for plugin in game._plugins.values() if type(plugin).save is not Plugin.save]
            self._plugins = dict(game._plugins), saving
        events, plugins = game.events, self._plugins[1]
        core = game.seed, game.frame, game._ids.counters, game.hud._exposed(), game.goals._exposed(), vars(rng)
        try:
            data = self._encoder.encode((core, events._queued, events._touches, [each.exposed() for each in plugins]))
        except OverflowError:  # an int of over 64 bits, which only `save` has a form for
            data = self._encoder.encode((core, events._queued, events._touches, [each.save() for each in plugins]))
        return data, self._rng[1].raw, plugins, game._systems_changed

    def _encode(self, data: object) -> bytes:
        return self._encoder.encode(data)

    def _plain(self, value: object) -> object:
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return value.shape, value.tobytes()
        return value.handle if type(value) is Entity else values.encode(self._game, value)
