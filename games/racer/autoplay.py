"""Races to the flag with a player's controls alone: two pedals, the wheel and the handbrake.

talos run games/racer/autoplay.py
"""

import pilot

import talos


def drive(game: talos.Game, dt: float) -> None:
    player = game["player"]
    controls = pilot.controls(player, player["Entrant"].node, lane=0.0, drifts=True)
    for action, value in zip(("throttle", "brake", "steer", "handbrake"), controls, strict=True):
        game.input.axis(action, float(value))


def setup(game: talos.Game) -> None:
    game.load_scene("scenes/main.scene.json")
    game.add_system(drive)
