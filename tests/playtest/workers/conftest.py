"""A small level with a fault, and a behaviour that can end or hang the worker that plays it."""

import pytest

_HAZARD = """
import os
import threading
from pathlib import Path

import talos


class Hazard(talos.Behavior):
    act: str = ""
    mark: str = ""  # a file that comes to hold the id of the first worker to get here

    def update(self, ctx, dt):
        if ctx.game.frame == 5:
            print("a game may print")
            if self.act and not Path(self.mark).exists():
                Path(self.mark + ".part").write_text(str(os.getpid()))
                Path(self.mark + ".part").replace(self.mark)
                if self.act == "hang":
                    threading.Event().wait()
                os.kill(os.getppid() if self.act == "kill parent" else os.getpid(), 9)
                threading.Event().wait()
            raise ValueError(f"see {__file__}")
"""


@pytest.fixture
def hazard(project, tmp_path):
    """A function that writes the level, and returns the file that its first worker marks. It acts only once."""

    def write(act=""):
        mark = tmp_path / "mark"
        project.write("behaviors/hazard.py", _HAZARD)
        project.scene(
            project.entity("floor", (0, -0.5, 0), (40, 1, 40), collider={}),
            project.entity(
                "hazard", script={"module": "behaviors/hazard.py", "state": {"act": act, "mark": str(mark)}}
            ),
        )
        return mark

    return write
