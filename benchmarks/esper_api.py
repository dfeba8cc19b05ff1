"""talos.esper beside esper: the same game code on each, then attached to a game, then with a compiled system."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import esper

import talos
import talos.esper
from benchmarks.report import Figure, duration
from benchmarks.timing import race

COUNT = 10_000
DT = 1 / 60
SLOWEST = 1.5  # times esper, for a game in which only the import has changed


@dataclass(slots=True)
class Place:
    x: float = 0.0
    y: float = 0.0


@dataclass(slots=True)
class Speed:
    x: float = 1.0
    y: float = 2.0


class Stunned: ...


@talos.component
class DeclaredPlace:
    x: float = 0.0
    y: float = 0.0


@talos.component
class DeclaredSpeed:
    x: float = 1.0
    y: float = 2.0


@talos.system
def compiled_move(place: DeclaredPlace, speed: DeclaredSpeed, dt: float) -> None:
    place.x += speed.x * dt
    place.y += speed.y * dt


def move(api: Any, classes: tuple[type, type] = (Place, Speed)) -> None:
    for _, (place, speed) in api.get_components(*classes):
        place.x += speed.x * DT
        place.y += speed.y * DT


def move_after_a_change(api: Any) -> None:
    api.delete_entity(api.create_entity(Place(), Speed()), immediate=True)
    move(api)


def look_up(api: Any) -> None:
    for entity in range(1, COUNT + 1):
        api.component_for_entity(entity, Place)


def add_and_remove(api: Any) -> None:
    for entity in range(1, COUNT + 1):
        api.add_component(entity, Stunned())
    for entity in range(1, COUNT + 1):
        api.remove_component(entity, Stunned)


def create_and_delete(api: Any, immediate: bool) -> None:
    for entity in [api.create_entity(Place(), Speed()) for _ in range(COUNT)]:
        api.delete_entity(entity, immediate)
    api.clear_dead_entities()


WORK: dict[str, Callable[[Any], None]] = {
    "a movement loop over `get_components`": move,
    "the same, after an entity has come and gone": move_after_a_change,
    "`component_for_entity`": look_up,
    "`add_component`, then `remove_component`": add_and_remove,
    "`create_entity`, then `delete_entity`": partial(create_and_delete, immediate=False),
    "the same with `immediate=True`": partial(create_and_delete, immediate=True),
}


def _within(api: Any, world: str, work: Callable[[Any], object]) -> None:
    api.switch_world(world)
    work(api)


def _populate(api: Any, classes: tuple[type, type] = (Place, Speed)) -> None:
    for _ in range(COUNT):
        api.create_entity(*(cls() for cls in classes))


def _beside(ours: float, theirs: float) -> tuple[str, str]:
    ratio = ours / theirs
    verdict = f"{ratio:.2f} times" if ratio > 0.1 else f"{1 / ratio:.0f} times faster"
    return f"{duration(ours / COUNT)} an entity", f"esper {duration(theirs / COUNT)}: {verdict}"


def plain_classes() -> Iterator[Figure]:
    homes = {"esper": esper, "alone": talos.esper, "attached": talos.esper}
    for world, api in homes.items():
        _within(api, world, _populate)
    with talos.Game() as game:
        talos.esper.attach(game)
        for name, work in WORK.items():
            best = race({world: partial(_within, api, world, work) for world, api in homes.items()})
            met = best["alone"] <= SLOWEST * best["esper"]
            yield Figure(name, *_beside(best["alone"], best["esper"]), f"within {SLOWEST} times", met)
            yield Figure("... attached to a game", *_beside(best["attached"], best["esper"]))


def migration() -> Iterator[Figure]:
    classes = DeclaredPlace, DeclaredSpeed
    _within(talos.esper, "declared", partial(_populate, classes=classes))
    talos.esper.add_processor(compiled_move)
    best = race(
        {
            "esper": partial(move, esper),
            "views": partial(move, talos.esper, classes),
            "system": partial(talos.esper.process, DT),
        }
    )
    yield Figure("the movement loop, with its two classes declared", *_beside(best["views"], best["esper"]))
    yield Figure("the movement loop as a `@talos.system`", *_beside(best["system"], best["esper"]))


def catching_up() -> Iterator[Figure]:
    world = talos.esper.talos_world()

    def change_behind_its_back() -> None:
        world.despawn(world.spawn(DeclaredPlace(), DeclaredSpeed()))
        talos.esper.entity_exists(1)

    seconds = race({"sync": change_behind_its_back})["sync"]
    yield Figure(f"the first call after a system has spawned or despawned, among {COUNT:,}", duration(seconds))


def measure() -> Iterator[Figure]:
    try:
        yield from plain_classes()
        yield from migration()
        yield from catching_up()
    finally:
        for api in (esper, talos.esper):
            api.switch_world("default")
            for world in {"esper", "alone", "attached", "declared"}.intersection(api.list_worlds()):
                api.delete_world(world)
