"""`MockSource`: a generated world that runs by itself. It is a real game, so no answer can differ from a real one's."""

import threading
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from talos.api.limits import Limits
from talos.api.live.source import LiveSource
from talos.api.mock.world import write_project
from talos.game import load
from talos.host.runner import Runner

_LONGEST_WAIT = 0.2  # Windows delivers Ctrl-C only between waits


class MockSource(LiveSource):
    """A `QuerySource` that needs no project, window or GPU. It ticks on a thread of its own until it is closed."""

    def __init__(
        self, entities: int = 10_000, *, seed: int = 0, paused: bool = False, limits: Limits | None = None
    ) -> None:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="talos-mock-")))
            write_project(folder, entities, seed)
            self._runner = Runner(stack.enter_context(load(folder)), paused)
            super().__init__(self._runner, limits)
            self._held = stack.pop_all()
        self._runner.game.history._vouched = True  # nothing but the API's commands can reach it
        self._ended: Future[None] = Future()
        self._thread = threading.Thread(target=self._play, name="talos-mock", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def wait(self) -> None:
        """Block until it is stopped, as by `POST /stop`. If a tick raised, raise that."""
        while self._thread.is_alive():
            self._thread.join(_LONGEST_WAIT)
        self._ended.result()

    def close(self) -> None:
        """Stop the world, and delete its files. Closing twice is harmless."""
        self.stop()
        self._thread.join()
        self._held.close()

    def _play(self) -> None:
        try:
            self._runner.run_in_real_time()
        except BaseException as error:  # it is for whoever waits
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)
        finally:
            self._runner._cancel_commands()
