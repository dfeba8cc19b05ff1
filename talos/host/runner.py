"""The runner: turns real time into fixed ticks, and lets other threads act on a game between them."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from talos.errors import TalosError

if TYPE_CHECKING:
    from PIL.Image import Image

    from talos.game import Game
    from talos.game.reloading.outcome import Reloaded
    from talos.host.screen import Screen

T = TypeVar("T")

# Real time past this in one pump is dropped, so a slow machine plays slowly and never falls ever further behind.
_LONGEST_GAP = 0.1
# An idle loop still wakes this often, because Windows delivers Ctrl-C only between waits.
_LONGEST_WAIT = 0.2
# Sums of 1/60 land a hair short of a whole tick; without this such a tick would run a pump late.
_ROUNDING = 1e-9


class Runner:
    """Drives one game from the thread that owns it. Only `submit` and `stop` may be called from another.

    `paused` is the clock's pause, under which no tick runs unless it is asked for; `scale` multiplies real time.
    The run is `done` once it is stopped or has run `frames` ticks.
    """

    def __init__(
        self,
        game: Game,
        paused: bool = False,
        frames: int | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.game = game
        self.paused = paused
        self.scale = 1.0
        self.frames = frames
        self.ticks = 0
        self.stopped = False
        self._on_picture: Callable[[Image, int], object] | None = None  # gets some of those drawn, and their frames
        self._window: Screen | None = None  # while one shows the game
        self._on_reload: list[Callable[[Reloaded], object]] = []  # since a paused game has no tick to tell of one
        self._clock = clock
        self._last: float | None = None
        self._owed = 0.0  # simulated seconds that are due and not run yet
        self._commands: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._watchers: list[Callable[[], None]] = []

    @property
    def done(self) -> bool:
        return self.stopped or (self.frames is not None and self.ticks >= self.frames)

    def stop(self) -> None:
        """End the run after the tick in hand. Safe in a signal handler."""
        self.stopped = True
        self._commands.put(None)  # wakes `_wait`

    def submit(self, command: Callable[[], T]) -> Future[T]:
        """Queue `command` for the game's thread. One whose future is cancelled before its turn never runs."""
        future: Future[T] = Future()
        self._commands.put((command, future))
        return future

    def _cancel_commands(self) -> None:
        """Drop what is still queued, so that nobody waits on a loop that has ended."""
        for _ in range(self._commands.qsize()):
            if queued := self._commands.get_nowait():
                queued[1].cancel()

    def _watch(self, callback: Callable[[], None]) -> None:
        """Call `callback` after each batch of ticks: once a drawn frame, however many ticks the frame held."""
        self._watchers.append(callback)

    def _reload(self, *paths: str) -> Reloaded:
        """Do as `Game.reload`, and tell `_on_reload` what came of it."""
        outcome = self.game.reload(*paths)
        for callback in self._on_reload:
            callback(outcome)
        return outcome

    def _recover(self, error: Exception) -> bool:
        """Take back the latest edit of code, since `error` came out of play. Return whether the game can go on."""
        if self.game._fallback is None:
            return False
        from talos.game.reloading.reloader import fall_back

        if (outcome := fall_back(self.game, error)) is None:
            return False
        for callback in self._on_reload:
            callback(outcome)
        return True

    def _pump(self, now: float | None = None) -> float:
        """Run the ticks that are due, then the queued commands. Return how far the next tick is along, from 0 to 1.

        `now` stands in for the clock's reading; time does not run back for it.
        """
        now = self._clock() if now is None else max(now, self._last or now)
        elapsed = 0.0 if self._last is None else min(now - self._last, _LONGEST_GAP)
        self._last = now
        if not self.paused:
            self._owed += elapsed * self.scale * self.game.session._pace
            due = int(self._owed / self.game.dt + _ROUNDING)
            self._owed = max(self._owed - due * self.game.dt, 0.0)
            # A scene that has just begun is not shown until its behaviours have, or its first menu would flash by.
            if self._advance(due) and self.game.frame == 0:
                self._advance(1)
        self._drain()
        # A paused picture shows the state that a reader is told about, not a blend with the one before it.
        return 1.0 if self.paused else self._owed / self.game.dt

    def step(self, ticks: int = 1) -> int:
        """Run `ticks` now, whatever the clock says, then the queued commands. Return the ticks run."""
        ran = self._advance(ticks)
        self._drain()
        return ran

    def _advance(self, ticks: int) -> int:
        """Run `ticks`, or as many as come before the run is done, and take no command: a command may call this."""
        ran = 0
        while ran < ticks and not self.done:
            try:
                self.game.step(1)
            except Exception as error:
                if self._recover(error):
                    continue
                raise
            self.ticks += 1
            ran += 1
            if self.game.session.quitting:
                self.stop()
        if ran:
            for callback in self._watchers:
                callback()
        return ran

    def _until_tick(self) -> float | None:
        """Return the seconds until the clock's next tick, negative if it is late; None if the clock is not running."""
        if self.paused or self._last is None:
            return None
        return (self.game.dt - self._owed) / (self.scale * self.game.session._pace) - (self._clock() - self._last)

    def _wait(self, longest: float = _LONGEST_WAIT) -> None:
        """Block until a tick is due, a command arrives or `longest` seconds pass. A command is run at once."""
        if (due := self._until_tick()) is not None:
            longest = min(longest, due)
        try:
            self._run(self._commands.get(timeout=max(longest, 0.0)))
        except Empty:
            return

    def run_in_real_time(self) -> None:
        """Play with no window, at the pace that a player would see, until done."""
        self._pump()
        while not self.done:
            self._wait()
            self._pump()

    def run_flat_out(self) -> None:
        """Tick as fast as the machine can until done."""
        while not self.done:
            self.step()

    def _drain(self) -> None:
        # Only what is queued now: busy clients must not be able to keep the next tick from running.
        for _ in range(self._commands.qsize()):
            self._run(self._commands.get_nowait())

    def _run(self, queued: tuple[Callable[[], Any], Future[Any]] | None) -> None:
        if queued is None:
            return
        command, future = queued
        if not future.set_running_or_notify_cancel():
            return
        was_paused = self.paused
        try:
            with self.game.history._watching():
                result = command()
            future.set_result(result)
        except Exception as error:  # it belongs to whoever asked, and the game goes on
            future.set_exception(error)
        except BaseException:  # such as a behaviour's sys.exit(); whoever asked must not be left waiting
            future.set_exception(TalosError("the game ended while it was running this command"))
            raise
        if was_paused and not self.paused:
            self._last = self._clock()  # the time spent paused is not owed
