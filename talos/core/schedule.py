"""The phases of a tick, and the order of the systems within each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, get_args

from talos.errors import TalosError, suggest

Phase = Literal["input", "update", "physics", "late", "draw"]
PHASES: tuple[Phase, ...] = get_args(Phase)


class Rank(IntEnum):
    """Who goes first within a phase. The order is fixed, so it cannot depend on when a subsystem was switched on."""

    CORE = 0
    SPRITES = 5
    NAV = 8
    PHYSICS = 10
    BEHAVIORS = 20
    ANIMATION = 25
    RIGGING = 27
    HIERARCHY = 30
    CAMERA = 40
    PARTICLES = 45
    AUDIO = 50
    UI = 55
    GAME = 100


@dataclass(slots=True)
class Step:
    """One system's place in a phase."""

    name: str
    system: object
    run: Callable[[], object]
    rank: Rank
    owner: object  # the plugin or scene that added it, and takes it away again


class Schedule:
    """The steps of each phase. A phase is replaced, never edited, so a running system may add another."""

    def __init__(self) -> None:
        self.version = 0
        self.steps: dict[Phase, tuple[Step, ...]] = dict.fromkeys(PHASES, ())

    def add(self, step: Step, phase: Phase, before: object = None, after: object = None) -> None:
        """Put `step` last among its rank, or as near to that as `before` and `after` allow."""
        self.version += 1
        if phase not in PHASES:
            raise TalosError(f'system "{step.name}": unknown phase "{phase}"{suggest(str(phase), PHASES)}')
        steps = self.steps[phase]
        earliest = max((index + 1 for index in self._find(step, phase, after)), default=0)
        latest = min(self._find(step, phase, before), default=len(steps))
        if earliest > latest:
            raise TalosError(
                f'system "{step.name}" cannot run after "{steps[earliest - 1].name}" and before '
                f'"{steps[latest].name}", which do not run in that order; reorder those two, or drop one condition'
            )
        natural = sum(other.rank <= step.rank for other in steps)
        index = min(max(natural, earliest), latest)
        if index != natural:  # ranks stay sorted, so that later additions still find their place
            step.rank = steps[index if index < natural else index - 1].rank
        self.steps[phase] = (*steps[:index], step, *steps[index:])

    def remove(self, owner: object) -> None:
        """Take away every step that `owner` added."""
        self.version += 1
        for phase, steps in self.steps.items():
            self.steps[phase] = tuple(step for step in steps if step.owner is not owner)

    def _find(self, step: Step, phase: Phase, wanted: object) -> list[int]:
        if wanted is None:
            return []
        steps, found = self.steps[phase], []
        targets: Sequence[object] = wanted if isinstance(wanted, list | tuple) else [wanted]
        for target in targets:
            matches = [index for index, other in enumerate(steps) if target in (other.name, other.system)]
            if not matches:
                name = target if isinstance(target, str) else name_of(target)
                raise TalosError(
                    f'system "{step.name}" is ordered against "{name}", which must be added to phase "{phase}" '
                    f"first{suggest(name, (other.name for other in steps))}"
                )
            found += matches
        return found


def name_of(system: object) -> str:
    """Return the name by which a system is ordered and profiled."""
    return str(getattr(system, "__name__", type(system).__name__))
