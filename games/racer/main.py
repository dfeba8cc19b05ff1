"""The racer's entry: builds the circuit, and puts the cars of the scene on the grid."""

import scenery
from behaviors.entrant import Entrant
from exhaust import fade, shed

import talos


def setup(game: talos.Game) -> None:
    scenery.build(game)
    for car in game.find("car"):
        car[Entrant].line_up(car)
        for panel in car.children:
            if "paint" in panel.tags:
                panel.set("material", base_color=car[Entrant].colour)
    game.add_system(shed)
    game.add_system(fade)
