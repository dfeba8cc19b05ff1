"""Reads off a scene what the report's map shows of it: its fixed colliders and its goals."""

from pathlib import Path

import numpy as np

from talos.errors import TalosError
from talos.game import Game, load
from talos.nav.geometry import geometry_of, shapes_of
from talos.nav.survey import Survey, take_survey
from talos.physics.steering import Space
from talos.playtest.workers.messages import Chart

MOST_TRIANGLES = 100_000  # the largest are kept
_FLOOR = 2  # the last triangles of a 2D level, which are laid under it for navigation


def chart_of(path: Path, scene: str | None) -> Chart:
    """Return a scene as it begins. One that cannot begin by itself has an empty chart."""
    try:
        with load(path) as game:
            planar = Space.of(game.meta) is not Space.SOLID
            places = {goal.id: game[goal.id].world_position for goal in game.goals if goal.id in game}
            return Chart(scene, planar, _triangles(game, planar), {id: (x, y, z) for id, (x, y, z) in places.items()})
    except TalosError:
        return Chart(scene, False, b"", {})


def _triangles(game: Game, planar: bool) -> bytes:
    survey = Survey(take_survey(game).solids, (), ())
    if not survey.solids:
        return b""
    level = geometry_of(survey, shapes_of(survey, game.assets, planar), planar, None)
    corners = level.vertices[level.triangles[:-_FLOOR] if planar else level.triangles]
    area = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1]
    area = np.where(level.solids[: len(area)] < 0, np.abs(area), area)  # a closed shape's underside is hidden
    largest = np.argsort(-area, kind="stable")[:MOST_TRIANGLES]
    # In 2D a line of collision is a fence, which has no area from above and is still wanted.
    return bytes(corners[largest if planar else largest[area[largest] > 0]].astype("<f4").tobytes())
