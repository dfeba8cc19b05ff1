import numpy as np
import pytest

from talos import Camera, Quat


class Studio:
    """A game seen from `eye`, looking at the origin, under a flat black sky."""

    SIZE = (160, 120)

    def __init__(self, game, eye):
        self.game = game
        game.spawn(Camera(), id="eye", position=eye, rotation=Quat.look_at([-axis for axis in eye]))

    def picture(self):
        return np.asarray(self.game.capture(*self.SIZE)).astype(int)

    def at(self, *points):
        """Return the colour that shows at each of these points of the world."""
        picture = self.picture()
        colors = [picture[int(y), int(x)] for x, y in (self.game.camera.project(p, self.SIZE) for p in points)]
        return colors if len(points) > 1 else colors[0]


@pytest.fixture
def studio(opengl, project):
    def make(eye=(0, 0, 5), render=None, **environment):
        project.scene(environment={"sky": {"color": "#000"}, **environment}, render=render or {})
        return Studio(project.load(), eye)

    return make
