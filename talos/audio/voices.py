"""The table of voices, the record of the sounds that they have played, and how both are saved."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from talos.audio import rows as r
from talos.audio.buses import SHORTEST_FADE, Strips
from talos.audio.components import HIGHEST, Audio
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.sounds import Sound
    from talos.assets.store import Assets

MOST_VOICES = 1024  # kept, whether or not the limit lets them be heard
_RECENT = 8
Mask = NDArray[np.bool_]
Count = Annotated[int, Meta(ge=0, le=2**52)]


class Counts(Struct):
    started: Count = 0
    music: Count = 0
    unplayable: Count = 0
    recent: Annotated[list[str], Meta(max_length=_RECENT)] = []


class Saved(Struct):
    """The audio part of a snapshot. A voice's bus is a place in `buses`, and its sound a place in `names`."""

    voices: bytes
    entities: bytes
    names: list[str]
    sounds: bytes
    levels: bytes
    counts: Counts
    buses: Strips
    listener: Annotated[int, Meta(ge=0, le=2**63 - 1)]


class Voices:
    """`rows` are in the order of their ids. `entities` has each voice's entity, or 0."""

    def __init__(self, assets: "Assets") -> None:
        self._assets = assets
        self.rows, self.entities = np.zeros((0, r.WIDTH)), np.zeros(0, np.int64)
        self.names: list[str] = []
        self.sounds: list[Sound] = []
        self.records, self.levels = np.zeros((0, r.SOUND_WIDTH)), np.zeros(r.LEVELS)
        self.counts = Counts()
        self.version = 0  # rises when a voice comes, goes or changes its entity

    def start(self, like: Audio, bus: int, entity: int, fade: float, music: bool = False) -> r.Table:
        """Add a voice, and return its row. Raises `TalosError`, having changed nothing, if there is no such sound."""
        sound, counts = self._number(like.asset), self.counts
        self.records[sound, r.PLAYS] += 1
        counts.music += music
        if not music:
            counts.started += 1
            counts.recent = [*counts.recent, like.asset][-_RECENT:]
        if len(self.rows) >= MOST_VOICES:
            rows = self.rows
            self.drop(np.arange(len(rows)) == np.lexsort((rows[:, r.GAIN], rows[:, r.LOOP], rows[:, r.PRIORITY]))[0])
        row, soft = np.zeros((1, r.WIDTH)), fade >= SHORTEST_FADE
        row[0, r.ID : r.PRIORITY + 1] = counts.started + counts.music, sound, bus, like.loop, music, like.priority
        row[0, r.NEAR : r.ROLLOFF + 1] = like.near, like.far, r.ROLLOFFS.index(like.rolloff)
        row[0, r.VOLUME : r.RATE + 1] = (
            (0.0, like.volume, like.volume / fade) if soft else (like.volume, like.volume, 0)
        )
        row[0, r.PITCH : r.SOFT + 1] = like.pitch, 1.0, 1.0, soft
        self.rows, self.entities = np.concatenate([self.rows, row]), np.append(self.entities, entity)
        self.version += 1
        added: r.Table = self.rows[-1]
        return added

    def of_asset(self, name: str) -> Mask:
        found: Mask = self.rows[:, r.SOUND] == (self.names.index(name) if name in self.names else -1)
        return found

    def fade(self, which: Mask, volume: float, seconds: float) -> None:
        """Move voices to a volume. One that is on its way there already keeps its pace."""
        rows = self.rows
        if seconds < SHORTEST_FADE:
            rows[which, r.VOLUME] = volume
        else:
            which = which & (rows[:, r.TARGET] != volume)
            rows[which, r.RATE] = np.abs(volume - rows[which, r.VOLUME]) / seconds
        rows[which, r.TARGET] = volume

    def stop(self, which: Mask, seconds: float) -> None:
        if seconds < SHORTEST_FADE:
            self.drop(which)
        else:
            self.fade(which, 0.0, seconds)
            self.rows[which, r.STOPPING] = 1.0

    def drop(self, which: Mask) -> None:
        if which.any():
            self.rows, self.entities = self.rows[~which], self.entities[~which]
            self.version += 1

    def save(self, buses: Strips, listener: int) -> Saved:
        tables = self.rows.tobytes(), self.entities.tobytes(), self.names, self.records.tobytes(), self.levels.tobytes()
        return Saved(*tables, self.counts, buses, listener)

    def load(self, saved: Saved, buses: list[str]) -> None:
        """Fill a new table. Raises `TalosError` if a kernel could not be trusted with `saved`."""
        try:
            self.rows = rows = np.frombuffer(saved.voices).reshape(-1, r.WIDTH).copy()
            self.entities = np.frombuffer(saved.entities, np.int64).reshape(len(rows)).copy()
            self.records = np.frombuffer(saved.sounds).reshape(len(saved.names), r.SOUND_WIDTH).copy()
            self.levels = np.frombuffer(saved.levels).reshape(r.LEVELS).copy()
        except ValueError:
            raise TalosError("its tables are cut short") from None
        whole = len(rows) <= MOST_VOICES and all((abs(each) < 1e31).all() for each in (rows, self.records, self.levels))
        whole &= bool((np.diff([0, *rows[:, r.ID], saved.counts.started + saved.counts.music + 1]) > 0).all())
        for column, count in ((r.SOUND, len(saved.names)), (r.BUS, len(saved.buses)), (r.LOOP, 2), (r.SPATIAL, 2)):
            whole &= bool(np.isin(rows[:, column], np.arange(count)).all())
        for column, most in ((r.PITCH, HIGHEST), (r.OWN_PITCH, HIGHEST), (r.CLOCK, 1e10)):
            whole &= bool(((rows[:, column] >= 0) & (rows[:, column] <= most)).all())
        if not (whole and (rows[:, r.NEAR] > 0).all()):
            raise TalosError("its voices are damaged")
        self.names, self.counts = saved.names, saved.counts
        self.sounds = [self._assets._load(name, "sound") for name in saved.names]
        for record, sound in zip(self.records, self.sounds, strict=True):
            record[: r.PLAYS] = sound.seconds, sound.rms, sound.peak  # the file may have been edited since
        places = np.array([buses.index(name if name in buses else "sfx") for name in saved.buses])
        rows[:, r.BUS] = places[rows[:, r.BUS].astype(int)]

    def _number(self, name: str) -> int:
        if name not in self.names:
            sound: Sound = self._assets._load(name, "sound")
            record = np.zeros((1, r.SOUND_WIDTH))
            record[0, : r.PLAYS] = sound.seconds, sound.rms, sound.peak
            self.names, self.sounds = [*self.names, name], [*self.sounds, sound]
            self.records = np.concatenate([self.records, record])
        return self.names.index(name)
