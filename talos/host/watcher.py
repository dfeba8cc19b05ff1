"""`--watch`: reloads a run's files as they are saved."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Event, Thread

from talos.assets.sources import Stamp
from talos.game.reloading.outcome import Reloaded
from talos.host.runner import Runner

log = logging.getLogger(__name__)

_QUIET_MS = 60  # an editor's save is several writes, and a formatter's comes after them
_FIRST_LOOK_MS = 250


class Watcher:
    """The system's notices only say when to look. What has changed is decided by comparing the files."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._sources = runner, runner.game._library.sources
        self._refused: dict[Path, Stamp] | None = None
        self.stop = Event()
        runner._on_reload.append(self._note)

    def look(self, new_code: bool = False) -> None:
        """Reload what has changed. A refused edit is tried again only with `new_code`, which it may import."""
        changed = self._sources.changed()
        if changed and (changed != self._refused or new_code):
            self._runner._reload()
        elif not changed:
            self._refused = None

    def listen(self) -> None:
        """Have the game's thread `look` after each burst of writes, until `stop` is set."""
        try:
            self._listen()
        except (OSError, RuntimeError) as error:  # such as the system's limit on watches
            log.warning("--watch gets no notice of changes (%s), so it polls for them", error)
            while not self.stop.wait(_FIRST_LOOK_MS / 1000):
                self._runner.submit(self.look)

    def _note(self, outcome: Reloaded) -> None:
        self._refused = None if outcome.ok else self._sources.changed()

    def _listen(self) -> None:
        import watchfiles

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        bursts = watchfiles.watch(
            self._sources.root,
            watch_filter=None,
            step=_QUIET_MS,
            stop_event=self.stop,
            rust_timeout=_FIRST_LOOK_MS,
            yield_on_timeout=True,
            raise_interrupt=False,
            ignore_permission_denied=True,
        )
        for number, burst in enumerate(bursts):
            paths, known = {Path(path) for _, path in burst}, self._sources.stamps
            new_code = any(path.suffix == ".py" and path not in known for path in paths)
            # The first look is for what was saved while the game loaded. A folder stands for the files moved with it.
            if number == 0 or new_code or any(path in known or path.is_dir() for path in paths):
                self._runner.submit(partial(self.look, new_code))


@contextmanager
def watching(runner: Runner) -> Iterator[None]:
    """Reload the game's files as they change, whether or not its clock is running."""
    watcher = Watcher(runner)
    thread = Thread(target=watcher.listen, name="talos-watch", daemon=True)
    thread.start()
    try:
        yield
    finally:
        watcher.stop.set()
        thread.join()
