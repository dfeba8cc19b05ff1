"""What comes with a finding: a replay that `talos replay` accepts and a picture, or the reason why not."""

import json
from unittest.mock import Mock

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from PIL import Image

import talos
from talos.cli import main
from talos.playtest.run import play_run
from talos.playtest.spec import RunSpec
from talos.render.context import NoOpenGLError
from tests.puppet import Puppet

RULES = """
import math
import talos

class Rules(talos.Behavior):
    heat: float = 0.0

    def update(self, ctx, dt):
        ctx.game["walker"][talos.Controller].move = (0, 1)
        if ctx.game.frame == 20:
            ctx.hud["scroe"] = 1
            ctx.audio.play("hum.wav", volume=4)
            self.heat = math.nan
        if ctx.game.frame == 130:
            ctx.game.camera.fixed((6, 1, 0.55), (6, 1, 0))
        if ctx.game.frame == 160:
            raise ValueError("planted")
"""
MENU = """<screen modal><p style="width: 40px; overflow: hidden; white-space: nowrap">Far too long</p>
<button style="position: absolute; left: 3000px">Lost</button></screen>"""


def test_each_check_gives_the_command_a_picture_and_a_replay_that_plays(project, opengl, tmp_path):
    puppet = Puppet(project).gait("Walk", 1.5).clip("Look", 0.3, Head=lambda phase: 60 * phase)
    puppet.write()
    walker = puppet.entity("walker", (-3, 0, 0), states={"go": {"clip": "Walk"}})
    walker["components"].append({"type": "controller", "props": {"speed": 4, "input": "script"}})
    project.write("rules.py", RULES)
    project.write("menu.html", MENU)
    soundfile.write(project.root / "hum.wav", 0.5 * np.sin(np.arange(48_000) / 16), 48_000)
    project.scene(
        project.entity("floor", (0, -0.5, 0), (200, 1, 200), collider={}, mesh={"asset": "cube"}),
        project.entity("pillar", (6, 1, 0), collider={}, mesh={"asset": "cube"}),
        project.entity("rules", script={"module": "rules.py"}),
        puppet.entity("looker", (3, 0, 0), states={"look": {"clip": "Look"}}),
        walker,
        hud={"score": {}},
        ui={"screens": {"menu": "menu.html"}},
    )
    out = tmp_path / "out"
    done = CliRunner().invoke(main, ["playtest", str(project.root), "--runs=1", "--seconds=3", f"--out={out}"])
    assert done.exit_code == 1, done.output
    findings = json.loads((out / "report.json").read_text())["findings"]
    checks = "script-error nonfinite unwired camera-clip anim-pop foot-slide audio-clipping ui-unreachable ui-overflow"
    assert [finding["code"] for finding in findings] == checks.split()
    for finding in findings:
        assert Image.open(out / finding["picture"]).size == (640, 360), finding
        played = CliRunner().invoke(main, ["replay", str(project.root), str(out / finding["replay"])])
        assert played.exit_code == 0, (finding, played.output)
    seen = {each["code"]: (out / each["picture"]).read_bytes() for each in findings if each["frame"] == 20}
    assert seen["audio-clipping"] == seen["unwired"] != seen["anim-pop"]  # which turns to its character


def hoarding(project, frame):
    """A game that cannot be saved from a frame on, and raises at frame 150."""
    source = f"""
        import talos

        class Hoard(talos.Behavior):
            held: object = None

            def update(self, ctx, dt):
                if ctx.game.frame == {frame}:
                    self.held = iter(())
                assert ctx.game.frame < 150
    """
    project.write("hoard.py", source)
    project.scene(project.entity("hoard", script={"module": "hoard.py"}))


def test_a_game_that_cannot_be_saved_has_pictures_and_a_warning(project, opengl, tmp_path):
    hoarding(project, 0)
    setup = "def setup(game):\n    game.spawn(Hoard())[Hoard].held = iter(())"
    game = project.write("game.py", f"from hoard import Hoard\n{setup}")
    done = CliRunner().invoke(main, ["playtest", str(game), "--runs=1", "--seconds=3", f"--out={tmp_path}"])
    report = json.loads((tmp_path / "report.json").read_text())
    [finding], [warning] = report["findings"], report["warnings"]
    assert finding["picture"] and finding["replay"] is None and "held" in finding["lacking"]
    assert "held" in warning and warning in done.stderr and "cannot be saved" in (tmp_path / "report.html").read_text()


def test_a_replay_that_ends_before_its_fault_says_so(project):
    hoarding(project, 20)
    [finding] = play_run(RunSpec(str(project.root), seconds=3, pictures=False)).findings
    assert finding.replay and "the replay ends before frame" in finding.lacking


@pytest.mark.parametrize("error", [NoOpenGLError("no driver"), ZeroDivisionError("in a draw system")])
def test_a_finding_that_cannot_be_drawn_keeps_its_replay(project, monkeypatch, error):
    project.write("menu.html", MENU)
    project.write("it.py", "import talos\nclass It(talos.Behavior):\n    def update(self, ctx, dt): 1 / 0")
    screens = {"menu": "menu.html"} if isinstance(error, NoOpenGLError) else {}
    project.scene(project.entity("it", script={"module": "it.py"}), ui={"screens": screens})
    monkeypatch.setattr(talos.Game, "capture", Mock(side_effect=error))
    findings = play_run(RunSpec(str(project.root), 1, 0.2)).findings
    assert findings and all(each.replay and each.lacking == f"no picture: {error}" for each in findings)
