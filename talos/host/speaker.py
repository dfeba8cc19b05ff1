"""Sends a running game's sound to the audio device, which is opened once a scene has any."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.audio.device import Device
    from talos.audio.plugin import AudioPlugin, Cue
    from talos.game import Game
    from talos.host.runner import Runner


def silenced_by() -> str | None:
    """Return the environment variable that forbids opening a device, if one does."""
    names = ("TALOS_NO_AUDIO", "ARGUS_NO_AUDIO")
    name = next((name for name in names if os.environ.get(name)), None)
    return None if name is None or os.environ[name].lower() in ("0", "false", "off", "no") else name


def cue_of(game: Game) -> Cue | None:
    """Return what the last tick played, or None if the scene has no sound."""
    plugin = cast("AudioPlugin | None", game._plugins.get("audio"))
    return None if plugin is None else plugin.cue()


@contextmanager
def sounding(runner: Runner, wanted: bool = True) -> Iterator[None]:
    """Let the game be heard meanwhile, if that is `wanted` and can be done. If it cannot, say so once and go on."""
    if not wanted or (name := silenced_by()):
        if wanted:
            runner.game.audio._output = "silent", f"{name} is set"
        yield
        return
    speaker = _Speaker(runner)
    try:
        yield
    finally:
        speaker.close()


class _Speaker:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._game = runner, runner.game
        self._device: Device | None = None
        self._tried = False
        self._game.audio._output = "silent", "no scene has had any sound yet"
        self._open()
        # A rewind's ticks are not committed, so they are not heard.
        self._game.on_commit(self._follow)

    def close(self) -> None:
        device, self._device, self._tried = self._device, None, True
        if device is not None:
            device.close()

    def _open(self) -> None:
        if self._tried or "audio" not in self._game._plugins:
            return
        from talos.audio.device import Device

        self._tried = True
        try:
            self._device = Device(lambda: self._runner.paused)
        except TalosError as error:
            self._give_up(str(error))
        else:
            self._game.audio._output = "device", self._device.name

    def _follow(self) -> None:
        self._open()
        if (device := self._device) is None:
            return
        if device.working:
            device.follow(cue_of(self._game))
        else:
            self.close()
            self._give_up(f'"{device.name}" has stopped; connect it, and start the game again')

    def _give_up(self, why: str) -> None:
        self._game.audio._output = "unavailable", why
        print(f"Warning: playing without sound: {why}", file=sys.stderr, flush=True)
