"""World: entities, and the queries, resources, events and systems that work on them."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from talos.ecs import state
from talos.ecs.channels import FROM_PYTHON, Signal
from talos.ecs.compiled import CompiledRunner
from talos.ecs.entities import Entities
from talos.ecs.interpreted import InterpretedRunner
from talos.ecs.layout import Root
from talos.ecs.query import ChangedQuery, Query
from talos.ecs.readers import Readers
from talos.ecs.runner import Runner
from talos.ecs.schema import Schema, schema_of_value
from talos.ecs.state import Resolver, WorldState
from talos.ecs.system import System, as_classes
from talos.ecs.table import Table
from talos.ecs.witness import Witness
from talos.errors import MissingComponentError, TalosError

C = TypeVar("C")
_SEED_LIMIT = 1 << 63
_RELAY = "@emitted"


class World(Entities):
    """An entity-component system. Any number of worlds can live in one process; each belongs to one thread."""

    def __init__(self, seed: int = 0) -> None:
        if not isinstance(seed, int):
            raise TalosError(f"a seed is a whole number, not {seed!r}")
        super().__init__()
        self._state[Root.SEED] = seed % _SEED_LIMIT
        self._queries: dict[Any, Query] = {}
        self._readers = Readers(self._storage)
        self._runners: dict[System, Runner] = {}
        self._calls: dict[System, Callable[[float], None]] = {}
        self._storage.on_table = self._show_to_queries

    @property
    def seed(self) -> int:
        """What `me.random()` starts from."""
        return self._state[Root.SEED]

    @seed.setter
    def seed(self, seed: int) -> None:
        self._state[Root.SEED] = seed % _SEED_LIMIT

    def query(
        self, *classes: type, with_: Sequence[type] = (), without: Sequence[type] = (), changed: Sequence[type] = ()
    ) -> Query:
        """Return the entities that have `classes` and `with_`, and none of `without`.

        With `changed`, only those whose values of these components are new or different since the last loop over a
        query with the same arguments.
        """
        key = (
            (classes, *(tuple(as_classes(part)) for part in (with_, without, changed)))
            if with_ or without or changed
            else classes
        )
        try:
            query = self._queries.get(key)
        except TypeError:  # an instance in place of its class, which the registry explains
            query = None
        if query is None:
            shown, needed, barred, watched = (
                [self._registry.component(cls) for cls in as_classes(part)]
                for part in (classes, with_, without, changed)
            )
            query = Query(
                self._storage, self._registry.views, self._deferral, shown, [*needed, *watched], [*barred, self._unborn]
            )
            self._queries[key] = query
        if not changed:
            return query
        schemas = [[self._registry.component(cls).schema for cls in as_classes(part)] for part in key]
        tracker = self._readers.tracker(repr([[schema.name for schema in part] for part in schemas]), schemas[-1])
        return ChangedQuery(query, self._deferral, tracker)  # type: ignore[return-value]

    def run(self, system: System, dt: float = 0.0) -> None:
        """Run a system over every entity that matches it."""
        try:
            call = self._calls[system]
        except (KeyError, TypeError):
            call = None
        (call or self._bind(system))(dt)

    def _prepare(self, system: System) -> Runner:
        """Compile a system, or load it from the cache, so that its first run is as quick as any."""
        if not isinstance(system, System):
            name = getattr(system, "__name__", repr(system))
            raise TalosError(f"{name} is not a system; declare it with @talos.system")
        if system not in self._runners:
            twins = sum(other.name == system.name for other in self._runners)
            name = f"{system.name}#{twins}" if twins else system.name
            runner = InterpretedRunner if os.environ.get("TALOS_JIT") == "0" else CompiledRunner
            self._runners[system] = runner(system, name, self, self._registry, self._readers)
        return self._runners[system]

    def set_resource(self, value: Any) -> None:
        """Give the world a resource, or new values for it."""
        self._registry.resource(schema_of_value(value, "resource").cls).set(value)

    def has_resource(self, cls: type) -> bool:
        """Return whether the world has a resource."""
        return len(self._registry.resource(cls).table) > 0

    def resource(self, cls: type[C]) -> C:
        """Return the live view of a resource; raises MissingComponentError if it was never set."""
        entry = self._registry.resources.get(cls) or self._registry.resource(cls)
        if not len(entry.table):
            name = entry.kind.schema.cls.__name__
            raise MissingComponentError(f"the world has no {name}; call world.set_resource({name}()) first")
        return entry.view  # type: ignore[no-any-return]

    def emit(self, event: Any, *, sender: int = FROM_PYTHON) -> None:
        """Emit an instance of an `@event` class, for the systems that take `Events[...]` of it."""
        self._registry.channel(schema_of_value(event, "event").cls).append(event, sender)

    def events(self, cls: type[C]) -> list[C]:
        """Return the events of one class that were emitted since the last `end_tick`."""
        channel = self._registry.channel(cls)
        return channel.values(range(channel.old, len(channel.table)))

    def _take_emitted(self) -> list[tuple[str, dict[str, Any] | None, int]]:
        """Return the name, the data and the sender of each event that systems emitted since the last call."""
        found: list[tuple[str, dict[str, Any] | None, int]] = []
        for cls, channel in self._registry.channels.items():
            if (rows := channel.unread(_RELAY)) and (cls is Signal or not channel.kind.schema.internal):
                schema, senders = channel.kind.schema, channel.table.handles[rows.start : rows.stop].tolist()
                found += [
                    (value.name, None, sender) if cls is Signal else (schema.name, schema.to_props(value), sender)
                    for value, sender in zip(channel.values(rows), senders, strict=True)
                    if sender != FROM_PYTHON
                ]
        return found

    def end_tick(self) -> None:
        """Drop the events of the tick before. Each lives through two calls, so that every system has its turn."""
        for channel in self._registry.channels.values():
            channel.age()

    def _mark(self) -> int:
        """Return a moment to give to `Query._was_written`."""
        return self._storage.mark()

    def _witness(self, encode: Callable[[object], object]) -> Witness:
        """Return what tells whether anything has changed this world. `encode` makes its objects comparable."""
        return Witness(self._storage, self._registry, self._readers, encode)

    def _register(self, cls: type) -> None:
        """Make a declared class known to this world ahead of its first use."""
        self._registry.register(cls)

    def _retire(self, gone: Callable[[Any], bool]) -> Callable[[], None]:
        """Forget the classes and systems that `gone` picks, so that new versions of them can take their names.

        `load` a state next. Returns a function that undoes this.
        """
        runners = {system: self._runners.pop(system) for system in list(self._runners) if gone(system)}
        names = {runner.name for runner in runners.values()}
        trackers = self._readers.retire(lambda name, each: name in names or any(gone(s.cls) for s in each.watched))
        classes = self._registry.retire(gone)
        self._calls.clear()

        def recall() -> None:
            classes()
            trackers()
            self._runners.update(runners)

        return recall

    def _on_register(self, listener: Callable[[type], None]) -> None:
        """Call `listener` with each declared class that this world meets from now on."""
        self._registry.listeners.append(listener)

    def _schemas(self) -> list[Schema]:
        """Return the schema of each component, resource and event that this world has met."""
        return list(self._registry.named.values())

    def save(self) -> WorldState:
        """Return all that the world holds. Equal worlds give equal states, whatever they went through."""
        self._require_rest("saved")
        return state.save(self._storage, self._registry, self._readers)

    def _check(self, saved: WorldState, resolve: Resolver | None = None) -> Callable[[], None]:
        """Raise TalosError if `load` would refuse a state. Otherwise return a function that loads it, once."""
        self._require_rest("loaded")
        restoration = state.Restoration(saved, self._registry, resolve)

        def apply() -> None:
            restoration.apply(self._storage, self._readers)
            self._calls.clear()  # a resource that one of them needs may be gone

        return apply

    def load(self, saved: WorldState, resolve: Resolver | None = None) -> None:
        """Become what `save` returned, or stay unchanged and raise TalosError.

        `resolve(name, role)` finds a class that this world has not met; by default, the newest so declared.
        """
        self._check(saved, resolve)()

    def _require_rest(self, verb: str) -> None:
        if self._state[Root.DEFERRING]:
            raise TalosError(f"a world cannot be {verb} inside a loop over a query; do it after the loop")

    def _bind(self, system: System) -> Callable[[float], None]:
        self._calls[system] = call = self._prepare(system).bind()
        return call

    def _show_to_queries(self, table: Table) -> None:
        for query in self._queries.values():
            query._consider(table)
