"""`game.audio` and `ctx.audio`: playing sounds and music, and setting the mix, from game code."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from msgspec import UNSET, structs

from talos.audio import rows as r
from talos.audio.account import AudioAccount, Output
from talos.audio.components import FURTHEST, HIGHEST, LOWEST, Audio, Rolloff
from talos.audio.reckoning import reckon
from talos.core.arguments import Numbers, as_vector
from talos.core.closed import Closed
from talos.errors import TalosError, suggest
from talos.math import Vec3
from talos.scene.mixing import LOUDEST

if TYPE_CHECKING:
    from talos.audio.plugin import AudioPlugin
    from talos.audio.voices import Mask
    from talos.game.entity import Entity
    from talos.game.game import Game

_RANGES = {
    "volume": (0.0, LOUDEST),
    "pitch": (LOWEST, HIGHEST),
    "fade": (0.0, 3600.0),
    "near": (1e-3, FURTHEST),
    "far": (1e-3, FURTHEST),
    "priority": (-100, 100),
}
_MUSIC_PRIORITY = 100


class Mixer(Closed):
    """A call that names a sound, a bus or a snapshot which the scene lacks is said once, and counted as unwired."""

    _instead = 'use a method, such as audio.bus("master", 0.5) for the volume'

    def __init__(self, game: Game, entity: int = 0) -> None:
        self._game, self._entity = game, entity

    def play(
        self,
        asset: str | None = None,
        *,
        volume: float = 1.0,
        pitch: float = 1.0,
        loop: bool | None = None,
        bus: str | None = None,
        at: Entity | str | Numbers | None = None,
        fade: float = 0.0,
        near: float | None = None,
        far: float | None = None,
        rolloff: Rolloff | None = None,
        priority: int | None = None,
    ) -> int:
        """Start a sound, or with no `asset` this entity's component. Return the voice's id, or 0 if none started.

        With `at`, a position or an entity to follow, it is spatial. A loop ends with the entity that it belongs to.
        """
        given: dict[str, Any] = _numbers("play", volume=volume, pitch=pitch, near=near, far=far, priority=priority)
        fade, place = _number("play", "fade", fade), self._place(at, "play")
        if rolloff is not None and rolloff not in r.ROLLOFFS:
            raise TalosError(f'audio.play has no rolloff "{rolloff}"{suggest(str(rolloff), r.ROLLOFFS)}')
        others = {"loop": None if loop is None else bool(loop), "rolloff": rolloff}
        given |= {name: value for name, value in others.items() if value is not None}
        if bus is not None:
            given["bus"] = _name(bus, "audio.play's bus")
        world, entity = self._game.world, self._entity
        if asset is not None:
            like = Audio(_name(asset, "audio.play's sound"), **given)
            row = self._awake().start(like, entity if like.loop else 0, fade)
        elif not entity or place is not None:
            raise TalosError('audio.play needs a sound here, as in audio.play("jump")')
        elif entity in world and world.has(entity, Audio):
            like = replace(world.copy(entity, Audio), **given)
            row = self._awake().start_own(entity, like, fade)
        else:
            self._awake().miss("audio_play", "ctx.audio.play() needs an audio component on its entity, or a sound")
            return 0
        if row is None:
            return 0
        self._put(-1, place)
        return int(row[r.ID])

    def stop(self, which: int | str | None = None, fade: float = 0.0) -> None:
        """Stop a voice, or all of an asset. With neither: this entity's component; on `game.audio`, all but music."""
        fade = _number("stop", "fade", fade)
        if plugin := self._plugin():
            plugin.voices.stop(self._choose(plugin, which), fade)
        if which is None and self._entity in self._game.world and self._game.world.has(self._entity, Audio):
            self._game.world.get(self._entity, Audio).noticed = True  # or an autoplay that is still due would undo this

    def playing(self, which: int | str | None = None) -> bool:
        """Return whether any of the voices that `stop` would stop is playing, and has not been told to stop."""
        plugin = self._plugin()
        return plugin is not None and bool(self._going(plugin, which).any())

    def adjust(
        self,
        which: int | str | None = None,
        *,
        volume: float | None = None,
        pitch: float | None = None,
        at: Entity | str | Numbers | None = None,
        fade: float = 0.0,
    ) -> None:
        """Change the voices that `stop` would stop. `fade` is for the volume. One that has ended is passed over."""
        given, place = _numbers("adjust", volume=volume, pitch=pitch), self._place(at, "adjust")
        fade = _number("adjust", "fade", fade)
        if plugin := self._plugin():
            chosen, rows = self._going(plugin, which), plugin.voices.rows
            if "volume" in given:
                plugin.voices.fade(chosen, given["volume"], fade)
            if "pitch" in given:
                rows[chosen, r.PITCH] = given["pitch"]
            for index in np.flatnonzero(chosen & (rows[:, r.OWN] == 0)).tolist() if place is not None else ():
                self._put(index, place)

    def music(self, layers: str | Mapping[str, float] | None, fade: float = 1.0, *, loop: bool = True) -> None:
        """Make this the music: one sound, or several with their volumes, which play in step; None is silence.

        A layer that is playing goes on, and fades to its volume. Any other fades in, or out.
        """
        if not isinstance(layers, str | Mapping | None):
            raise TalosError(f'audio.music takes a sound, a dict such as {{"drums": 0.5}} or None, not {layers!r}')
        named = {layers: 1.0} if isinstance(layers, str) else layers or {}
        volumes = {_name(name, "a layer of music"): _number("music", "volume", each) for name, each in named.items()}
        fade, plugin = _number("music", "fade", fade), self._awake() if volumes else self._plugin()
        if plugin is None:
            return
        voices = plugin.voices
        music = voices.rows[:, r.MUSIC] > 0
        kept, fresh = np.zeros_like(music), []
        for name, volume in volumes.items():
            if (layer := music & voices.of_asset(name)).any():
                voices.rows[layer, r.STOPPING] = 0.0
                voices.fade(layer, volume, fade)
                kept |= layer
            else:
                fresh.append(Audio(name, bool(loop), volume=volume, bus="music", priority=_MUSIC_PRIORITY))
        clock = voices.rows[kept, r.CLOCK][0] if kept.any() else 0.0
        voices.stop(music & ~kept, fade)
        for like in fresh:
            if (row := plugin.start(like, 0, fade, music=True)) is not None:
                row[r.CLOCK] = clock

    def bus(self, name: str, volume: float | None = None, fade: float = 0.0) -> float:
        """Set a bus's volume, if one is given. Return the volume that it has, or is fading to."""
        given, fade = _numbers("bus", volume=volume), _number("bus", "fade", fade)
        name, authored = _name(name, "audio.bus's name"), self._game.meta.audio.all_buses()
        if not given and self._plugin() is None:
            return authored[name].volume if name in authored else 0.0
        plugin = self._awake()
        if not plugin.has_bus(name):
            return 0.0
        if given:
            plugin.buses.set_volume(name, given["volume"], fade)
        return plugin.buses.strips[name][0].target

    def snapshot(self, name: str | None, fade: float = 0.25) -> None:
        """Fade to one of `meta.audio.snapshots`, whose gains multiply the buses' volumes; or with None, back."""
        name = None if name is None else _name(name, "audio.snapshot's name")
        fade, plugin = _number("snapshot", "fade", fade), self._awake()
        if name is None or name in plugin.buses.snapshots:
            plugin.buses.set_snapshot(name, fade)
        else:
            hint = suggest(name, plugin.buses.snapshots) or "; declare it in the scene's meta.audio.snapshots"
            plugin.miss("audio_snapshot", f'there is no mix snapshot "{name}"{hint}')

    def listen(self, entity: Entity | str | None) -> None:
        """Measure distances from an entity; or with None, from the camera. Left and right are always the camera's."""
        handle = 0 if entity is None else self._game.entity(entity).handle
        self._awake().listener = handle

    def account(self) -> AudioAccount:
        """Return what is sounding and what has sounded. It changes nothing."""
        plugin = self._plugin()
        output, note = self._game.audio._output
        return structs.replace(reckon(plugin) if plugin else AudioAccount(), output=output, output_note=note or UNSET)

    def _plugin(self) -> AudioPlugin | None:
        return cast("AudioPlugin | None", self._game._plugins.get("audio"))

    def _awake(self) -> AudioPlugin:
        if "audio" not in self._game._plugins:
            self._game._subsystems.wake(["audio"])
        return cast("AudioPlugin", self._game._plugins["audio"])

    def _choose(self, plugin: AudioPlugin, which: object) -> Mask:
        rows = plugin.voices.rows
        if isinstance(which, str):
            return plugin.voices.of_asset(which)
        if which is None and self._entity:
            return plugin.own(self._entity)
        if isinstance(which, bool) or not isinstance(which, Integral | None):
            raise TalosError(f"a voice is given by the id that audio.play returned, or by its sound, not {which!r}")
        chosen: Mask = rows[:, r.MUSIC] == 0 if which is None else rows[:, r.ID] == which
        return chosen

    def _going(self, plugin: AudioPlugin, which: object) -> Mask:
        going: Mask = self._choose(plugin, which) & (plugin.voices.rows[:, r.STOPPING] == 0)
        return going

    def _place(self, at: Any, verb: str) -> Vec3 | int | None:
        if at is None:
            return None
        if isinstance(at, str) or hasattr(at, "handle"):
            return self._game.entity(at).handle
        return as_vector(at, f"audio.{verb}'s at, if it is no entity,")

    def _put(self, index: int, place: Vec3 | int | None) -> None:
        plugin = self._awake()
        if isinstance(place, int):
            plugin.follow(index, place)
        elif place is not None:
            row = plugin.voices.rows[index]
            plugin.voices.version += int(row[r.FOLLOWS])
            row[r.SPATIAL], row[r.FOLLOWS], row[r.X : r.Z + 1] = 1.0, 0.0, np.clip(place, -r.NOWHERE, r.NOWHERE)


class GameMixer(Mixer):
    """`game.audio`. It outlasts scenes, so a host notes here where the mix goes, and why."""

    _output: tuple[Output, str] = "silent", ""


def _name(value: object, what: str) -> str:
    if not isinstance(value, str) or not value:
        raise TalosError(f"{what} is given as text, not {value!r}")
    return value


def _number(verb: str, name: str, value: Any) -> float:
    low, high = _RANGES[name]
    if not (isinstance(value, Real) and low <= cast(float, value) <= high):
        raise TalosError(f"audio.{verb}'s {name} is a number from {low:g} to {high:,.0f}, not {value!r}")
    return int(cast(float, value)) if name == "priority" else float(value)


def _numbers(verb: str, **values: object) -> dict[str, float]:
    """Return those that are given, checked."""
    return {name: _number(verb, name, value) for name, value in values.items() if value is not None}
