"""Short ways to build levels, and to send agents over them."""

import numpy as np

from talos import Behavior, Collider, NavAgent, Transform


def block(game, position, scale, **options):
    return game.spawn(Collider(), position=position, scale=scale, **options)


def floor(game, side=20):
    return block(game, (0, -0.5, 0), (side, 1, side))


def wall(game):
    """It stands across the way from (-4, 0, 0) to (4, 0, 0), and is 8 m long."""
    return block(game, (0, 1.5, 0), (1, 3, 8))


def doorway(game, width=2):
    """Split the floor along x = 0, but for a gap about z = 0."""
    for side in (-1, 1):
        block(game, (0, 1.5, side * (5 + width / 2)), (1, 3, 10))


class Ear(Behavior):
    heard: list = []  # noqa: RUF012

    def on_event(self, ctx, name, data):
        self.heard.append((name, data))


def walker(game, start, goal=None, *parts, **props):
    entity = game.spawn(NavAgent(**props), *parts, position=start)
    if goal is not None:
        game.nav.agent(entity).move_to(goal)
    return entity


def crowd(game, starts, goals):
    batch = game.world.spawn_batch(len(starts), Transform(), NavAgent())
    batch[Transform].position, batch[NavAgent].destination, batch[NavAgent].state = starts, goals, "moving"
    return batch.handles


def places(game, handles):
    return game.world.read(handles, Transform, "position").astype(float)


def states(game, handles):
    return {game.world.get(handle, NavAgent).state for handle in handles.tolist()}


def closest(points):
    return (np.linalg.norm(points[:, None] - points, axis=2) + 99 * np.eye(len(points))).min()


def trail(game, entity, most=900):
    """Step for as long as an agent is moving, and return where it was after each tick."""
    seen = []
    game.step(most, until=lambda: seen.append(entity.world_position) or entity[NavAgent].state != "moving")
    return np.array(seen)


def news(entity):
    return [name for name, _ in entity[Ear].heard if name.startswith("nav_")]
