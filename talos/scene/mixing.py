"""`meta.audio`: a scene's buses, its mix snapshots and its limit on voices."""

from typing import Annotated

from msgspec import Meta, Struct, field

from talos.errors import suggest

LOUDEST = 16.0
MASTER = "master"
Volume = Annotated[float, Meta(ge=0, le=LOUDEST)]


class Bus(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A volume that many voices share."""

    volume: Volume = 1.0
    parent: str = MASTER
    pauses: bool | None = None  # whether the game's pause holds its voices; None does as its parent does


class AudioSettings(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A snapshot gives a gain to each bus that it names."""

    buses: Annotated[dict[str, Bus], Meta(max_length=64)] = field(default_factory=dict)
    snapshots: dict[str, dict[str, Volume]] = field(default_factory=dict)
    voices: Annotated[int, Meta(ge=1, le=256)] = 64

    def __post_init__(self) -> None:
        buses = self.all_buses()
        if buses[MASTER].parent != MASTER:
            raise ValueError('the bus "master" has no parent; leave it out')
        for name in buses:
            self.chain(name)
        for snapshot, gains in self.snapshots.items():
            if unknown := [name for name in gains if name not in buses]:
                raise ValueError(f'snapshot "{snapshot}" names no bus "{unknown[0]}"{suggest(unknown[0], buses)}')

    def all_buses(self) -> dict[str, Bus]:
        """Return the built-in buses, and then the scene's own."""
        return dict.fromkeys((MASTER, "music", "sfx", "ui", "voice", "ambient"), Bus()) | self.buses

    def chain(self, name: str) -> list[str]:
        """Return a bus, its parent, and so on up to the master."""
        buses, chain = self.all_buses(), [name]
        while chain[-1] != MASTER:
            parent = buses[chain[-1]].parent
            if parent not in buses:
                raise ValueError(f'the parent of bus "{chain[-1]}" is no bus, "{parent}"{suggest(parent, buses)}')
            if parent in chain:
                raise ValueError(f'bus "{parent}" is its own ancestor; give it another parent')
            chain.append(parent)
        return chain

    def pauses(self, name: str) -> bool:
        """Return whether the game's pause holds a bus's voices."""
        buses = self.all_buses()
        for each in self.chain(name):
            if buses[each].pauses is not None or each in ("music", "ui"):
                return bool(buses[each].pauses)
        return True
