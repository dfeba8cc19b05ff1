"""The mixer's account of what is sounding and what has sounded. It is the same with or without a device."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

Output = Literal["device", "silent", "unavailable"]


class VoiceAccount(Struct, frozen=True):
    """A voice that is sounding. `gain` is its volume times its fade, its buses and its rolloff."""

    voice: int
    asset: str
    bus: str
    gain: float
    looped: bool
    spatial: bool
    distance: float
    pitch: float
    seconds: float


class SoundAccount(Struct, frozen=True):
    """An asset that has played since the scene began. A streamed one has no `rms`."""

    asset: str
    plays: int
    peak_gain: float
    max_overlap: int
    max_stacked_loops: int
    rms: float | UnsetType = UNSET


class StackedLoops(Struct, frozen=True):
    """Three or more loops of one asset, none of them spatial, and the sum of their gains."""

    asset: str
    count: int
    gain: float


class MixLevel(Struct, frozen=True):
    """Estimates of the mix before the limiter, now and at its loudest. `peak` is the worst case."""

    rms: float = 0.0
    peak: float = 0.0
    max_rms: float = 0.0
    max_peak: float = 0.0


class AudioAccount(Struct, frozen=True):
    """What a listener would have heard since the scene began. `voices` has the loudest first."""

    started: int = 0
    music: int = 0
    unplayable: int = 0
    recent: tuple[str, ...] = ()
    output: Output = "silent"
    output_note: str | UnsetType = UNSET
    playing: int = 0
    peak_voices: int = 0
    voices: tuple[VoiceAccount, ...] = ()
    sounds: tuple[SoundAccount, ...] = ()
    stacked: tuple[StackedLoops, ...] = ()
    level: MixLevel = MixLevel()
