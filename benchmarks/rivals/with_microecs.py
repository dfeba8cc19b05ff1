"""The work in microecs, whose structural changes wait for an update."""

import numpy as np
from microecs import Component, World, f32

from benchmarks.rivals import DT


class Place(Component):
    position: np.ndarray = f32(shape=(3,), default=[0, 0, 0])


class Speed(Component):
    velocity: np.ndarray = f32(shape=(3,), default=[1, 2, 3])


class Health(Component):
    hp: np.ndarray = f32(shape=(1,), default=[1])


def movement(tables, rows):
    def move():
        query.position += query.velocity * dt

    tags = [type(f"Tag{table}", (Component,), {}) for table in range(tables)]
    world, dt = World([Place, Speed, *tags]), np.float32(DT)
    for tag in tags:
        for _ in range(rows):
            world.add_entity([Place, Speed, tag])
    world.update()
    query = world.query(Place, Speed)
    return move, lambda: sum(position[0] for position in query.position)


def lifecycle(count, lap):
    world = World([Place, Speed, Health])

    def spawn():
        spawned = [world.add_entity([Place, Speed]) for _ in range(count)]
        world.update()
        return spawned

    def read():
        for entity in entities:
            world.get_entity(entity).position[0]

    def write():
        for entity in entities:
            world.get_entity(entity).position[0] = 2.0

    def add_and_remove():
        for entity in entities:
            world.get_entity(entity).add_component(Health)
        world.update()
        for entity in entities:
            world.get_entity(entity).remove_component(Health)
        world.update()

    def despawn():
        for entity in entities:
            world.remove_entity(entity)
        world.update()

    entities = lap("spawn", spawn)
    for chore in (read, write, add_and_remove, despawn):
        lap(chore.__name__, chore)
