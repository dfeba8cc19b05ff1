"""Shows a person at a terminal what behaviours log, and what they do wrong."""

from typing import TextIO

from talos.core.events import LogRecord, ScriptErrorRecord, ScriptWarningRecord
from talos.game import Game
from talos.game.behavior import HOOKS
from talos.game.reloading.outcome import Reloaded


class Console:
    """Each mistake is shown once, however many entities make it. `/events` still has them all."""

    def __init__(self, game: Game, out: TextIO) -> None:
        self._events = game.events
        self._out = out
        self._seq = 0
        self._shown: set[tuple[str, str]] = set()
        game.on_commit(self.catch_up)

    def catch_up(self) -> None:
        if self._seq == self._events.seq:
            return
        fresh, self._seq = self._events.since(self._seq), self._events.seq
        for record in fresh:
            if isinstance(record, LogRecord):
                data = "" if record.data is None else f" {record.data}"
                self._say(f"[{record.frame}] {record.entity}: {record.message}{data}")
            elif isinstance(record, ScriptErrorRecord) and record.phase != "reload":
                # By its place, since the rest of a message often names the entity.
                if self._is_new(record.module, record.message.partition(": ")[0]):
                    hook = "on" if record.phase == "budget" else f"in {HOOKS.get(record.phase, record.phase)} of"
                    where = f'{hook} "{record.entity}" at frame {record.frame}'
                    self._say(f"Error: {record.message} ({where}; that behaviour is off, and the game goes on)")
            elif isinstance(record, ScriptWarningRecord) and self._is_new(record.module, record.message):
                where = f', on "{record.entity}"' if record.entity else ""
                self._say(f"Warning: {record.module}{where}: {record.message}")

    def reloaded(self, outcome: Reloaded) -> None:
        """Say what came of a reload. The mistakes of the new code are new, even where the old code's were."""
        self.catch_up()
        for error in outcome.errors:
            self._say(f"Error: {error.message} (not reloaded; the game goes on as it was)")
        if outcome.reloaded:
            self._shown.clear()
            self._say(f"Reloaded {', '.join(outcome.reloaded)}")
        for note in outcome.notes:
            self._say(f"Warning: {note}")

    def _is_new(self, module: str, mistake: str) -> bool:
        new = (module, mistake) not in self._shown
        self._shown.add((module, mistake))
        return new

    def _say(self, line: str) -> None:
        print(line, file=self._out, flush=True)
