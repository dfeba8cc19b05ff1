"""The work in pybevy: its `View` batches with numba for movement, and its `World` for one entity at a time."""

from dataclasses import dataclass

import numba
from pybevy.app import App, Update
from pybevy.decorators import component
from pybevy.ecs import Component, Mut, Query, View, World

from benchmarks.rivals import DT


@component
@dataclass
class Place(Component):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@component
@dataclass
class Speed(Component):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@component
@dataclass
class Health(Component):
    hp: float = 0.0


@numba.njit
def advance(x, y, z, dx, dy, dz):
    for row in range(len(x)):
        x[row] += dx[row] * DT
        y[row] += dy[row] * DT
        z[row] += dz[row] * DT


def move(view: View[Mut[Place], Speed]) -> None:
    for batch in view.iter_batches():
        place, speed = batch.column_mut(Place), batch.column(Speed)
        advance(place.x, place.y, place.z, speed.x, speed.y, speed.z)


def movement(tables, rows):
    def populate(world: World) -> None:
        for table in range(tables):
            tag = component(type(f"Tag{table}", (Component,), {}))
            for _ in range(rows):
                world.spawn(Place(), Speed(1.0, 2.0, 3.0), tag())

    def total():
        def gather(query: Query[Place]) -> None:
            found.extend(place.x for place in query)

        found = []
        app.run_system_once(gather)
        return sum(found)

    app = App().add_systems(Update, move)
    app.world(populate)
    return lambda: app.run_schedule(Update), total


def lifecycle(count, lap):
    def play(world: World) -> None:
        def read():
            for entity in entities:
                world.get(entity, Place).x  # noqa: B018

        def write():
            for entity in entities:
                world.get_mut(entity, Place).x = 2.0

        def add_and_remove():
            for entity in entities:
                world.entity(entity).insert(Health(1.0))
            for entity in entities:
                world.entity(entity).remove(Health)

        def despawn():
            for entity in entities:
                world.despawn(entity)

        entities = lap(
            "spawn", lambda: [world.spawn(Place(0.0, 0.0, 0.0), Speed(1.0, 2.0, 3.0)).id() for _ in range(count)]
        )
        for chore in (read, write, add_and_remove, despawn):
            lap(chore.__name__, chore)

    App().world(play)
