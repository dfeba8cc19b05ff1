"""The swarm's entry: the order of its systems, the rules of a round, and the HUD."""

import math

from enemies import flock, hatch, perish, swim
from loot import collect, fly
from noises import sound, start_music
from ship import pilot, shoot, strike
from state import Enemy, Fleeting, Outcome, Player, Round, Rules

import talos

DENSITY = 1.4  # enemies to the square metre, over the whole arena
SURGE_SECONDS = 8.0


def start_round(game: talos.Game) -> None:
    world, arena = game.world, game["arena"]
    rules = arena[Rules]
    for kind in (Enemy, Fleeting):
        world.despawn(world.query(kind).handles())
    radius = max(25.0, math.sqrt(rules.crowd / DENSITY / math.pi))
    arena.scale = (radius, 1, radius)
    world.set_resource(Round(radius=radius, seconds=rules.seconds, calm=rules.calm, missing=rules.crowd))
    world.set_resource(Player(hull=rules.hull, full_hull=rules.hull))
    world.run(hatch)
    start_music(game)


def restart(game: talos.Game, dt: float) -> None:
    if game.input.actions.pressed("restart"):
        start_round(game)


@talos.system
def referee(round: Round, player: Player, dt: float) -> None:
    if round.outcome != Outcome.LOST:
        round.time += dt
    surging = round.time % (round.calm + SURGE_SECONDS) >= round.calm
    round.surge = min(1.0, round.surge + dt / 3) if surging else max(0.0, round.surge - dt)
    if round.outcome == Outcome.PLAYING and player.hull <= 0:
        round.outcome = Outcome.LOST
    elif round.outcome == Outcome.PLAYING and round.time >= round.seconds:
        round.outcome = Outcome.WON


def show(game: talos.Game, dt: float) -> None:
    round, player, hud = game.world.resource(Round), game.world.resource(Player), game.hud
    left = max(0, math.ceil(round.seconds - round.time))
    hud["hull"] = max(0, math.ceil(player.hull))
    hud["level"] = f"{player.level}  ({player.gems} / {player.gems_needed})"
    hud["nova"] = f"{math.ceil(player.recharge)} s" if player.recharge > 0 else "ready"
    hud["time"] = f"{left // 60}:{left % 60:02}"
    hud["kills"] = f"{round.kills:,}"
    hud["news"] = hud["message"] = ""
    if round.outcome != Outcome.PLAYING:
        hud["message"] = "You outlasted the swarm" if round.outcome == Outcome.WON else "The swarm has you"
        hud["news"] = "Press R to play again"
    elif round.surge > 0:
        hud["news"] = "The swarm surges!"
    elif round.time < 6:
        hud["news"] = "WASD moves. Green gems raise your level. Space sets off the nova."


def setup(game: talos.Game) -> None:
    start_round(game)
    # The three that search the crowd are together, before it moves, so that they share one grid.
    for system in (restart, hatch, pilot, shoot, strike, flock, swim, fly, perish, collect, referee, show, sound):
        game.add_system(system)
