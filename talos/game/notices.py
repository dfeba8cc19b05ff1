"""Tells a game, and the person who runs it, that something which it asked for between ticks has failed."""

from typing import TYPE_CHECKING

from talos.core.events import ScriptWarningRecord
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.game.game import Game


def report(game: "Game", event: str, data: dict[str, object], error: TalosError | str) -> None:
    """Raise `event`, with the cause as `reason`, and leave a warning that the console shows."""
    game.events._post(event, {**data, "reason": str(error)})
    game.events._record(ScriptWarningRecord, "", "ctx.session", event, str(error))
