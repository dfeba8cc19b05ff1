"""Output: the ring, the switches, and real PortAudio playing into ALSA's file plugin."""

import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager
from ctypes.util import find_library

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

from talos.audio import device
from talos.audio.ring import Ring
from talos.cli import main
from talos.host.runner import Runner
from talos.host.speaker import sounding

HUM = {"asset": "hum", "loop": True, "autoplay": True, "spatial": False}


@pytest.fixture(autouse=True)
def unsilenced(monkeypatch):
    for name in ("TALOS_NO_AUDIO", "ARGUS_NO_AUDIO"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def humming(studio, project):
    return studio.load(project.entity("fan", audio=HUM))


class Card:
    """Stands in for sounddevice, so that a test says when the callback runs."""

    class PortAudioError(Exception):
        pass

    opened = active = False

    def query_devices(self, kind):
        return {"name": "Test card"}

    def RawOutputStream(self, *settings, callback, **more):  # noqa: N802
        self.callback, self.opened = callback, True
        return self

    def start(self):
        self.active = True

    def close(self):
        self.active = False

    def listen(self, periods):
        """Return the next periods, leaving out the calls that came before the mixer had caught up."""
        mixer, parts = self.callback.__self__, []
        while len(parts) < periods:
            out = bytearray(4096)
            if len(mixer._ring) >= len(out):
                self.callback(out, 512, None, None)
                parts.append(np.frombuffer(out, np.float32)[::2])
            time.sleep(0)  # hands the interpreter to the mixer
        return np.concatenate(parts)


@pytest.fixture
def card(monkeypatch):
    card = Card()
    monkeypatch.setattr(device, "_sounddevice", lambda: card)
    return card


def test_a_ring_gives_back_what_went_in_and_silence_when_it_is_short():
    ring, out = Ring(8), memoryview(bytearray(5))
    for data in (b"abcde", b"fghij", b"klmno"):
        ring.write(memoryview(data))
        assert ring.read_into(out) and out == data
    ring.write(memoryview(b"pq"))
    assert not ring.read_into(out) and out == bytes(5) and len(ring) == 2


def test_sound_goes_on_while_no_tick_runs_and_stands_still_with_the_clock(humming, card):
    runner = Runner(humming)
    with sounding(runner):
        runner.step()
        assert (humming.audio.account().output, humming.audio.account().output_note) == ("device", "Test card")
        heard = [card.listen(40)]
        runner.paused = True
        heard.append(card.listen(20))
        runner.paused = False
        heard.append(card.listen(20))
    assert [np.abs(part[-512:]).max() for part in heard] == approx([0.5, 0, 0.5], abs=0.01)
    assert np.abs(np.diff(np.concatenate(heard))).max() < 0.035 and not card.active


def test_ticks_that_are_stepped_while_the_clock_is_paused_are_never_heard(humming, card):
    runner = Runner(humming, paused=True)
    with sounding(runner):
        humming.audio.play("beep")
        runner.step(30)
        runner.paused = False
        runner.step()
        assert np.abs(card.listen(20)).max() == approx(0.5, abs=0.01)


def test_a_device_that_is_unplugged_is_said_once_and_the_game_goes_on(humming, card, capsys):
    with sounding(Runner(humming)):
        card.active = False
        humming.step(3)
    assert humming.audio.account().output == "unavailable" and capsys.readouterr().err.count("has stopped") == 1


def test_without_portaudio_the_game_runs_and_says_so_once(humming, monkeypatch, tmp_path, capsys):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    with sounding(Runner(humming)):
        humming.step(3)
    account = humming.audio.account()
    assert (account.output, account.playing) == ("unavailable", 1) and "libportaudio2" in account.output_note
    assert capsys.readouterr().err.count("playing without sound") == 1


def test_a_device_is_opened_only_once_there_is_sound(studio, card):
    game = studio.load()
    with sounding(Runner(game)):
        game.step()
        assert not card.opened
        game.audio.play("hum")
        game.step()
        assert card.listen(10).any()


@pytest.mark.parametrize(
    ("flags", "env", "opened"),
    [
        ([], {}, False),
        (["--audio"], {}, True),
        (["--audio"], {"TALOS_NO_AUDIO": "1"}, False),
        (["--audio"], {"ARGUS_NO_AUDIO": "1"}, False),
        (["--audio"], {"TALOS_NO_AUDIO": "0"}, True),
    ],
)
def test_a_headless_run_opens_a_device_only_if_it_is_asked_and_allowed(humming, card, flags, env, opened):
    done = CliRunner().invoke(main, ["run", str(humming.project.root), "--headless", "--frames", "1", *flags], env=env)
    assert (done.exit_code, card.opened) == (0, opened), done.output


@pytest.mark.parametrize(
    ("flags", "opened"), [([], True), (["--no-audio"], False), (["--serve", "--port=0", "--ws-port=0"], False)]
)
def test_a_window_has_sound_unless_it_serves_or_is_told_not_to(humming, card, monkeypatch, flags, opened):
    monkeypatch.setattr("talos.host.launch.has_display", lambda: True)
    monkeypatch.setattr("talos.host.window.play", lambda runner, **window: runner.step())
    done = CliRunner().invoke(main, ["run", str(humming.project.root), *flags])
    assert (done.exit_code, card.opened) == (0, opened), done.output


@contextmanager
def playing_on_alsa(root, config):
    if not find_library("portaudio"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs libportaudio2")
    (root / "alsa.conf").write_text(config, encoding="utf-8")
    command = [sys.executable, "-m", "talos", "run", "--headless", "--audio"]
    env = {**os.environ, "ALSA_CONFIG_PATH": "alsa.conf"}
    with subprocess.Popen(command, cwd=root, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="ALSA is Linux's")
def test_a_tone_comes_out_of_a_real_stream_unbroken(humming, studio, tmp_path):
    # The plugin is unpaced: a pipe keeps it from filling the disk, and it often finds the ring empty.
    pipe, config = (
        tmp_path / "out.raw",
        'pcm.!default {{ type file; slave.pcm {{ type null }}; file "{}"; format "raw" }}',
    )
    os.mkfifo(pipe)
    with playing_on_alsa(humming.project.root, config.format(pipe)) as process:
        heard = np.zeros(0, np.float32)
        with os.fdopen(os.open(pipe, os.O_RDWR), "rb") as listener:
            while len(heard) < 24_000 and process.poll() is None:
                if select.select([listener], [], [], 1)[0]:
                    left = np.frombuffer(listener.read(4096), np.float32)[::2]
                    heard = np.concatenate([heard, left[left != 0]])
        assert process.poll() is None, process.stderr.read()
    assert studio.hertz(heard[:24_000]) == 440 and np.abs(heard).max() == approx(0.5, abs=0.01)
    assert np.abs(np.diff(heard)).max() < 0.06
