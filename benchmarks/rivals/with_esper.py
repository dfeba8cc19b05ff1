"""The work in esper."""

from dataclasses import dataclass

import esper

from benchmarks.rivals import DT


@dataclass(slots=True)
class Place:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@dataclass(slots=True)
class Speed:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@dataclass(slots=True)
class Health:
    hp: float = 0.0


def movement(tables, rows):
    def move(dt=DT):
        for _, (place, speed) in esper.get_components(Place, Speed):
            place.x += speed.x * dt
            place.y += speed.y * dt
            place.z += speed.z * dt

    esper.clear_database()
    for table in range(tables):
        tag = type(f"Tag{table}", (), {})
        for _ in range(rows):
            esper.create_entity(Place(), Speed(1.0, 2.0, 3.0), tag())
    return move, lambda: sum(place.x for _, place in esper.get_component(Place))


def lifecycle(count, lap):
    def read():
        for entity in entities:
            esper.component_for_entity(entity, Place).x  # noqa: B018

    def write():
        for entity in entities:
            esper.component_for_entity(entity, Place).x = 2.0

    def loop():
        for _, (place, speed) in esper.get_components(Place, Speed):
            place.x += speed.x

    def add_and_remove():
        for entity in entities:
            esper.add_component(entity, Health(1.0))
        for entity in entities:
            esper.remove_component(entity, Health)

    def despawn():
        for entity in entities:
            esper.delete_entity(entity, immediate=True)

    esper.clear_database()
    entities = lap(
        "spawn", lambda: [esper.create_entity(Place(0.0, 0.0, 0.0), Speed(1.0, 2.0, 3.0)) for _ in range(count)]
    )
    loop()  # esper keeps a query's result until the next structural change
    for chore in (read, write, loop, add_and_remove, despawn):
        lap(chore.__name__, chore)
