"""An export as its player meets it. One test builds one, which takes about a minute."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from talos import TalosError
from talos.agents.host import Host
from talos.agents.results import answered
from talos.agents.toolbox import tools
from talos.cli.player import seed_cache
from talos.cli.rehearsal import rehearse
from talos.ecs.jit import cache
from talos.scene.project import find_project

GAME = """
    import colorsys, os
    import talos
    from talos import Transform

    @talos.component
    class Rising:
        speed: float = float(os.environ.get("SPEED", 60))

    @talos.system
    def rise(transform: Transform, rising: Rising, dt: float):
        transform.position += talos.Vec3(0, rising.speed * dt, 0)

    class Teller(talos.Behavior):
        def update(self, ctx, dt):
            if ctx.frame == 10:
                ctx.save["runs"] = ctx.save.get("runs", 0) + 1
                print("run", ctx.save["runs"], "height", round(ctx.entity.position.y), colorsys.ONE_SIXTH > 0)
                assert "_internal" not in os.environ.get("LD_LIBRARY_PATH", ""), "a browser would load our libraries"

    def setup(game):
        game.add_system(rise)
        game.spawn(Rising(), Teller())
"""


def call(host, tool, **arguments):
    return answered(tools()[tool](host, arguments))["structuredContent"]


@pytest.mark.skipif(sys.platform != "linux", reason="it gives the program an empty environment, and an X server")
def test_an_export_plays_with_no_python_on_the_path(project, tmp_path, display):
    project.write("talos.toml", 'name = "Café Climb"\nentry = "main.py"\nicon = "art/icon.png"')
    project.write("main.py", GAME)
    Image.new("RGB", (16, 16), "red").save(project.write("art/icon.png", ""))
    project.write(".env", "KEY=1")
    with Host(project.root) as host:
        result = call(host, "get_export_results", jobId=call(host, "export_project")["jobId"], wait=550)
    assert result.get("ok"), result
    (tmp_path / "déjà là").mkdir()
    subprocess.run(["tar", "-xf", result["artifactPath"]], cwd=tmp_path / "déjà là", check=True)
    shutil.rmtree(project.root)
    [folder] = (tmp_path / "déjà là").iterdir()
    before = sorted(folder.rglob("*"))

    def play(*flags, **env):
        command = [folder / Path(result["programPath"]).name, "--frames", "12", *flags]
        env |= {"PATH": "", "HOME": str(tmp_path / "home")}
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, check=False)

    first = play("--size", "64x64", "--no-audio", DISPLAY=display)
    assert (first.returncode, first.stdout, first.stderr) == (0, "run 1 height 9 True\n", "")  # nothing was compiled
    changed = play("--headless", SPEED="120")
    assert changed.stdout == "run 2 height 18 True\n" and "compiling" in changed.stderr
    assert list((tmp_path / "home").rglob("save.json")) and sorted(folder.rglob("*")) == before
    assert "No such option" in play("--serve").stderr
    assert "cannot write an .mp4" in play("--record", "a.mp4").stderr
    assert "; use --record DIR" in play().stderr

    assert sorted(path.name for path in (folder / "_game").rglob("*.*")) == ["icon.png", "main.py", "talos.toml"]
    assert Image.open(folder / "icon.png").size == (256, 256)
    licensed = {path.stem for path in (folder / "licenses").iterdir()}
    assert licensed >= {"python", "talos-engine", "numba", "llvmlite", "rapier3d", "fontpkg-noto-sans", "soundfile"}
    assert not licensed & {"av", "falcon", "pytest"}
    shutil.rmtree(folder)  # pytest would keep its hundreds of megabytes


def test_an_agent_is_told_why_an_export_failed(project):
    with Host(project.scene().parents[1]) as host:
        with pytest.raises(TalosError, match="exports only for"):
            call(host, "export_project", platform="android")
        project.write("tools/broken.py", "def (")
        result = call(host, "get_export_results", jobId=call(host, "export_project")["jobId"], wait=120)
    assert (result["status"], result["ok"]) == ("done", False) and result["error"].startswith("tools/broken.py:1: ")


def test_a_behaviour_that_fails_stops_the_export_in_the_first_scene_and_is_named_in_another(project, opengl):
    project.write(
        "a.py", "import talos\nclass A(talos.Behavior):\n    def update(self, ctx, dt):\n        open('gone')"
    )
    failing = project.entity("reader", script={"module": "a.py"})
    project.scene()
    project.scene(failing, name="cellar")
    [warning] = rehearse(find_project(project.root))
    assert warning.startswith("scenes/cellar.scene.json ") and "a.py:4: FileNotFoundError" in warning
    project.scene(failing)
    with pytest.raises(TalosError, match=r"a.py:4: FileNotFoundError"):
        rehearse(find_project(project.root))


def test_shipped_code_is_used_in_place_where_no_cache_can_be_written(project, monkeypatch):
    shipped = project.write("_cache/kernels/a", "").parents[1]
    monkeypatch.setenv("TALOS_CACHE_DIR", os.fspath(project.write("a file", "")))
    seed_cache(shipped)
    assert cache.folder() == shipped / "kernels"


def test_code_for_a_named_processor_is_found_again_on_another_machine(monkeypatch):
    def keys():
        for processor in ("znver3", "nehalem"):
            monkeypatch.setattr(cache.llvm, "get_host_cpu_name", lambda name=processor: name)
            yield cache._toolchain.__wrapped__()

    assert len(set(keys())) == 2
    monkeypatch.setenv("NUMBA_CPU_NAME", "x86-64-v2")
    monkeypatch.setenv("NUMBA_CPU_FEATURES", "")
    assert len(set(keys())) == 1
