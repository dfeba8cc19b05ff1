"""What every tool is given: the edit world, the running game and the jobs."""

from __future__ import annotations

import logging
import threading
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.agents.editing import Editor
    from talos.agents.jobs import Jobs
    from talos.agents.playing import Player

_log = logging.getLogger(__name__)


class Host:
    """One agent's workplace. `path` is the folder or scene that it starts in, which need not exist.

    Tools run one at a time, all on one thread. Each part is made when a tool first needs it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.cancelled = threading.Event()  # the call in hand is no longer wanted; a long one looks here and gives up
        self.closing = ExitStack()

    @cached_property
    def editor(self) -> Editor:
        from talos.agents.editing import Editor

        return Editor(self.path)

    @cached_property
    def player(self) -> Player:
        from talos.agents.playing import Player

        player = Player()
        self.closing.callback(player.close)
        return player

    @cached_property
    def jobs(self) -> Jobs:
        from talos.agents.jobs import Jobs

        jobs = Jobs()
        self.closing.callback(jobs.close)
        return jobs

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def keep_unsaved(self) -> None:
        """Bring the copy of unsaved work up to date. A full or read-only disk does not fail the edit."""
        if editor := vars(self).get("editor"):
            try:
                editor.rescue(last=False)
            except (TalosError, OSError, ValueError) as error:
                _log.warning("There is no spare copy of the unsaved scene: %s", error)

    def close(self) -> None:
        """Put unsaved work somewhere safe, and then end the game and the jobs. Closing twice is harmless."""
        with self.closing:  # last, since a client that tires of waiting kills the host
            editor: Editor | None = vars(self).pop("editor", None)
            for path in editor.rescue() if editor else ():
                _log.warning("The scene had unsaved changes; they are in %s", path)
