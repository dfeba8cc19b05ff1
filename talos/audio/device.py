"""Plays a mix on the default output. A thread keeps a ring topped up, and PortAudio's callback only copies from it."""

import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from talos.audio.mixdown import Mixdown
from talos.audio.plugin import Cue
from talos.audio.ring import Ring
from talos.audio.samples import RAMP, RATE
from talos.errors import TalosError

_FRAME = 8  # bytes
_PERIOD = 512  # frames in a callback
_LEAD, _LONGEST_LEAD = 4 * _PERIOD, 20 * _PERIOD  # frames mixed ahead: 43 ms, and more each time the ring runs dry
_LATENCY = 0.04  # PortAudio's own buffer, which has to cover the callback's wait for the interpreter


def describe_output() -> str:
    """Return the name of the default output, or raise `TalosError` with the remedy."""
    sounddevice = _sounddevice()
    try:
        return str(sounddevice.query_devices(kind="output")["name"])
    except (sounddevice.PortAudioError, ValueError):
        raise TalosError("there is no audio output; connect one, or choose a default in the system") from None


class Device:
    """Raises `TalosError` if it cannot be opened. While `held()` is true, all sound stands still."""

    def __init__(self, held: Callable[[], bool]) -> None:
        self.name = describe_output()
        self._held, self._was_held = held, False
        self._mixdown, self._mixing = Mixdown(), threading.Lock()
        self._ring, self._lead = Ring(_LONGEST_LEAD * _FRAME), _LEAD
        self._hungry, self._fed, self._closed = threading.Event(), True, False
        self._feeder = threading.Thread(target=self._feed, name="talos-mixer", daemon=True)
        self._top_up()
        sounddevice = _sounddevice()
        try:
            self._stream = sounddevice.RawOutputStream(
                RATE, _PERIOD, channels=2, dtype="float32", latency=_LATENCY, callback=self._copy
            )
            try:
                self._stream.start()
            except sounddevice.PortAudioError:
                self._stream.close()
                raise
        except sounddevice.PortAudioError as error:
            raise TalosError(f'"{self.name}" cannot be opened ({error.args[0]}); is it in use?') from None
        self._feeder.start()

    @property
    def working(self) -> bool:
        """False once the device has gone, as when it is unplugged."""
        try:
            return bool(self._stream.active)
        except _sounddevice().PortAudioError:
            return False

    def follow(self, cue: Cue | None) -> None:
        """Take a tick's voices. The ticks that run while it is held are not heard, then or later."""
        with self._mixing:
            if self._held():
                self._mixdown.close()
            else:
                self._mixdown.follow(cue)

    def close(self) -> None:
        self._closed = True
        self._hungry.set()
        self._feeder.join()
        self._stream.close()
        self._mixdown.close()

    def _copy(self, out: Any, frames: int, time: object, status: object) -> None:
        fed = self._ring.read_into(memoryview(out))
        if self._fed and not fed:
            self._lead = min(self._lead + 2 * _PERIOD, _LONGEST_LEAD)
        self._fed = fed
        self._hungry.set()

    def _feed(self) -> None:
        while not self._closed:
            self._hungry.wait()
            self._hungry.clear()
            self._top_up()

    def _top_up(self) -> None:
        frames = self._lead - len(self._ring) // _FRAME
        held = self._held()
        if frames < (1 if held == self._was_held else _PERIOD):
            return
        if held and self._was_held:
            self._ring.write(memoryview(bytes(frames * _FRAME)))
            return
        with self._mixing:
            block = self._mixdown.render(frames)
        if held != self._was_held:
            ramp = np.minimum(np.arange(frames, dtype=np.float32) / min(frames, RAMP), 1)[:, None]
            block *= 1 - ramp if held else ramp
        self._was_held = held
        self._ring.write(block.data.cast("B"))


def _sounddevice() -> ModuleType:
    try:
        import sounddevice
    except OSError:
        raise TalosError(
            "PortAudio is not installed; on Debian or Ubuntu: sudo apt-get install libportaudio2"
        ) from None
    except Exception as error:  # importing it starts PortAudio, whose error class is not there to be named yet
        raise TalosError(f"PortAudio cannot start ({error}); check the system's sound server") from None
    module: ModuleType = sounddevice
    return module
