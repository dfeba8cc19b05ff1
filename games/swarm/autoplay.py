"""Plays the swarm with a player's controls alone: the stick, the nova button, and R when a round is over.

talos run games/swarm/autoplay.py
"""

import numpy as np
from state import Enemy, Outcome, Pickup, Player, Round

import talos
from talos import Transform

ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
WAYS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)  # x and z
REACTION = 8  # ticks between decisions
PAUSE = 300  # ticks for which it admires the end of a round


def around(game: talos.Game, kind: type, reach: float) -> np.ndarray:
    """Return the x and z, from the ship, of everything of a kind within reach."""
    tables = game.world.query(Transform, with_=[kind]).tables(readonly=True)
    places = np.concatenate([np.empty((0, 3)), *(t.position for (t,) in tables)])
    offsets = (places - game["ship"].position)[:, ::2]
    return offsets[np.hypot(*offsets.T) < reach]


def nearness(offsets: np.ndarray, ahead: float, spread: float) -> np.ndarray:
    """Return, for each way, how much lies about the point that is `ahead` metres along it."""
    squares = ((offsets - ahead * WAYS[:, None]) ** 2).sum(axis=2)
    return np.exp(-squares / spread**2).sum(axis=1)


class Autopilot(talos.Behavior):
    way: int = 0
    waited: int = 0

    def update(self, ctx: talos.Context, dt: float) -> None:
        game, round = ctx.game, ctx.game.world.resource(Round)
        self.waited = 0 if round.outcome == Outcome.PLAYING else self.waited + 1
        if self.waited == PAUSE:
            game.input.press("restart")
        if self.waited or ctx.frame % REACTION:
            return
        enemies, pickups = around(game, Enemy, 10), around(game, Pickup, 25)
        danger = 3 * nearness(enemies, 1.5, 1.5) + 0.3 * nearness(enemies, 4, 2.5)
        reward = np.log1p(nearness(pickups, 5, 7))
        beyond = np.hypot(*(game["ship"].position[::2] + 8 * WAYS).T) / round.radius
        scores = reward - danger - 30 * np.maximum(0, beyond - 0.8) + 0.3 * WAYS @ WAYS[self.way]
        self.way = int(scores.argmax())
        x, z = WAYS[self.way].tolist()
        game.input.axis("move", (x, -z), frames=REACTION)
        if (np.hypot(*enemies.T) < 3).sum() > 6 and game.world.resource(Player).recharge <= 0:
            game.input.press("nova")


def setup(game: talos.Game) -> None:
    game.load_scene("scenes/main.scene.json")
    game.spawn(Autopilot(), id="autopilot")
