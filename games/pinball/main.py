"""Pinball's entry. The scene has the settings, the ball and the rules; the table is easier to say in code."""

from effects import SYSTEMS
from table import build

import talos


def setup(game: talos.Game) -> None:
    build(game)
    for system in SYSTEMS:
        game.add_system(system, phase="late")
