import os
import shutil
import subprocess
import sys

import pytest

from talos.ecs.jit import cache

SCRIPT = """
import sys, talos, tuning
{above}
@talos.component
class Body:
    x: {kind} = 0

SPEED = {speed}

def boost(n):
    return n * {boost}

@talos.system
def go(body: Body):
    body.x += boost(SPEED) + tuning.Settings.extra

world = talos.World()
handle = world.spawn(Body())
world.run(go)
print(world.get(handle, Body).x, "numba" in sys.modules)
"""


def start(folder, cache_folder, speed=1, boost=2, extra=0, kind="int", above=""):
    (folder / "tuning.py").write_text(f"class Settings:\n    extra = {extra}\n")
    (folder / "game.py").write_text(SCRIPT.format(speed=speed, boost=boost, kind=kind, above=above))
    environment = {**os.environ, "TALOS_CACHE_DIR": str(cache_folder), "TALOS_JIT": "1"}
    command = [sys.executable, "-B", folder / "game.py"]
    return subprocess.Popen(command, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def run(*args, **changes):
    """Return the script's result, whether it imported numba, and whether it said that it was compiling."""
    out, err = start(*args, **changes).communicate(timeout=300)
    assert out, err
    return out.split()[0], out.split()[1] == "True", "compiling" in err


@pytest.fixture(scope="module")
def first_cache(tmp_path_factory):
    """A cache that two processes filled at once."""
    root = tmp_path_factory.mktemp("racing")
    racers = [start(tmp_path_factory.mktemp("racer"), root) for _ in range(2)]
    assert [racer.communicate(timeout=300)[0].split()[0] for racer in racers] == ["2", "2"]
    return root


@pytest.fixture
def warm(first_cache, tmp_path):
    return shutil.copytree(first_cache, tmp_path / "my café cache")


def test_a_warm_start_neither_compiles_nor_imports_numba_even_if_the_system_has_moved(tmp_path, warm):
    assert run(tmp_path, warm, above="\n\n# a new comment") == ("2", False, False)


@pytest.mark.parametrize(
    ("change", "result"), [({"speed": 5}, "10"), ({"boost": 3}, "3"), ({"extra": 7}, "9"), ({"kind": "float"}, "2.0")]
)
def test_whatever_a_system_depends_on_is_noticed(tmp_path, warm, change, result):
    assert run(tmp_path, warm, **change) == (result, True, True)


def test_damaged_entries_are_compiled_again_and_mended(tmp_path, warm):
    for at, entry in enumerate(sorted((warm / "kernels").iterdir())):
        data = bytearray(entry.read_bytes())
        data[len(data) // 2] ^= 1
        entry.write_bytes(data if at % 2 else data[:20])
    assert [run(tmp_path, warm), run(tmp_path, warm)] == [("2", True, True), ("2", False, False)]


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "home").write_text("a file, under which not even root can make a folder")
    assert run(tmp_path, tmp_path / "home" / "cache") == ("2", True, True)


def test_the_cache_drops_what_was_used_least_lately_when_it_is_full(tmp_path, monkeypatch):
    monkeypatch.setenv("TALOS_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    machine = cache.Machine(bytes(1000), [], [], [])
    for key in "ab":
        cache.store(key, machine)
    for entry in cache.folder().iterdir():
        os.utime(entry, (0, 0))
    cache.fetch("a")
    cache.store("c", machine)
    assert [cache.fetch(key) for key in "abc"] == [machine, None, machine]
