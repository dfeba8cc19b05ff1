"""Moves the voices on in each tick, and leaves a cue for whoever mixes them. It touches no sample."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from talos.audio import rows as r
from talos.audio.buses import Buses
from talos.audio.components import Audio
from talos.audio.handle import Mixer
from talos.audio.sources import Sources
from talos.audio.voices import Mask, Saved, Voices
from talos.core.hierarchy import world_pose
from talos.core.plugin import Plugin
from talos.core.transform import Transform
from talos.errors import TalosError, suggest

if TYPE_CHECKING:
    from talos.assets.sounds import Sound
    from talos.game.game import Game
    from talos.scene.meta import Meta


class Cue(NamedTuple):
    """The voices as a tick left them. Those of two cues are the same voices only if the cues are of one `take`."""

    take: object
    rows: r.Table
    sounds: Sequence[Sound]


class AudioPlugin(Plugin):
    name = "audio"

    def __init__(self, meta: Meta) -> None:
        self.buses, self.limit = Buses(meta.audio), meta.audio.voices
        self.listener = 0

    def build(self, game: Game) -> None:
        self._game = game
        self._begin(Voices(game.assets))
        r.advance.prepare()
        game.add_context("audio", lambda entity: Mixer(game, entity.handle))
        game.add_system(lambda game, dt: self._in_a_pause(), "input", name="audio")
        game.add_system(lambda game, dt: self._update(), "late", name="audio")

    def ready(self) -> None:
        self._catch_up()

    def save(self) -> Saved:
        return self.voices.save(self.buses.strips, self.listener)

    def check(self, data: Any) -> None:
        Voices(self._game.assets).load(msgspec.convert(data, Saved), self.buses.names)

    def load(self, data: Any) -> None:
        saved, voices = msgspec.convert(data, Saved), Voices(self._game.assets)
        voices.load(saved, self.buses.names)
        self.buses.load(saved.buses)
        self.listener = saved.listener
        self._begin(voices)

    def cue(self) -> Cue:
        """Return a copy of what the last tick played. After a restore or a rewind it is empty until the next."""
        return Cue(self._take, self._played.copy(), self.voices.sounds)

    def start(self, like: Audio, entity: int, fade: float, music: bool = False) -> r.Table | None:
        """Start a voice that is not spatial, and return its row. If there is no such sound, say so and count it."""
        bus = self.buses.names.index(like.bus if self.has_bus(like.bus) else "sfx")
        try:
            row = self.voices.start(like, bus, entity, fade, music)
        except TalosError as error:
            self.voices.counts.unplayable += not music
            self.miss("audio_music" if music else "audio_play", str(error))
            return None
        row[r.EXEMPT] = self._game.paused
        return row

    def start_own(self, entity: int, like: Audio, fade: float) -> r.Table | None:
        """Start the voice of an entity's component, whose volume and pitch multiply those of `like`."""
        self._game.world.get(entity, Audio).noticed = True
        if like.loop:
            self.voices.stop(self.own(entity), fade)
        if (row := self.start(like, entity, fade)) is not None:
            row[r.OWN] = 1.0
            if like.spatial:
                self.follow(len(self.voices.rows) - 1, entity)
        return row

    def own(self, entity: int) -> Mask:
        """Return the voices of an entity's component."""
        found: Mask = (self.voices.entities == entity) & (self.voices.rows[:, r.OWN] > 0)
        return found

    def follow(self, index: int, entity: int) -> None:
        """Let a voice be heard from wherever an entity is."""
        world, voices = self._game.world, self.voices
        if world.has(entity, Transform):
            voices.rows[index, r.X : r.Z + 1] = np.fmax(np.fmin(world_pose(world, entity)[0], r.NOWHERE), -r.NOWHERE)
            voices.rows[index, [r.SPATIAL, r.FOLLOWS]], voices.entities[index] = 1.0, entity
            voices.version += 1

    def has_bus(self, name: str) -> bool:
        """Return whether there is such a bus. If there is none, say so and count it."""
        if name not in self.buses.names:
            self.miss("audio_bus", f'there is no audio bus "{name}"{suggest(name, self.buses.names)}')
        return name in self.buses.names

    def miss(self, counter: str, cause: str) -> None:
        """Count a call that named something which the scene lacks, and say it once."""
        self._game.unwired.count(counter, cause)
        self._game.assets._warn(cause)

    def present(self) -> tuple[r.Table, r.Table, r.Table]:
        """Return the voices, the sounds' records and the levels as they are at this moment, changing nothing."""
        self._game._hierarchy.propagate()
        voices = self.voices
        rows, records, levels = voices.rows.copy(), voices.records.copy(), voices.levels.copy()
        self._sources.tune(rows)
        self._advance(rows, records, levels, 0.0)
        return rows, records, levels

    def _begin(self, voices: Voices) -> None:
        self.voices, self._sources = voices, Sources(self._game.world, voices)
        self._take, self._played = object(), voices.rows[:0]
        self._held, self._tuned = self._game._held, -1

    def _in_a_pause(self) -> None:
        """A held tick has no late phase, and music and menus go on through it."""
        if self._held != self._game._held:
            self._held = self._game._held
            self._update()

    def _update(self) -> None:
        game, voices = self._game, self.voices
        seconds = game.dt / game.session._pace  # sound keeps real time, however fast the game is played
        self._catch_up()
        self.buses.advance(seconds)
        news = self._advance(voices.rows, voices.records, voices.levels, seconds) if len(voices.rows) else 0
        self._played = voices.rows[:0] if game.events._muted else voices.rows
        if news & r.SOME_LEFT:
            voices.drop(voices.rows[:, r.STATUS] >= r.ENDED)
        if news & r.NEWLY_STACKED:
            for sound in np.flatnonzero(voices.records[:, r.MAX_STACK] >= r.STACKED).tolist():
                game.assets._warn(
                    f'audio-loops-stacked: {r.STACKED} or more loops of "{voices.names[sound]}" are playing in the '
                    "centre, where they add up to one loud sound; play it once, or make each of them spatial"
                )

    def _advance(self, rows: r.Table, records: r.Table, levels: r.Table, seconds: float) -> int:
        self._sources.place(rows)
        ears = self._sources.ears(self.listener) if np.count_nonzero(rows[:, r.SPATIAL]) else levels
        news: int = r.advance(rows, records, levels, self.buses.table, ears, self.limit, self._game.paused, seconds)
        return news

    def _catch_up(self) -> None:
        """Start the components that are new, and let go of the entities that are gone."""
        voices, sources, world = self.voices, self._sources, self._game.world
        if changed := sources.changed():
            for entity in sources.unnoticed():
                voices.drop(self.own(entity))  # those of a component that this one has replaced
                world.get(entity, Audio).noticed = True
                if world.get(entity, Audio).autoplay:
                    self._autoplay(entity)
        if (orphans := sources.orphans()) is not None:
            voices.entities[orphans], voices.rows[orphans, r.FOLLOWS], voices.rows[orphans, r.OWN] = 0, 0.0, 0.0
            voices.version += 1
            voices.drop(orphans & (voices.rows[:, r.LOOP] > 0) & (voices.rows[:, r.STOPPING] == 0))
        if changed or self._tuned != voices.version:
            self._tuned = voices.version
            sources.tune(voices.rows)

    def _autoplay(self, entity: int) -> None:
        try:
            like = replace(self._game.world.copy(entity, Audio), volume=1.0, pitch=1.0)
        except TalosError as error:  # its fields were written one by one, and do not agree
            self.miss("audio_play", str(error))
        else:
            self.start_own(entity, like, 0.0)
