"""The buses of a running scene: each one's volume, what the mix snapshot makes of it, and their fades."""

import math
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from talos.audio import rows as r
from talos.scene.mixing import AudioSettings, Volume

SHORTEST_FADE = 1e-6


class Fader(Struct, frozen=True, array_like=True):
    """A value on its way to a target, at `rate` a second."""

    value: Volume
    target: Volume
    rate: Annotated[float, Meta(ge=0, le=1e12)] = 0.0

    def aimed(self, target: float, seconds: float) -> "Fader":
        """Asking again for the target that it has leaves its pace as it is."""
        if seconds < SHORTEST_FADE:
            return Fader(target, target)
        return self if target == self.target else Fader(self.value, target, abs(target - self.value) / seconds)

    def after(self, seconds: float) -> "Fader":
        gap, most = self.target - self.value, self.rate * seconds
        if abs(gap) <= most + 1e-9:
            return Fader(self.target, self.target)
        return Fader(self.value + math.copysign(most, gap), self.target, self.rate)


Strips = dict[str, tuple[Fader, Fader]]  # each bus's own volume, and its gain in the snapshot


class Buses:
    """`table` has a row for each of `names`, with the product of the bus's faders and its ancestors'."""

    def __init__(self, settings: AudioSettings) -> None:
        self.snapshots = settings.snapshots
        buses = settings.all_buses()
        self.names = list(buses)
        self._chains = [settings.chain(name) for name in buses]
        self._authored: Strips = {name: (Fader(bus.volume, bus.volume), Fader(1.0, 1.0)) for name, bus in buses.items()}
        self.table = np.array([(1.0, settings.pauses(name)) for name in buses], np.float64)
        self.load({})

    def load(self, strips: Strips) -> None:
        """Take these faders, and the scene's for any other bus."""
        self.strips = {name: strips.get(name, authored) for name, authored in self._authored.items()}
        self._settle()

    def set_volume(self, name: str, volume: float, fade: float) -> None:
        own, shared = self.strips[name]
        self.strips[name] = own.aimed(volume, fade), shared
        self._settle()

    def set_snapshot(self, name: str | None, fade: float) -> None:
        gains = {} if name is None else self.snapshots[name]
        self.strips = {
            bus: (own, shared.aimed(gains.get(bus, 1.0), fade)) for bus, (own, shared) in self.strips.items()
        }
        self._settle()

    def advance(self, seconds: float) -> None:
        if self._fading:
            self.strips = {
                bus: (own.after(seconds), shared.after(seconds)) for bus, (own, shared) in self.strips.items()
            }
            self._settle()

    def _settle(self) -> None:
        gains = {name: own.value * shared.value for name, (own, shared) in self.strips.items()}
        self.table[:, r.BUS_GAIN] = [min(math.prod(gains[name] for name in chain), 1e6) for chain in self._chains]
        self._fading = any(fader.value != fader.target for strip in self.strips.values() for fader in strip)
