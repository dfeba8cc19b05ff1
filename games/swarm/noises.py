"""The sound. Compiled systems cannot play any, so this hears what they did by what has changed since the last tick."""

from state import Outcome, Player, Round

import talos

EVERY = 5  # ticks between pops and between gems: thousands may die in a second, and a voice each would be a roar


@talos.resource
class Heard:
    outcome: Outcome = Outcome.PLAYING
    kills: int = 0
    level: int = 1
    gems: int = 0
    hurt: float = 0.0
    reload: float = 0.0
    recharge: float = 0.0
    surging: bool = False


def start_music(game: talos.Game) -> None:
    game.world.set_resource(Heard())
    game.audio.music("sounds/music.ogg")


def sound(game: talos.Game, dt: float) -> None:
    audio, world = game.audio, game.world
    heard, round, player = world.resource(Heard), world.resource(Round), world.resource(Player)
    if round.outcome != heard.outcome:
        audio.music(None, fade=0.5)
        audio.play("sounds/won.ogg" if round.outcome == Outcome.WON else "sounds/lost.ogg")
        heard.outcome = round.outcome
    if round.outcome != Outcome.PLAYING:
        return
    if heard.surging != (round.surge > 0):
        heard.surging = not heard.surging
        audio.music({"sounds/music.ogg": 1, "sounds/surge.ogg": float(heard.surging)}, fade=2)
    if game.frame % EVERY == 0:
        if round.kills > heard.kills:
            audio.play("sounds/pop.ogg", pitch=0.8 + 0.07 * (round.kills % 8))
        if player.level > heard.level:
            audio.play("sounds/level.ogg")
        elif player.gems > heard.gems:  # higher as the next level nears
            audio.play("sounds/gem.ogg", pitch=0.75 + 0.75 * player.gems / player.gems_needed)
        heard.kills, heard.level, heard.gems = round.kills, player.level, player.gems
    # Each of these counts down, and so rises only when it happens.
    for timer, name in (("reload", "shot"), ("recharge", "nova"), ("hurt", "bite")):
        if (left := getattr(player, timer)) > max(getattr(heard, timer), 0):
            audio.play(f"sounds/{name}.ogg")
        setattr(heard, timer, left)
