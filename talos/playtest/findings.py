"""What a playtest finds: the faults that checks report, and the findings that a run makes of them."""

from collections.abc import Container, Iterable
from typing import TYPE_CHECKING, Literal, TypeAlias

import msgspec

if TYPE_CHECKING:
    from talos.game.game import Game

Point: TypeAlias = tuple[float, float, float]
Code: TypeAlias = Literal[
    "fell-out-of-world",
    "goal-unreachable",
    "stuck",
    "script-error",
    "nonfinite",
    "unwired",
    "nondeterministic",
    "camera-clip",
    "anim-pop",
    "foot-slide",
    "audio-clipping",
    "ui-unreachable",
    "ui-overflow",
]


class Fault(msgspec.Struct, frozen=True):
    """Something that is wrong with a game as it stands now.

    `key` tells faults of one code apart, and is the same whenever and in whichever run the fault is met. Without a
    `position`, the fault is where the player is. `picture` is a PNG, for a fault that the game's view does not show.
    `subject` is the id of an entity to picture from close by, since the player may be looking elsewhere.
    """

    code: Code
    message: str
    key: str
    position: Point | None = None
    picture: bytes | None = None
    subject: str | None = None


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """A fault with its evidence. Findings with the same `code` and `key` are of the same fault.

    `replay` is a whole replay file and `picture` a PNG. Where either is None, `lacking` says why.
    """

    code: Code
    message: str
    key: str
    frame: int
    position: Point
    scene: str | None = None
    run: int = 0
    replay: bytes | None = None
    picture: bytes | None = None
    lacking: str = ""


Known = Container[tuple[Code, str]]  # the codes and keys of faults whose evidence an earlier run has given


class Check:
    """Watches a game for faults. It only reads: what it must push or press, it tries in a game of its own."""

    every = 1  # ticks from one `look` to the next

    def start(self, game: "Game") -> Iterable[Fault]:
        """Look once at a scene, as it begins."""
        return ()

    def look(self, game: "Game") -> Iterable[Fault]:
        """Look at the game after a tick."""
        return ()

    def reset(self, game: "Game") -> None:
        """Forget the ticks so far: the game has jumped to another moment, by a restore or a restart."""
