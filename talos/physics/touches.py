"""Turns the solver's contacts into collision and trigger events, goals reached, and the arrays of `Collisions`."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from talos.core.app import App
from talos.core.collisions import Collisions
from talos.physics.backend import Contact, Part, PartSpec, Role
from talos.physics.components import Goal, Trigger

Pair = tuple[Part, Part]


class Touches:
    """The pairs that have been reported as touching, so that every beginning has one ending and no more."""

    def __init__(self, app: App) -> None:
        self._app = app
        # False marks a pair with a part that was taken out: it has ended, unless the next step finds it again.
        self.pairs: dict[Pair, bool] = {}
        self._doubting = True
        self._rows: list[tuple[Any, ...]] = []  # this step's collisions
        self._shown = True  # whether `Collisions` may hold those of an earlier step

    def doubt(self, parts: Iterable[Part] | None = None) -> None:
        """Note that the solver has forgotten what these parts touched, or what any did."""
        gone = None if parts is None else set(parts)
        for pair in self.pairs:
            if gone is None or pair[0] in gone or pair[1] in gone:
                self.pairs[pair], self._doubting = False, True

    def report(self, contacts: list[Contact], parts: Mapping[Part, PartSpec]) -> None:
        """Raise the events of one step."""
        for contact in contacts:
            a, b = contact.a, contact.b
            pair = (a, b) if a < b else (b, a)
            if not contact.began:
                if self.pairs.pop(pair, None) is not None:
                    self._raise(contact)
            elif self._matters(a, b, parts):
                if pair not in self.pairs:
                    self._raise(contact)
                self.pairs[pair] = True
        if self._doubting:
            self._doubting = False
            for pair in sorted(pair for pair, sure in self.pairs.items() if not sure):
                del self.pairs[pair]
                self._raise(Contact(*pair, began=False))
        if self._rows or self._shown:
            rows, self._rows, self._shown = self._rows, [], bool(self._rows)
            columns: Any = map(np.array, zip(*rows, strict=True))  # an array is taken whole, a tuple cell by cell
            self._app.world.set_resource(Collisions(*columns))

    def load(self, pairs: Iterable[tuple[Pair, bool]]) -> None:
        """Hold exactly these pairs."""
        self.pairs, self._doubting, self._shown = dict(pairs), True, True

    def _matters(self, a: Part, b: Part, parts: Mapping[Part, PartSpec]) -> bool:
        volume, other = (a, b) if b.role is Role.SOLID else (b, a)
        if volume.role is Role.SOLID:
            return True
        body = parts[other].body
        if other.role is not Role.SOLID or not body or body == parts[volume].body:
            return False
        return volume.role is Role.TRIGGER or self._app.player in (body, other.entity)

    def _raise(self, contact: Contact) -> None:
        app, world = self._app, self._app.world
        volume, other = (contact.a, contact.b) if contact.b.role is Role.SOLID else (contact.b, contact.a)
        if volume.role is Role.SOLID:
            a, b = contact.a.entity, contact.b.entity
            if a in world and b in world:
                row = a, b, contact.point, contact.normal, contact.impulse, contact.began
                app.events._collision(*row)
                self._rows.append(row)
        elif volume.entity in world:
            cls: type[Trigger | Goal] = Trigger if volume.role is Role.TRIGGER else Goal
            event = world.get(volume.entity, cls).event if world.has(volume.entity, cls) else ""
            app.events._trigger(volume.entity, other.entity, event, contact.began)
            if cls is Goal and contact.began:
                app.goals.reach(app._ids.id_of(volume.entity))
