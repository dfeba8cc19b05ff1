import http.client
import json
import signal
import socket
import sys

import pytest
from PIL import Image

import talos

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, or a variable that hides the display")
SERVE = ("--serve", "--port", 0, "--ws-port", 0)


@pytest.fixture
def script(tmp_path):
    def write(*lines):
        (tmp_path / "game.py").write_text("\n".join(["import talos", *lines]))
        return tmp_path / "game.py"

    return write


def test_the_version_and_the_help_load_no_engine(cli, start):
    assert cli("--version").stdout == f"talos {talos.__version__}\n"
    probe = "import sys, talos.cli; print(*{'numpy', 'falcon', 'rich', 'msgspec'} & set(sys.modules))"
    assert start("-c", probe).communicate() == ("\n", "")


def test_a_headless_run_takes_its_seed_and_stops_after_its_frames(cli, script):
    game = script("def setup(game): game.add_system(lambda game, dt: print(game.seed, game.frame))")
    result = cli("run", game, "--headless", "--frames", 3, "--seed", 9)
    assert (result.exit_code, result.stdout) == (0, "9 1\n9 2\n9 3\n")


def test_a_recording_has_its_size_and_says_where_it_is(opengl, cli, yard, tmp_path):
    result = cli("run", yard, "--record", tmp_path / "out", "--seconds", 1, "--fps", 3, "--size", "64x48")
    assert f"3 pictures in {tmp_path / 'out'}" in result.stdout and "3/3" in result.stderr
    pictures = sorted((tmp_path / "out").glob("*.png"))
    with Image.open(pictures[-1]) as last:
        assert (len(pictures), last.size) == (3, (64, 48))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--seconds 2", "without --record"),
        ("--headless --fps 2", "without --record"),
        ("--headless --port 0", "without --serve"),
        ("--headless --paused", "needs --serve"),
        ("--headless --size 8x8", "draws nothing"),
        ("--record out --frames 5", "with --seconds"),
        ("--record out --paused", "leave --paused out"),
        ("--headless --fullscreen", "open no window"),
        ("--record out --seconds nan", "--seconds"),
        ("--record out --fps 0", "--fps"),
        ("--serve --port 9 --ws-port 9", "both 9"),
        ("--serve --port 70000", "65535"),
        ("--size big", "1280x720"),
        ("--size 0x10", "1280x720"),
        ("--frames -1", "--frames"),
        ("--seed -1", "--seed"),
        ("--hedless", "--headless"),
    ],
)
def test_a_flag_that_makes_no_sense_is_refused_before_anything_loads(cli, flags, words):
    result = cli("run", "no such project", *flags.split())
    assert result.exit_code == 2 and words in result.stderr


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["def setup(game)"], "game.py:2: SyntaxError"),
        (["def setup(game):", "    game['ghost']"], "game.py:3: there is no entity"),
        (["def setup(game):", "    game.add_system(lambda game, dt: 1 / 0)"], "game.py:3: ZeroDivisionError"),
        ([], "setup"),
    ],
)
def test_a_mistake_in_the_code_is_one_line_with_its_place(cli, script, lines, words):
    result = cli("run", script(*lines), "--headless", "--frames", 1)
    said = result.stderr.partition("A replay of the crash is in ")[0]
    assert result.exit_code == 1 and words in said and said.count("\n") == 1


def test_a_misspelt_path_is_told_the_nearest(cli, script):
    result = cli("run", script().with_name("gmae.py"), "--headless")
    assert result.exit_code == 1 and 'did you mean "game.py"' in result.stderr


def test_a_behaviour_s_error_is_shown_once_and_the_game_goes_on(cli, script):
    game = script(
        "class Faulty(talos.Behavior):",
        "    def update(self, ctx, dt): raise ValueError(ctx.entity.id)",
        "class Chatty(talos.Behavior):",
        "    def update(self, ctx, dt): ctx.log('still here')",
        "def setup(game): game.spawn(Faulty()), game.spawn(Faulty()), game.spawn(Chatty(), id='bard')",
    )
    result = cli("run", game, "--headless", "--frames", 2)
    error, *logs = result.stderr.splitlines()
    assert result.exit_code == 0 and "game.py:3: ValueError" in error
    assert logs == ["[1] bard: still here", "[2] bard: still here"]


def test_a_file_that_starts_itself_can_be_run_with_flags(cli, script):
    assert cli("run", script("def setup(game): pass", "talos.run(setup)"), "--headless", "--frames", 1).exit_code == 0


def test_a_port_in_use_is_one_line(cli, script):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = ("--port", taken.getsockname()[1], "--ws-port", 0)
        result = cli("run", script("def setup(game): pass"), "--headless", "--serve", *ports)
    assert (result.exit_code, result.stdout) == (1, "") and "in use" in result.stderr


@linux
@pytest.mark.parametrize("command", [("-m", "talos", "run"), ()])
def test_no_display_is_one_line_with_the_remedy(start, script, command):
    process = start(*command, script("def setup(game): pass", "talos.run(setup)"))
    [message] = process.communicate()[1].splitlines()
    assert process.returncode == 1 and "no display" in message and "--record" in message


@linux
def test_no_opengl_is_one_message_and_leaves_no_folder(start, script, tmp_path):
    game, out = script("def setup(game): pass"), tmp_path / "out"
    process = start("-m", "talos", "run", game, "--record", out, __EGL_VENDOR_LIBRARY_DIRS=str(tmp_path))
    errors = process.communicate()[1]
    assert process.returncode == 1 and "libegl1" in errors and "Traceback" not in errors and not out.exists()


@linux
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_server_says_where_it_is_and_ends_cleanly(start, script, ending):
    process = start("-m", "talos", "run", script("def setup(game): pass"), "--headless", "--paused", *SERVE)
    ready = json.loads(process.stdout.readline().removeprefix("argus-ready "))
    connection = http.client.HTTPConnection(ready["endpoints"]["http"].removeprefix("http://"), timeout=60)
    connection.request("POST", "/step", '{"step": 3}')
    assert json.load(connection.getresponse())["frame"] == 3 and ready["pid"] == process.pid
    process.send_signal(ending)
    out, errors = process.communicate()
    connection.close()
    assert (process.returncode, out) == (0, "") and "Traceback" not in errors


@linux
def test_ctrl_c_keeps_what_was_recorded(opengl, cli, script, tmp_path):
    game = script(
        "import signal",
        "def setup(game): game.add_system(lambda game, dt: game.frame == 25 and signal.raise_signal(signal.SIGINT))",
    )
    result = cli("run", game, "--record", tmp_path / "out", "--fps", 6, "--size", "32x32")
    assert result.exit_code == 0 and "kept 3 pictures" in result.stdout
    assert sorted(path.suffix for path in (tmp_path / "out").iterdir()) == [".png"] * 3 + [".wav"]


@linux
def test_a_second_ctrl_c_breaks_out_of_an_endless_tick(cli, script):
    game = script(
        "import signal",
        "def spin(game, dt):",
        "    while True: signal.raise_signal(signal.SIGINT)",
        "def setup(game): game.add_system(spin)",
    )
    assert cli("run", game, "--headless").exit_code == 130
