"""Starts episodes, each of which owes nothing to those before it, nor to the saves of whoever plays the game."""

import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from talos.game import Game, Snapshot
from talos.game.library import Setup
from talos.game.loading import load_apart


class Episodes:
    """Owns the game. With `rebuild` each episode loads it afresh; None does so if its `setup` drew random numbers."""

    def __init__(self, path: str | os.PathLike[str] | Setup, strict: bool, rebuild: bool | None) -> None:
        self._path = Path(path).absolute() if isinstance(path, str | os.PathLike) else path
        self._strict, self._saves = strict, TemporaryDirectory(prefix="talos-gym-")
        self.game: Game
        try:
            self.game = game = self._load(0)
            drew = game.rng.getstate() != Random(game.seed).getstate()
            self._opening = None if (drew if rebuild is None else rebuild) else game.snapshot()
            self._saved = dict(game.save)
        except BaseException:
            self.close()
            raise

    def begin(self, seed: int) -> None:
        """Put the game at frame 0, as loading it with that seed would."""
        if self._opening is not None:
            self.resume(self._opening.reseeded(seed), seed)
            return
        self._forget_saves()
        self.game.save.clear()
        old, self.game = self.game, self._load(seed)
        old.close()

    def resume(self, snapshot: Snapshot, seed: int) -> None:
        """Put the game at a snapshot's moment. `seed` is for the scenes that the episode goes on to."""
        self.game.restore(snapshot)
        self.game._chosen_seed = seed
        self.game.events._forget()  # or a reward that looks for an event would find the last episode's
        self._forget_saves()

    def close(self) -> None:
        """Close the game, and delete what it saved. Closing twice is harmless."""
        with self._saves:
            if hasattr(self, "game"):
                self.game.close()

    def _load(self, seed: int) -> Game:
        game = load_apart(self._path, seed, Path(self._saves.name), strict=self._strict)
        game.history._vouched = True  # between ticks there is only input and reading, so no search for writes
        return game

    def _forget_saves(self) -> None:
        game = self.game
        for slot in game.session.slots():
            game.session.delete_slot(slot)
        if dict(game.save) != self._saved:
            game.save.clear()
            game.save.update(self._saved)
