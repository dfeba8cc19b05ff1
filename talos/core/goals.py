"""Goals: what the player is meant to reach, and when each was reached."""

from collections.abc import Callable, Iterable, Iterator

import msgspec

from talos.core.events import EventLog
from talos.errors import TalosError, suggest


class GoalState(msgspec.Struct, frozen=True, rename={"label_key": "labelKey"}, omit_defaults=True):
    """One goal. It outlives the entity that marks it."""

    id: str
    label_key: str
    order: int
    reached: bool
    at_frame: int | None = None


class Goals:
    """`game.goals`. Iterating gives them in order."""

    def __init__(self, events: EventLog, frame: Callable[[], int]) -> None:
        self._events, self._frame = events, frame
        self._goals: dict[str, GoalState] = {}

    def __iter__(self) -> Iterator[GoalState]:
        return iter(sorted(self._goals.values(), key=lambda goal: (goal.order, goal.id)))

    def __len__(self) -> int:
        return len(self._goals)

    def __contains__(self, id: object) -> bool:
        return id in self._goals

    def __getitem__(self, id: str) -> GoalState:
        if id not in self._goals:
            raise TalosError(f'there is no goal "{id}"{suggest(str(id), self._goals)}')
        return self._goals[id]

    @property
    def complete(self) -> bool:
        """Whether there are goals, and all are reached."""
        return bool(self._goals) and all(goal.reached for goal in self._goals.values())

    def add(self, id: str, order: int = 0, label_key: str = "") -> None:
        """Declare a goal. Declaring it again changes nothing."""
        try:
            goal = msgspec.convert({"id": id, "labelKey": label_key, "order": order, "reached": False}, GoalState)
        except msgspec.ValidationError as error:
            raise TalosError(f"goal {id!r}: {error}") from None
        self._goals.setdefault(id, goal)

    def reach(self, id: str) -> None:
        """Mark a goal as reached and raise `goal-reached`, the first time only."""
        goal = self[id]
        if not goal.reached:
            self._goals[id] = msgspec.structs.replace(goal, reached=True, at_frame=self._frame())
            self._events.emit("goal-reached", {"goal": id, "order": goal.order, "complete": self.complete})

    def _exposed(self) -> object:
        """Return the live goals, to be encoded at once."""
        return self._goals

    def _replace(self, goals: Iterable[GoalState]) -> None:
        """Hold exactly these goals."""
        self._goals = {goal.id: goal for goal in goals}
