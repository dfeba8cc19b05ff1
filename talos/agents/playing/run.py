"""`Run`: one game from `play` or `attach` until it ends, with its events, its recording and the cause of its end."""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from pathlib import Path

from talos import wire
from talos.agents.editing.sources import stamps
from talos.agents.playing.errand import sent
from talos.agents.playing.journal import Journal
from talos.agents.playing.tracing import Recording
from talos.client import RemoteGame, Stream
from talos.errors import TalosError

_LAST_WORDS = 5.0  # seconds for the listener to read what a closing game sent
PATIENCE = 45.0  # seconds without a tick; most clients give up on a call after 60
_GLANCE = 1.0  # seconds between looks at whether a step is still wanted


class Changes:
    """Notices that some file of a project has been written. The game knows which of them matter to it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen = stamps(root)

    def hand_to(self, reload: Callable[[], object]) -> None:
        """Call `reload` once for each change: a broken edit is reported once, and an idle game is left alone."""
        if (now := stamps(self._root)) != self._seen:
            reload()
            self._seen = now


class Run:
    """Closes `game` and then `afterwards` when it ends. `ending` says why it did, unless it was stopped from here."""

    def __init__(
        self,
        game: RemoteGame,
        afterwards: ExitStack | None = None,
        changes: Changes | None = None,
        unsaved: bool = False,
    ) -> None:
        self.game, self.unsaved = game, unsaved
        self._changes = changes
        self.journal = Journal()
        self.recording: Recording | None = None
        self.selected: str | None = None
        self.ending: str | None = None
        self.frame = 0  # the last that was heard of
        self.most_memory = 0  # bytes, likewise
        self._stuck_at = 0  # the frame at which a step was last given up
        self._reported = 0  # the newest event that `news` has returned
        self._abandoned: Future[wire.StepResponse] | None = None
        self._closed = False
        self._closing = ExitStack()
        with ExitStack() as stack:
            stack.enter_context(afterwards or ExitStack())
            stack.enter_context(game)
            stream = game.stream()
            self.catch_up()
            self._closing = stack.pop_all()
        self.frame = stream.hello.frame
        if not self.launched:  # what happened before is not news
            self._reported = self.journal.seq
        self._listener = threading.Thread(target=self._listen, args=(stream,), name="talos-run", daemon=True)
        self._listener.start()

    @property
    def launched(self) -> bool:
        return self.game.process is not None

    @property
    def alive(self) -> bool:
        """Whether the game still answers. One that is found to have ended is cleared away."""
        process = self.game.process
        if not self._closed and (not self._listener.is_alive() or (process and process.status is not None)):
            self._listener.join(_LAST_WORDS)
            ended = process._post_mortem() if process else None
            self.ending = str(ended or f"the game at {self.game.api.url} has ended, or has dropped the connection")
            self.close()
        return not self._closed

    @property
    def stuck(self) -> str | None:
        """What to say while the game is still in a tick that a step gave up waiting for."""
        step = self._abandoned
        if step is None or self._closed or (step.done() and (step.exception() is None or self.frame > self._stuck_at)):
            return None
        remedy = "stop ends it and names the line" if self.launched else "stop lets go of it"
        return (
            f"the game is stuck in a tick some time after frame {self.frame}, as with an endless loop in a system; "
            f"{remedy}, and get_state says if it gets through"
        )

    @property
    def log(self) -> list[str]:
        return self.journal.lines() if self.game.process is None else list(self.game.process.log)

    def take_up_changes(self) -> None:
        """Reload what has changed on disk. A watcher would too, but not surely before the next call of a tool."""
        if self._changes is not None:
            self._changes.hand_to(self.game.reload)

    def catch_up(self) -> None:
        """Bring the journal up to this moment, which the stream may be a little behind."""
        self.journal.add(self.game.events.since(self.journal.seq))

    def news(self) -> tuple[list[wire.EventRecord], int]:
        """Return the events since this was last called, and how many they were, some perhaps no longer kept."""
        self.catch_up()
        records, before = self.journal.since(self._reported), self._reported
        self._reported = records[-1].seq if records else before
        return records, self._reported - before

    def advance(self, request: wire.StepRequest, cancelled: threading.Event) -> wire.StepResponse:
        """Carry out a step, or as much of it as comes before the recording's next sample."""
        recording = self.recording if self.recording and not self.recording.done.is_set() else None
        if recording is not None:
            request = wire.StepRequest(request.input, min(request.step, recording.ticks_to_sample()), request.entities)
        answer = self._attend(sent(lambda: self.game.api.post("/step", request, wire.StepResponse)), cancelled)
        self.frame = answer.frame
        if request.step > 1 or recording is not None:  # the stream keeps up with single ticks
            self.catch_up()
        if recording is not None:
            recording.reach(answer.frame)
        return answer

    def close(self) -> None:
        """Closing twice is harmless."""
        if not self._closed:
            if self.stuck:
                self._abort()
            self._closed = True
            with self._closing:
                if self.recording is not None:
                    self.recording.finish()
            self._listener.join(_LAST_WORDS)

    def _attend(self, step: Future[wire.StepResponse], cancelled: threading.Event) -> wire.StepResponse:
        """Wait for a step for as long as ticks go by; one that stalls is left to finish, if it ever does."""
        frame, since = self.frame, time.monotonic()
        while not wait([step], _GLANCE).done:
            if self.frame != frame:
                frame, since = self.frame, time.monotonic()
            elif cancelled.is_set() or time.monotonic() - since > PATIENCE:
                self._abandoned, self._stuck_at = step, frame
                if stuck := self.stuck:
                    raise TalosError(stuck)
        return step.result()

    def _abort(self) -> None:
        """End a launched game by the signal that has Python's fault handler say where it is."""
        if self.game.process is not None and self.game.process.status is None:
            with suppress(OSError):
                os.kill(self.game.handshake.pid, signal.SIGABRT)
            self.game.process.wait(_LAST_WORDS)
            self.ending = f"it was stopped in a tick that did not end: {self.game.process._post_mortem()}"

    def _listen(self, stream: Stream) -> None:
        """Runs for as long as the game can be reached. A game drops a reader that stalls, so it connects again."""
        with suppress(TalosError):  # `alive` finds out why
            while not self._closed:
                with stream, suppress(TalosError):
                    for message in stream:
                        self._hear(message)
                stream = self.game.stream()
        stream.close()

    def _hear(self, message: wire.StreamMessage) -> None:
        if isinstance(message, wire.EventMessage):
            self.journal.add([message.event])
        elif isinstance(message, wire.PerfMessage):
            self.most_memory = max(self.most_memory, round(message.perf.heap_mb * 2**20))
        elif isinstance(message, wire.FrameMessage):
            self.frame = message.frame
            if self.recording is not None:
                with suppress(TalosError):  # a game too busy for a sample is asked again at its next frame
                    self.recording.reach(message.frame)
