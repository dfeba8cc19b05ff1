"""The work in Talos."""

from functools import partial

import talos
from benchmarks.rivals import DT
from talos import Transform, Velocity


@talos.component
class Place:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@talos.component
class Speed:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@talos.component
class Health:
    hp: float = 0.0


@talos.system
def move(t: Transform, v: Velocity, dt: float) -> None:
    t.position += v.linear * dt


def movement(tables, rows):
    world = talos.World()
    for table in range(tables):
        world.spawn_batch(rows, Transform(), Velocity(linear=(1, 2, 3)), talos.component(type(f"Tag{table}", (), {}))())
    return partial(world.run, move, DT), lambda: sum(t.position.x for _, t in world.query(Transform))


def lifecycle(count, lap):
    world = talos.World()

    def read():
        for entity in entities:
            world.get(entity, Place).x  # noqa: B018

    def write():
        for entity in entities:
            world.get(entity, Place).x = 2.0

    def loop():
        for _, place, speed in world.query(Place, Speed):
            place.x += speed.x

    def add_and_remove():
        for entity in entities:
            world.add(entity, Health(1.0))
        for entity in entities:
            world.remove(entity, Health)

    def despawn():
        for entity in entities:
            world.despawn(entity)

    entities = lap("spawn", lambda: [world.spawn(Place(0.0, 0.0, 0.0), Speed(1.0, 2.0, 3.0)) for _ in range(count)])
    for chore in (read, write, loop, add_and_remove, despawn):
        lap(chore.__name__, chore)
    world = talos.World()
    for cls in (Place, Speed, Health):
        world._register(cls)
    handles = lap("batch spawn", lambda: world.spawn_batch(count, Place(), Speed(1.0, 2.0, 3.0)).handles)
    lap("batch add_and_remove", lambda: (world.add(handles, Health(1.0)), world.remove(handles, Health)))
    lap("batch despawn", lambda: world.despawn(handles))
