"""What comes of driving the UI, and the reasons for which it refuses."""

from msgspec import Struct

from talos.errors import TalosError

CODES = (
    *(f"ui.activate.{why}" for why in ("no-such-node", "ambiguous", "hidden", "disabled", "clipped")),
    *("ui.activate.not-hittable", "ui.activate.occluded"),
    *(f"ui.focus.{why}" for why in ("no-such-node", "ambiguous", "not-focusable", "unreachable")),
    *("ui.set.no-such-node", "ui.set.ambiguous", "ui.input.no-field"),
    *("ui.theme.unknown", "ui.scale.out-of-range", "ui.locale.unknown"),
    *("ui.screen.unknown", "ui.screen.duplicate", "ui.stack.empty"),
)


def is_mistake(code: str) -> bool:
    """Say whether a refusal comes of a wrong name or number, rather than of the state that the UI is in."""
    return code.endswith(("unknown", "no-such-node", "ambiguous", "out-of-range"))


class Refusal(Struct, frozen=True):
    """One of `CODES`, what is wrong, and what to do about it."""

    code: str
    message: str
    next: str


class RefusedError(TalosError):
    """The UI will not do what was asked."""

    def __init__(self, code: str, message: str, next: str) -> None:
        super().__init__(f"{message}; {next}")
        self.refusal = Refusal(code, message, next)


class Outcome(Struct, frozen=True):
    """The answer of each verb of `game.ui`. It is true if `ok`. Ids are qualified, as "pause:resume"."""

    ok: bool
    op: str
    frame: int
    stack: list[str]  # bottom first
    focus: str | None = None
    activated: list[str] = []
    submitted: list[str] = []
    handled: int | None = None  # of the events that were sent
    refused: Refusal | None = None

    def __bool__(self) -> bool:
        return self.ok
