"""Counts the calls from game code that named something which the scene lacks, and so did nothing."""

from collections.abc import Callable

from msgspec import Struct, structs

from talos.errors import TalosError, suggest

_MOST_CAUSES = 256


class Unwired(Struct, frozen=True):
    """Calls from behaviours that did nothing, since the scene was loaded. All 0 is the healthy answer."""

    audio_play: int = 0
    particles_emit: int = 0
    hud_set: int = 0
    nav_speed_override: int = 0
    audio_bus: int = 0
    audio_snapshot: int = 0
    audio_music: int = 0
    body_push: int = 0
    joint_ignored: int = 0
    vehicle_ignored: int = 0


class Tally:
    """`game.unwired`. The counts are not saved, and the simulation never reads them."""

    def __init__(self, muted: Callable[[], bool]) -> None:
        self._muted = muted
        self.counts = Unwired()
        self.causes: dict[tuple[str, str], None] = {}  # each counter with each cause given for it, oldest first

    def count(self, kind: str, cause: str = "") -> None:
        """Count a call that did nothing, unless its tick is being run again for a rewind. `cause` says why."""
        if kind not in Unwired.__struct_fields__:
            raise TalosError(f'there is no counter "{kind}"{suggest(str(kind), Unwired.__struct_fields__)}')
        if not self._muted():
            self.counts = structs.replace(self.counts, **{kind: getattr(self.counts, kind) + 1})
            if len(self.causes) < _MOST_CAUSES:
                self.causes[kind, cause] = None

    def _clear(self) -> None:
        """Start again, for a new scene."""
        self.counts, self.causes = Unwired(), {}
