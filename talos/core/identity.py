"""Ids, names and tags. An id such as `crate#7` is two integers in a column, and becomes text only when asked for."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from talos.ecs import Shared, World, component, symbol_of, value_of
from talos.errors import TalosError

BARE = "entity"  # the stem of an entity that was given no id; its number is its spawn serial


@component(name="talos.identity", internal=True)
class Identity:
    """The id is `stem`, or `stem#number` when the number is not 0. Without a stem it is `entity#<serial>`."""

    stem: Annotated[str, Shared] = ""
    number: int = 0
    name: Annotated[str, Shared] = ""


@component(name="talos.tags", internal=True)
class Tags:
    """Words by which game code and queries pick out an entity."""

    names: Annotated[tuple[str, ...], Shared] = ()


@component
class Spawn:
    """Marks the entity that a player's input reaches."""

    for_: Literal["player"] = "player"
    player: Annotated[int, Meta(ge=1, le=8, description="Which local player drives it.")] = 1


def check_id(id: object) -> None:
    """Raise `TalosError` unless an author may give `id` to an entity or a prefab."""
    if not isinstance(id, str) or not id:
        raise TalosError(f'an id is some text, such as "door", not {id!r}')
    if "#" in id:
        raise TalosError(f'the id "{id}" has a "#", which is kept for the ids that the engine numbers; use "-"')


def make_tags(tags: Iterable[str]) -> Tags:
    """Return `tags` as a component, in order and without repeats."""
    names = list(tags) if isinstance(tags, Iterable) and not isinstance(tags, str) else None
    if names is None or not all(isinstance(name, str) for name in names):
        raise TalosError(f'tags are a list of words, such as ["enemy"], not {tags!r}')
    return Tags(tuple(dict.fromkeys(names)))


@lru_cache(maxsize=16)  # a restore mostly brings back the ids that the last one did
def _by_id(stems: bytes, handles: bytes) -> dict[str, int]:
    ids = map(value_of, np.frombuffer(stems, np.int64).tolist())
    return dict(zip(ids, np.frombuffer(handles, np.int64).tolist(), strict=True))


class Ids:
    """Turns handles into ids and back, and numbers the copies of each prefab."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._named: dict[str, int] = {}  # may hold dead handles, since anything can despawn
        self.counters: dict[str, int] = {}

    def id_of(self, handle: int) -> str:
        """Return a living entity's id."""
        if self._world.has(handle, Identity):
            identity = self._world.get(handle, Identity)
            stem, number = identity.stem, identity.number
            if stem:
                return f"{stem}#{number}" if number else stem
        return f"{BARE}#{self._world._serial(handle)}"

    def name_of(self, handle: int) -> str:
        """Return a living entity's name, which is its id unless it was given one."""
        name = self._world.get(handle, Identity).name if self._world.has(handle, Identity) else ""
        return name or self.id_of(handle)

    def tags_of(self, handle: int) -> tuple[str, ...]:
        """Return a living entity's tags."""
        return self._world.get(handle, Tags).names if self._world.has(handle, Tags) else ()

    def handle_of(self, id: str) -> int:
        """Return the handle of the living entity with that id, or 0."""
        stem, numbered, digits = id.partition("#")
        if not numbered:
            handle = self._named.get(id, 0)
            return handle if handle in self._world else 0
        if not (digits.isascii() and digits.isdigit() and len(digits) < 19):
            return 0
        handle = self._world._by_serial(int(digits)) if stem == BARE else self._search(stem, int(digits))
        return handle if handle and self.id_of(handle) == id else 0

    def named(self) -> list[str]:
        """Return the living ids that an author chose."""
        return [id for id, handle in self._named.items() if handle in self._world]

    def bind(self, id: str, handle: int) -> None:
        """Note that `handle` was spawned with the author's `id`."""
        self._named[id] = handle

    def take_number(self, stem: str) -> int:
        """Return the next number for `stem`; none is given twice."""
        number = self.counters[stem] = self.counters.get(stem, 0) + 1
        return number

    def reset(self, counters: dict[str, int]) -> None:
        """Start again from the world as it is now, after a restore or a change of scene."""
        self.counters = dict(counters)
        self._named = {}
        for (identities,) in self._world.query(Identity).tables(readonly=True):
            named = (identities.number == 0) & (identities.stem != symbol_of(""))
            if named.any():
                self._named.update(_by_id(identities.stem[named].tobytes(), identities.handles[named].tobytes()))

    def _search(self, stem: str, number: int) -> int:
        if number > self.counters.get(stem, 0):
            return 0
        symbol = symbol_of(stem)
        for (identities,) in self._world.query(Identity).tables(readonly=True):
            rows = np.flatnonzero((identities.number == number) & (identities.stem == symbol))
            if len(rows):
                return int(identities.handles[rows[0]])
        return 0
