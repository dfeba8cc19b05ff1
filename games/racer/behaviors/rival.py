"""Drives a car whose `input` is "script": a rival's in the race, and the player's after the flag."""

import pilot

import talos


class Rival(talos.Behavior):
    lane: float = 0.0  # metres right of the centre line
    drifts: bool = False

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.game["referee"]["Referee"].clock < 0:
            ctx.vehicle.drive()
        elif ctx.vehicle.input == "script" and ctx.frame % 3 == 0:  # as often as a person could
            ctx.vehicle.drive(*pilot.controls(ctx.entity, ctx.entity["Entrant"].node, self.lane, self.drifts))
