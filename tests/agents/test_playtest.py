"""The playtest tool."""

import pytest

from talos import TalosError

_BROKEN = """
import talos


class Broken(talos.Behavior):
    def update(self, ctx, dt):
        raise ValueError("oh dear")
"""


def test_a_playtest_answers_with_findings_whose_evidence_is_in_the_project(call_in, project, opengl):
    project.write("behaviors/broken.py", _BROKEN)
    project.scene(project.entity("thing", script={"module": "behaviors/broken.py"}))
    call = call_in(project.root)
    started = call("playtest", runs=1, seconds=0.5, wait=0)
    done = call("playtest", jobId=started["jobId"], wait=300)
    (found,) = done["findings"]
    assert (started["status"], done["ok"]) == ("running", False) and "oh dear" in found["message"]
    assert (project.root / found["replay"]).is_file() and (project.root / done["report"]).is_file()
    assert call.pictures == [(project.root / found["picture"]).read_bytes()]


def test_a_playtest_can_be_cancelled(call):
    call("playtest", runs=1, seconds=80_000, wait=0)
    assert "cancelled" in call("playtest", cancel=True)["error"]


def test_a_scene_that_is_not_there_or_not_in_the_project_is_refused(call):
    with pytest.raises(TalosError, match="outside the project"):
        call("playtest", scene="../other.json")
    with pytest.raises(TalosError, match="no such folder or file"):
        call("playtest", scene="scenes/nowhere.json", wait=300)
