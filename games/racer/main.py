"""The racer's entry: builds the circuit, and puts the cars of the scene on the grid."""

import scenery
from behaviors.entrant import Entrant
from exhaust import fade, fit_vents, mark, vent
from noises import fit_tyres, rev, squeal

import talos


def setup(game: talos.Game) -> None:
    scenery.build(game)
    for car in game.find("car"):
        car[Entrant].line_up(car)
        for panel in car.children:
            if "paint" in panel.tags:
                panel.set("material", base_color=car[Entrant].colour)
        fit_vents(game, car)
        fit_tyres(game, car)
        if car.id != "player":
            car.add(talos.Label(car.id.title(), offset=talos.Vec3(0, 1.1, 0), size=16, range=60))
    for system in (mark, fade, vent, rev, squeal):
        game.add_system(system)
