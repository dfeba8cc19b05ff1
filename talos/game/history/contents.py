"""Takes a snapshot apart into places that a person can be told of: an entity's field, a resource, the HUD."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from talos.core.identity import BARE
from talos.ecs.cells import ColumnState
from talos.game.snapshot import Snapshot

Piece = tuple[bytes, ColumnState]  # a table's handles, and one of its columns
_NUMBERS = {"float": "<f4", "int": "<i8", "bool": "?", "handle": "<i8", "enum": "<i8", "shared": "<i8"}
_VECTORS = {"vec2": 2, "vec3": 3, "quat": 4}


def columns(snapshot: Snapshot) -> dict[str, list[Piece]]:
    """Return the pieces of each `component.field`."""
    found: dict[str, list[Piece]] = {}
    for table in snapshot._world.tables:
        for component, fields in table.components.items():
            for name, column in fields.items():
                found.setdefault(f"{component}.{name}", []).append((table.handles, column))
    return found


def is_numeric(column: ColumnState) -> bool:
    """Return whether a column's rows all take the same number of bytes."""
    return column.kind.removesuffix("[]") in _NUMBERS.keys() | _VECTORS.keys()


def values(column: ColumnState) -> list[Any]:
    """Return a column's rows as plain data."""
    kind = column.kind.removesuffix("[]")
    if kind in _VECTORS:
        return list(map(tuple, np.frombuffer(column.data, "<f4").reshape(-1, _VECTORS[kind]).tolist()))
    if kind not in _NUMBERS:
        return list(msgspec.msgpack.decode(column.data))
    meanings = column.meanings()
    return [meanings.get(number, number) for number in np.frombuffer(column.data, _NUMBERS[kind]).tolist()]


def ids(snapshot: Snapshot) -> dict[int, str]:
    """Return the id of each entity, by its handle."""
    found: dict[int, str] = {}
    serials = iter(np.frombuffer(snapshot._world.serials, np.int64).tolist())
    for table in snapshot._world.tables:
        handles = np.frombuffer(table.handles, np.int64).tolist()
        identity = table.components.get("talos.identity")
        stems, numbers = (values(identity[name]) if identity else [0] * len(handles) for name in ("stem", "number"))
        for handle, stem, number, serial in zip(handles, stems, numbers, serials, strict=False):
            found[handle] = (f"{stem}#{number}" if number else str(stem)) if stem else f"{BARE}#{serial}"
    return found


def loose(snapshot: Snapshot) -> Iterator[tuple[str, object]]:
    """Give every place that is not in a component's column, with its value: behaviours' fields first."""
    if part := snapshot._plugins.get("behaviors"):
        seen: dict[str, int] = {}
        for script in msgspec.msgpack.decode(part.data):
            place = f'entity "{script["id"]}", {script["cls"].replace(":", ".").rpartition(".")[2]}'
            seen[place] = count = seen.get(place, 0) + 1
            place += f" ({count})" if count > 1 else ""
            yield from ((f"{place}.{name}", value) for name, value in script["state"].items())
            yield (
                f"{place}: enabled, started and listeners",
                (script["enabled"], script["started"], script["listeners"]),
            )
    for role, tables in (
        ("resource", snapshot._world.resources),
        ("event", [c.table for c in snapshot._world.channels]),
    ):
        for table in tables:
            for name, fields in table.components.items():
                yield from ((f"{role} {name}.{field}", column) for field, column in fields.items())
    for name, value in msgspec.msgpack.decode(snapshot._core.data, type=dict[str, msgspec.Raw]).items():
        if name == "hud":
            yield from ((f'HUD field "{field}"', shown) for field, shown in msgspec.msgpack.decode(value).items())
        else:
            yield f"the game's {name}", bytes(value)
    yield "the scene and the frame", (snapshot.scene, snapshot.frame)
    yield from ((f'plugin "{name}"', part.data) for name, part in snapshot._plugins.items() if name != "behaviors")
