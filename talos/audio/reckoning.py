"""Draws up the mixer's account from its tables."""

from typing import TYPE_CHECKING

from msgspec import UNSET

from talos.audio import rows as r
from talos.audio.account import AudioAccount, MixLevel, SoundAccount, StackedLoops, VoiceAccount

if TYPE_CHECKING:
    from talos.audio.plugin import AudioPlugin


def reckon(plugin: "AudioPlugin") -> AudioAccount:
    """Return the account of this moment, but for where the mix goes."""
    rows, records, levels = plugin.present()
    names, counts = plugin.voices.names, plugin.voices.counts
    heard = sorted(rows[rows[:, r.STATUS] == r.HEARD].tolist(), key=lambda row: -row[r.GAIN])
    voices = (
        VoiceAccount(
            *(int(row[r.ID]), names[int(row[r.SOUND])], plugin.buses.names[int(row[r.BUS])], row[r.GAIN]),
            *(bool(row[r.LOOP]), bool(row[r.SPATIAL]), row[r.DISTANCE], row[r.PITCH] * row[r.OWN_PITCH], row[r.AGE]),
        )
        for row in heard
    )
    sounds = (
        SoundAccount(
            *(name, int(record[r.PLAYS]), record[r.PEAK_GAIN], int(record[r.MAX_OVERLAP]), int(record[r.MAX_STACK])),
            rms=UNSET if sound.samples is None else sound.rms,
        )
        for name, sound, record in zip(names, plugin.voices.sounds, records.tolist(), strict=True)
    )
    loops: dict[str, list[float]] = {}
    for row in heard:
        if row[r.LOOP] and not (row[r.SPATIAL] or row[r.STOPPING]):
            loops.setdefault(names[int(row[r.SOUND])], []).append(row[r.GAIN])
    stacked = (StackedLoops(name, len(gains), sum(gains)) for name, gains in loops.items() if len(gains) >= r.STACKED)
    return AudioAccount(
        started=counts.started,
        music=counts.music,
        unplayable=counts.unplayable,
        recent=tuple(counts.recent),
        playing=len(heard),
        peak_voices=int(levels[r.PEAK_VOICES]),
        voices=tuple(voices),
        sounds=tuple(sounds),
        stacked=tuple(stacked),
        level=MixLevel(*levels[: r.PEAK_VOICES].tolist()),
    )
