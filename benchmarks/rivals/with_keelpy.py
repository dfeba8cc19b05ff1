"""The work in keelpy, whose structural changes wait for a flush."""

import keel

from benchmarks.rivals import DT


@keel.component
class Place:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@keel.component
class Speed:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@keel.component
class Health:
    hp: float = 0.0


def movement(tables, rows):
    def move():
        for place, speed in query:
            place["x"] += speed["x"] * DT
            place["y"] += speed["y"] * DT
            place["z"] += speed["z"] * DT

    world = keel.World()
    for table in range(tables):
        tag = keel.component(type(f"Tag{table}", (), {"__annotations__": {"n": int}, "n": 0}))
        for _ in range(rows):
            world.spawn(Place(), Speed(1.0, 2.0, 3.0), tag())
    world.flush()
    query = world.query(Place, Speed)
    return move, lambda: sum(place["x"].sum() for place, _ in query)


def lifecycle(count, lap):
    world = keel.World()

    def spawn():
        spawned = [world.spawn(Place(0.0, 0.0, 0.0), Speed(1.0, 2.0, 3.0)) for _ in range(count)]
        world.flush()
        return spawned

    def read():
        for entity in entities:
            world.get(entity, Place)["x"]

    def write():
        for entity in entities:
            world.set(entity, Place, x=2.0)

    def add_and_remove():
        for entity in entities:
            world.add_component(entity, Health(1.0))
        world.flush()
        for entity in entities:
            world.remove_component(entity, Health)
        world.flush()

    def despawn():
        for entity in entities:
            world.despawn(entity)
        world.flush()

    entities = lap("spawn", spawn)
    for chore in (read, write, add_and_remove, despawn):
        lap(chore.__name__, chore)
