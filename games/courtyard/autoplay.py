"""Plays the courtyard to the win with a player's controls alone: two sticks and the jump button.

talos run games/courtyard/autoplay.py
"""

import math
from typing import NamedTuple

import talos
from talos import Controller, Vec3


class Leg(NamedTuple):
    """Go to a place, or to an entity, and stand there."""

    to: tuple[float, float] | str  # x and z, or an id
    jump: bool = False
    within: float = math.inf  # first wait until the place is this near


ROUTE = (
    Leg((0, 5.5)),
    Leg((-5, 7)),
    Leg((-10.5, 7)),
    Leg((-10.5, 1.6)),  # pushing the crate up to the terrace
    Leg("step-crate", jump=True),
    Leg((-10.5, -1.5), jump=True),
    Leg((-11, -6)),
    Leg((-4, -7.5)),
    Leg((3, -8)),
    Leg("pillar-1", jump=True),
    Leg("pillar-2", jump=True),
    Leg("pillar-3", jump=True),
    Leg("ferry", jump=True, within=3.0),
    Leg("lookout", jump=True, within=3.2),
    Leg((5.5, 2.5)),
    Leg((4.5, -5)),
    Leg((0, -11)),
    Leg((0, -18.6)),
)
ARRIVED = 0.3  # metres


class Autopilot(talos.Behavior):
    leg: int = 0
    under_way: bool = False

    def update(self, ctx: talos.Context, dt: float) -> None:
        if self.leg == len(ROUTE):
            ctx.game.input.axis("look", (0.1, 0))
            return
        game, leg = ctx.game, ROUTE[self.leg]
        player = game["player"]
        place = game[leg.to].position if isinstance(leg.to, str) else Vec3(leg.to[0], 0, leg.to[1])
        way = (place - player.position).with_y(0)

        # The move stick is relative to the camera, as it is for a person.
        camera = talos.Quat.from_yaw(game.camera.rotation.yaw())
        seen = camera.inverse().rotate(way)
        if way.length() > 1:
            game.input.axis("look", (max(-0.7, min(0.7, 0.6 * math.atan2(seen.x, -seen.z))), 0))

        if not self.under_way:
            if way.length() > leg.within:
                return
            self.under_way = True
            if leg.jump:
                game.input.press("jump", frames=30)
        elif way.length() < ARRIVED and player[Controller].grounded:
            self.leg, self.under_way = self.leg + 1, False
        stick = (seen * 1.5).clamp_length(1)  # easing off over the last stretch
        game.input.axis("move", (stick.x, -stick.z))


def setup(game: talos.Game) -> None:
    game.load_scene("scenes/main.scene.json")
    game.ui.activate("play")
    game["referee"]["Referee"].keeps_records = False  # the best time is the player's
    game.spawn(Autopilot(), id="autopilot")
