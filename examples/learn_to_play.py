"""Trains a policy of six numbers to collect coins, with numpy alone, and compares it with random play.

python examples/learn_to_play.py      # needs the rl extra
talos run examples/learn_to_play.py   # play the same game yourself
"""

from collections.abc import Callable

import numpy as np

import talos
from talos import Collider, Controller, Mesh, Trigger
from talos.gym import GameEnv

Policy = Callable[[np.ndarray], np.ndarray]


class Coin(talos.Behavior):
    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering:
            ctx.hud["coins"] += 1
            move_coin(ctx.game)


def move_coin(game: talos.Game) -> None:
    """Put the coin 4 metres from the player, in any direction."""
    way = talos.Quat.from_yaw(game.rng.uniform(-np.pi, np.pi)).rotate(talos.Vec3(0, 0, 4))
    game["coin"].position = (game["player"].position + way).with_y(1)


def setup(game: talos.Game) -> None:
    game.hud["coins"] = 0
    game.spawn(Mesh("cube", material="green"), Collider(), position=(0, -0.5, 0), scale=(100, 1, 100))
    game.camera.follow(game.spawn(Mesh("capsule", material="orange"), Controller(input_basis="world"), id="player"))
    game.spawn(Mesh("sphere", material="gold"), Trigger(), Coin(), id="coin", position=(0, 1, -4))


def way_to_coin(game: talos.Game) -> tuple[float, float]:
    way = game["coin"].position - game["player"].position
    return way.x, way.z


def progress(game: talos.Game) -> float:
    """Coins are rare at first, so getting nearer to the next one counts too."""
    return game.hud["coins"] - np.hypot(*way_to_coin(game)) / 4


def make_env() -> GameEnv:
    return GameEnv(setup, way_to_coin, score=progress, start=move_coin, actions=["move"], frame_skip=6, max_seconds=3)


def linear(weights: np.ndarray) -> Policy:
    return lambda seen: weights[:, :2] @ seen + weights[:, 2]


def play(env: GameEnv, policy: Policy, seed: int) -> float:
    """Return the reward of one episode."""
    (seen, _), total, over = env.reset(seed=seed), 0.0, False
    while not over:
        seen, reward, terminated, truncated, _ = env.step(policy(seen))
        total, over = total + reward, terminated or truncated
    return total


def train(env: GameEnv, generations: int = 6, population: int = 24, seed: int = 0) -> Policy:
    """The cross-entropy method: try random weights, and draw the next ones from around the best quarter."""
    rng, mean, spread = np.random.default_rng(seed), np.zeros((2, 3)), np.ones((2, 3))
    for generation in range(generations):
        tried = rng.normal(mean, spread, (population, 2, 3))
        rewards = [play(env, linear(weights), generation) for weights in tried]
        best = tried[np.argsort(rewards)[-population // 4 :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.2
    return linear(mean)


def coins(env: GameEnv, policy: Policy, episodes: int = 20) -> float:
    """Return the coins in an average episode, on seeds that training has not met."""
    total = 0
    for seed in range(1000, 1000 + episodes):
        play(env, policy, seed)
        total += env.game.hud["coins"]
    return total / episodes


if __name__ == "__main__":
    with make_env() as env:
        env.action_space.seed(0)
        print(f"random play:    {coins(env, lambda seen: env.action_space.sample()):.2f} coins an episode")
        print(f"trained policy: {coins(env, train(env)):.2f} coins an episode")
