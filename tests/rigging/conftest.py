import pytest

from talos import Animator, Attachment, Mesh
from talos.core.hierarchy import world_pose


@pytest.fixture
def game(project, mannequin):
    """An empty game whose project has mannequin.glb."""
    mannequin()
    project.scene()
    return project.load(strict=True)


@pytest.fixture
def figure(game):
    def spawn(*parts, clip="still", asset="mannequin.glb", **placing):
        return game.spawn(Mesh(asset), Animator(initial=clip), *parts, **placing)

    return spawn


@pytest.fixture
def joint(game):
    """Step a tick, and return where a joint is in the world, and how it is turned."""

    def find(entity, name):
        marker = game.spawn(Attachment(name), parent=entity)
        game.step()
        return world_pose(game.world, marker.handle)[:2]

    return find
