"""`Player`: the one game that a host plays or is attached to, and what is left of it once it has ended."""

from talos.agents.playing.run import Run
from talos.client import RemoteGame, RemoteSnapshot
from talos.errors import TalosError


class Player:
    """`latest` outlasts its game, so that a crash can be looked into. `states` outlast a run, but not a project."""

    def __init__(self) -> None:
        self.latest: Run | None = None
        self.states: dict[str, RemoteSnapshot] = {}

    @property
    def running(self) -> bool:
        """Whether there is a game to talk to."""
        return self.latest is not None and self.latest.alive

    @property
    def run(self) -> Run:
        """The run in hand. Without one this refuses, saying how the last one ended if nobody stopped it."""
        if self.latest is not None and self.latest.alive:
            if stuck := self.latest.stuck:
                raise TalosError(stuck)
            return self.latest
        if self.latest is not None and self.latest.ending:
            raise TalosError(f"{self.latest.ending}\nget_breadcrumbs has what led up to it; play starts it again")
        raise TalosError("no game is running; start one with play, or connect to a served one with attach")

    @property
    def game(self) -> RemoteGame:
        """The running game, once it has taken up the project's files that have changed."""
        self.run.take_up_changes()
        return self.run.game

    def begin(self, run: Run) -> None:
        """Put a run in the place of the one in hand."""
        self.stop()
        self.latest = run

    def stop(self) -> None:
        """End a game that was launched, or let go of one that was attached to."""
        if self.latest is not None:
            self.latest.close()

    def close(self) -> None:
        """Stop, and forget all that belongs to this project."""
        self.stop()
        self.latest = None
        self.states.clear()
