"""Plays in a real window, on an X server of the test's own, and watches through the query API."""

import ctypes
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from PIL import Image, ImageGrab
from pytest import approx

from talos import client

COURTYARD = Path(__file__).parents[2] / "games" / "courtyard"
PATIENCE = 120  # seconds; only a failing test waits this long
NO_DISPLAY = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Xvfb and xdotool are for X11")


class Window:
    def __init__(self, display, *arguments):
        self.display, self.environment = display, {**NO_DISPLAY, "DISPLAY": display, "XDG_SESSION_TYPE": "x11"}
        self.xdotool("mousemove", 799, 599)  # with no window manager, a window that opens under it gets its focus
        flags = ["--size", "320x180", "--serve", "--port", "0", "--ws-port", "0"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "talos", "run", *arguments, *flags],
            env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
        )  # fmt: skip

    def attach(self):
        ready = next((line for line in self.process.stdout if line.startswith("argus-ready ")), None)
        assert ready, self.process.stderr.read()
        self.url = json.loads(ready.split(" ", 1)[1])["endpoints"]["http"]
        self.id = self.xdotool("search", "--sync", "--onlyvisible", "--pid", self.process.pid).split()[0]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)
        self.until(lambda: self.get("/perf")["draw_calls"] > 0)
        return self

    def xdotool(self, *words):
        return subprocess.check_output(["xdotool", *map(str, words)], env=self.environment, text=True, timeout=PATIENCE)

    def get(self, path):
        with build_opener(ProxyHandler({})).open(self.url + path, timeout=PATIENCE) as reply:
            return json.load(reply)

    def size(self):
        geometry = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", self.id).split())
        return int(geometry["WIDTH"]), int(geometry["HEIGHT"])

    def last_frame(self):
        with build_opener(ProxyHandler({})).open(self.url + "/frame.png", timeout=PATIENCE) as reply:
            return np.asarray(Image.open(io.BytesIO(reply.read())))

    def position(self):
        return np.array(self.get("/entity/player")["position"])

    def state(self):
        return self.get("/entity/probe")["script"]["state"]

    def picture(self, width, height):
        return np.asarray(ImageGrab.grab((0, 0, width, height), xdisplay=self.display)).astype(int)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def ticks_pass(self, count):
        end = self.get("/frame") + count
        self.until(lambda: self.get("/frame") >= end)


def set_scale(display, scale):
    """Set Xft.dpi among the root window's resources, as a desktop does."""
    x11, text = ctypes.CDLL("libX11.so.6"), f"Xft.dpi: {96 * scale}\n".encode()
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    root, resources, string = map(ctypes.c_ulong, (x11.XDefaultRootWindow(connection), 23, 31))
    x11.XChangeProperty(connection, root, resources, string, 8, 0, text, len(text))
    x11.XCloseDisplay(connection)


@pytest.fixture
def window(display):
    if not shutil.which("xdotool"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("xdotool not found: apt-get install xdotool")
    windows = []

    def open_window(*arguments, scale=1):
        set_scale(display, scale)
        windows.append(Window(display, *arguments))
        return windows[-1].attach()

    yield open_window
    for opened in windows:
        opened.process.kill()
        opened.process.communicate()


PROBE = """
import talos

class Probe(talos.Behavior):
    jumps: int = 0
    shots: int = 0
    walking: bool = False
    yaw: float = 0.0

    def update(self, ctx, dt):
        self.jumps += ctx.input.pressed("jump")
        self.shots += ctx.input.pressed("fire")
        self.walking = ctx.input.held("move")
        self.yaw = ctx.camera.rotation.yaw()
        if ctx.input.pressed("sprint"):
            ctx.game.display.fullscreen = not ctx.game.display.fullscreen

def setup(game):
    game.hud["score"] = 7
    game.camera.follow(game.spawn(talos.Mesh("capsule", "red"), Probe(), id="probe"), height=0)
    pictures = [game.capture(320, 180)]  # a second context, which must get along with the window's

    def capture(game, dt):
        if pictures and game.frame > 10:
            pictures.clear()
            game.capture(320, 180).save(__file__ + ".png")

    game.add_system(capture, "draw")
"""


@pytest.fixture
def probe(window, tmp_path):
    (tmp_path / "probe.py").write_text(PROBE)
    return window(tmp_path / "probe.py")


def test_courtyard_is_played_with_real_keys(window):
    game = window(COURTYARD)
    game.ticks_pass(20)
    start, coins = game.position(), len(game.get("/entities?tag=coin"))
    assert coins and game.picture(320, 180).std() > 20

    for key, stack in (("Return", []), ("Escape", ["pause"]), ("Escape", [])):
        game.xdotool("key", key)
        game.until(lambda stack=stack: [screen["name"] for screen in game.get("/ui/screens")["stack"]] == stack)
        game.ticks_pass(5)

    game.xdotool("keydown", "w")
    game.until(lambda: len(game.get("/entities?tag=coin")) < coins)
    game.xdotool("keyup", "w")
    assert game.position()[2] < start[2] - 1

    game.ticks_pass(20)
    standing = game.position()[1]
    game.until(lambda: game.xdotool("key", "--delay", 100, "space") or game.position()[1] > standing + 0.1)

    game.process.send_signal(signal.SIGINT)
    assert "Traceback" not in game.process.communicate(timeout=PATIENCE)[1]


def test_each_short_tap_is_seen_once_and_losing_focus_lets_go_of_the_keys(probe):
    for taps in (1, 2, 3):
        probe.xdotool("key", "--delay", 0, "space")
        probe.ticks_pass(30)
        assert probe.state()["jumps"] == taps
    probe.xdotool("keydown", "w")
    probe.until(lambda: probe.state()["walking"])
    probe.xdotool("windowfocus", probe.xdotool("search", "--maxdepth", 0, "--name", "").split()[0])
    probe.until(lambda: not probe.state()["walking"])


def test_the_mouse_turns_the_camera_until_escape_frees_it_and_a_click_takes_it_back(probe):
    def turn():
        probe.ticks_pass(30)
        before = probe.state()["yaw"]
        probe.xdotool("mousemove_relative", 50, 0)
        probe.ticks_pass(30)
        return np.degrees(before - probe.state()["yaw"])

    assert turn() == approx(5, abs=0.5)
    assert np.degrees(probe.state()["yaw"]) == approx(-5, abs=0.5), "taking the cursor turned the camera"
    probe.xdotool("key", "Escape")
    assert turn() == 0
    probe.xdotool("mousemove", 100, 100, "click", 1)
    assert turn() == approx(5, abs=0.5) and probe.state()["shots"] == 0
    probe.xdotool("click", 1)
    probe.until(lambda: probe.state()["shots"] == 1)


PICKER = """
import talos

class Picker(talos.Behavior):
    picked: str = ""
    arm: float = 0.0
    yaw: float = 0.0

    def update(self, ctx, dt):
        if ctx.input.pressed("fire") and (hit := ctx.game.raycast(*ctx.camera.ray(*ctx.input.pointer))):
            self.picked = hit.entity.id
        self.arm, self.yaw = ctx.camera.arm.desired, ctx.camera.rotation.yaw()

def setup(game):
    game.spawn(Picker(), id="probe")
    for id, x in (("red", -3), ("blue", 3)):
        game.spawn(talos.Mesh("sphere", id), talos.Collider("sphere"), id=id, position=(x, 0, 0))
    game.camera.orbit((0, 0, 0), distance=10)
"""


def test_on_a_scaled_display_a_free_pointer_picks_what_it_is_over_and_drags_and_zooms_an_orbit(window, tmp_path):
    (tmp_path / "picker.py").write_text(PICKER)
    game = window(tmp_path / "picker.py", scale=1.5)
    assert game.size() == (480, 270)
    game.xdotool("windowsize", "--sync", game.id, 400, 400)  # not the shape of the game's own pictures
    game.ticks_pass(10)
    for id, x in (("blue", 304), ("red", 96)):
        game.xdotool("mousemove", x, 200, "click", 1, "mousemove", 200, 50)
        game.until(lambda id=id: game.state()["picked"] == id)
    game.xdotool("click", 4)
    game.until(lambda: game.state()["arm"] < 9)
    assert game.state()["yaw"] == 0
    game.xdotool("mousedown", 3)
    game.ticks_pass(10)
    game.xdotool("mousemove_relative", 100, 0)
    game.until(lambda: np.degrees(game.state()["yaw"]) == approx(-10, abs=0.5))


def test_the_window_shows_what_a_capture_shows_and_fills_a_new_size_and_the_screen(probe, tmp_path):
    def red_in_the_middle(width, height):
        red, green, _ = probe.picture(width, height)[height // 2, width // 2]
        return red > green + 40

    probe.ticks_pass(40)
    capture = np.asarray(Image.open(tmp_path / "probe.py.png"))
    probe.until(lambda: np.abs(probe.picture(320, 180) - capture).mean() < 1)
    assert np.abs(probe.last_frame().astype(int) - capture).mean() < 1
    probe.xdotool("windowsize", probe.id, 700, 300)
    probe.until(lambda: red_in_the_middle(700, 300) and probe.picture(700, 300)[-1, -1].sum() > 200)
    probe.xdotool("key", "F11")
    probe.until(lambda: probe.size() == (800, 600) and red_in_the_middle(800, 600))
    probe.xdotool("windowfocus", "--sync", probe.id, "key", "alt+Return")
    probe.until(lambda: probe.size() == (700, 300))
    probe.xdotool("windowfocus", "--sync", probe.id, "key", "Shift_L")  # which the game's own code takes to mean F11
    probe.until(lambda: probe.size() == (800, 600))


def test_a_window_started_in_full_screen_leaves_it_for_a_size_that_fits_the_display(window, tmp_path):
    (tmp_path / "empty.py").write_text("def setup(game): pass")
    game = window(tmp_path / "empty.py", "--fullscreen", scale=3)
    assert game.size() == (800, 600)
    game.xdotool("key", "F11")
    game.until(lambda: game.size() == (736, 414))


def test_no_display_gets_one_message_with_the_remedy():
    command = [sys.executable, "-m", "talos", "run", COURTYARD]
    run = subprocess.run(
        command, env={**NO_DISPLAY, "XDG_SESSION_TYPE": "x11"}, capture_output=True, text=True, check=False
    )
    assert run.returncode != 0 and "--record" in run.stderr and len(run.stderr.splitlines()) == 1


MENU = """<screen modal dismissible>
  <input id="name"><input id="copy"><input id="volume" type="range" value="0" bind="volume">
  <ul id="list"><li style="height: 500px">Long</li></ul>
</screen>"""
MENU_STYLE = "screen { gap: 2px } ul { width: 200px; height: 30px } #copy { background: #c02020 }"


def test_a_menu_is_used_with_real_keys_mouse_and_clipboard_on_a_dense_display(window, project):
    project.write("ui/menu.html", MENU)
    project.write("ui/menu.css", MENU_STYLE)
    scene = project.scene(ui={"screens": {"menu": "ui/menu.html"}, "styles": ["ui/menu.css"], "open": ["menu"]})
    game = window(scene, scale=2)

    def node(id):
        return game.get(f"/ui?id={id}")["nodes"][0]

    def at(id, across=0.5):
        x, y, width, height = node(id)["bounds"]["device"]
        return round(x + width * across), round(y + height / 2)

    game.until(lambda: at("copy")[0] == 320)
    assert game.size() == (640, 360) and node("copy")["bounds"]["device"][2] == 400
    game.until(lambda: tuple(game.picture(640, 360)[at("copy")[::-1]]) == approx((0xC0, 0x20, 0x20), abs=2))

    game.xdotool("type", "Hi <b>x")
    game.xdotool("key", "BackSpace", "ctrl+a", "ctrl+c", "mousemove", *at("copy"), "click", 1, "key", "ctrl+v")
    game.until(lambda: node("copy")["field"]["value"] == "Hi <b>")

    game.xdotool("mousemove", *at("volume"), "mousedown", 1, "mousemove", 639, 10, "mouseup", 1, "key", "Left")
    game.until(lambda: node("volume")["value"] == 99)

    top = node("list")["bounds"]["logical"][1]
    game.xdotool("mousemove", *at("list"), "click", 5)
    game.until(lambda: game.get("/ui?role=listitem")["nodes"][0]["bounds"]["logical"][1] < top - 20)

    game.xdotool("windowsize", game.id, 800, 400)
    game.until(lambda: at("copy")[0] == 400)
    game.xdotool("key", "Escape")
    game.until(lambda: game.get("/ui/screens")["stack"] == [])


def test_the_control_channel_moves_the_window_and_takes_its_picture(window, yard):
    opened = window(yard)
    with client.attach(opened.url) as game, game.control() as control:
        game.pause()
        frame = control.call("window.setFrame", x=30, y=20, width=240, height=160)
        assert [frame[name] for name in ("x", "y", "width", "height")] == ["30", "20", "240", "160"]
        assert opened.size() == (240, 160) and control.call("permissions.snapshot")["window"] == "available"
        opened.xdotool("windowfocus", opened.xdotool("search", "--maxdepth", 0, "--name", "").split()[0])
        opened.until(lambda: control.call("window.getFrame")["focused"] == "false")
        control.call("app.activate")
        opened.until(lambda: control.call("window.getFrame")["focused"] == "true")
        with Image.open(control.call("capture.screenshotAppWindow", output="shot.png")["output"]) as shot:
            opened.until(lambda: np.abs(opened.picture(270, 180)[20:, 30:] - np.asarray(shot)).mean() < 3)


def test_a_window_shows_saved_edits_and_outlives_a_shader_that_does_not_compile(window, project):
    def tint(color):
        project.write("tint.glsl", f"vec3 effect(vec2 uv) {{\n    return vec3({color});\n}}")

    def shows(channel):
        opened.until(lambda: opened.picture(320, 180)[90, 160].argmax() == channel)

    tint("0, 1, 0")
    project.write("bad.glsl", "vec3 effect(vec2 uv) { return nothing; }")
    effects = [{"kind": "shader", "path": "tint.glsl"}]
    project.scene(project.entity("box", mesh={"asset": "cube"}), environment={"effects": effects})
    opened = window(project.root, "--watch")
    shows(1)
    tint("nothing")
    opened.until(lambda: opened.get("/events?filter=script_error"))
    tint("0, 0, 1")
    shows(2)
    with client.attach(opened.url) as game:
        game.environment.set(effects=[{"kind": "shader", "path": "bad.glsl"}, *effects])
        assert any("bad.glsl, line 1" in line for line in opened.process.stderr)
        assert game.reload().ok
    shows(2)
