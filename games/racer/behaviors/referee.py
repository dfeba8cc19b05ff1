"""The rules: a countdown, three laps and a result. Only the referee writes the HUD."""

import math
from itertools import pairwise
from typing import Any

import course
from behaviors.entrant import Entrant

import talos
from talos import Vehicle

COUNTDOWN = 3.0
PLACES = ("1st", "2nd", "3rd", "4th")
TIERS = ("Drift", "Drift •", "Drift • •", "Drift • • •")


def stopwatch(seconds: float) -> str:
    minutes, hundredths = divmod(round(max(seconds, 0) * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class Referee(talos.Behavior):
    laps: int = 3
    clock: float = -COUNTDOWN
    cars: tuple[talos.Entity, ...] = ()
    finished: tuple[str, ...] = ()  # the cars' ids, in order
    news: str = ""
    news_until: float = 0.0

    def init(self, ctx: talos.Context) -> None:
        self.cars = tuple(ctx.game.find("car"))
        ctx.events.on("checkpoint", self.on_checkpoint)

    def update(self, ctx: talos.Context, dt: float) -> None:
        player = ctx.game["player"]
        if "player" in self.finished:
            if ctx.input.pressed("reset"):
                self.restart()
            return
        self.count_down(ctx, dt)
        self.clock += dt
        player[Vehicle].input = "auto" if self.clock >= 0 else "script"
        if self.clock >= 0 and ctx.input.pressed("reset"):
            player[Entrant].rescue(player)
        self.show(ctx, player)

    def count_down(self, ctx: talos.Context, dt: float) -> None:
        """Beep for each number, and an octave higher for the start."""
        if self.clock < 0 <= self.clock + dt:
            ctx.audio.play("sounds/beep.ogg", pitch=2)
            ctx.audio.music("sounds/music.ogg", fade=0.3)
        elif self.clock == -COUNTDOWN or math.floor(self.clock) < math.floor(self.clock + dt) < 0:
            ctx.audio.play("sounds/beep.ogg")

    def restart(self) -> None:
        self.clock, self.finished, self.news = -COUNTDOWN, (), ""
        for car in self.cars:
            car[Entrant].line_up(car)

    def on_checkpoint(self, ctx: talos.Context, data: Any) -> None:
        car = data["car"]
        if car in self.finished:
            return
        if data["laps"] == self.laps:
            self.finished += (car,)
        if car != "player" or not (data["laps"] or data["gate"]):
            return
        if car in self.finished:
            self.finish(ctx)
            return
        ctx.audio.play("sounds/checkpoint.ogg", pitch=1 if data["gate"] else 1.5)
        if data["gate"]:
            self.news, self.news_until = f"Checkpoint  {stopwatch(self.clock)}", self.clock + 1.5
        else:
            self.news = "Final lap!" if data["laps"] == self.laps - 1 else f"Lap {data['laps'] + 1}"
            self.news_until = self.clock + 2

    def finish(self, ctx: talos.Context) -> None:
        player, place = ctx.game["player"], len(self.finished)
        player[Vehicle].input = "script"  # its `Rival` behaviour drives a lap of honour
        self.show(ctx, player)
        ctx.hud["place"], ctx.hud["speed"], ctx.hud["drift"] = f"{PLACES[place - 1]} of {len(PLACES)}", None, None
        ctx.hud["message"] = f"{'You win!' if place == 1 else f'You came {PLACES[place - 1]}'}\n{stopwatch(self.clock)}"
        ctx.hud["news"] = "Press R to race again"
        ctx.audio.music(None, fade=0.5)
        ctx.audio.play("sounds/finish.ogg")
        ctx.events.emit("race-finished", {"place": place, "seconds": self.clock})

    def show(self, ctx: talos.Context, player: talos.Entity) -> None:
        hud, entrant, car = ctx.hud, player[Entrant], player[Vehicle]
        others = (other for other in self.cars if other != player)
        ahead = sum(other.id in self.finished or other[Entrant].node > entrant.node for other in others)
        times = [end - start for start, end in pairwise(entrant.crossings)]
        hud["place"] = f"{PLACES[ahead]} of {len(PLACES)}"
        hud["lap"] = f"{min(entrant.laps + 1, self.laps)} / {self.laps}"
        hud["time"] = stopwatch(self.clock)
        hud["best"] = stopwatch(min(times)) if times else None
        hud["speed"] = f"{player.velocity.length() * 3.6:.0f} km/h"
        hud["drift"] = TIERS[car.drift_tier] if car.drifting else "Boost!" if car.boost_time else None
        hud["news"] = self.news if self.clock < self.news_until else None
        hud["message"] = None
        if self.clock < 0:
            hud["message"] = str(math.ceil(-self.clock))
            hud["news"] = "W drives, A and D steer.\nHold Space in a bend; let go to boost."
        elif self.clock < 0.8:
            hud["message"] = "Go!"
        elif car.speed > 3 and player.velocity.dot(course.heading(entrant.node).forward()) < -2:
            hud["message"] = "Wrong way"
