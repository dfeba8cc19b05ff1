"""Who is in a published state: every entity in entity order, and its id, made only when a reader asks."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from talos.api.live.frozen import ABSENT, Frozen, Handles, Members, Rows
from talos.core.identity import BARE
from talos.ecs import value_of
from talos.ecs.symbols import known_symbol

_BATCH = 1000


class Roster(Members):
    """One roster serves every state until an entity comes, goes or is renamed. Its rows are in entity order."""

    def __init__(self, handles: Handles, serials: NDArray[np.int64], identities: Frozen) -> None:
        super().__init__(handles)
        self._serials = serials
        self.identities = identities
        self._found: dict[str, int] = {}
        self._texts: dict[bool, list[list[str]]] = {}

    def spelling(self) -> NDArray[np.int64]:
        """Return a column for each entity of the numbers that its id and its name are made from."""
        mine = self.identities.members.rows_of(self.handles)
        return np.stack([self._serials, *(self.identities.gather(part, mine) for part in ("stem", "number", "name"))])

    def ids(self, rows: Rows) -> list[str]:
        mine = self.identities.members.rows_of(self.handles[rows])
        stems = map(value_of, self.identities.gather("stem", mine).tolist())
        numbers, serials = self.identities.gather("number", mine).tolist(), self._serials[rows].tolist()
        return [
            (f"{stem}#{number}" if number else stem) if stem else f"{BARE}#{serial}"
            for stem, number, serial in zip(stems, numbers, serials, strict=True)
        ]

    def names(self, rows: Rows, ids: list[str]) -> list[str]:
        given = self.identities.gather("name", self.identities.members.rows_of(self.handles[rows]))
        return [value_of(name) or id for name, id in zip(given.tolist(), ids, strict=True)]

    def ids_of(self, handles: Handles) -> list[str | None]:
        """Return the id of each handle; None for one that is dead."""
        rows = self.rows_of(handles)
        living = iter(self.ids(rows[rows != ABSENT]))
        return [None if row == ABSENT else next(living) for row in rows.tolist()]

    def texts(self, names: bool, give_way: Callable[[], None]) -> list[list[str]]:
        """Return every id, or every name, in batches."""
        if names not in self._texts:
            batches = []
            for start in range(0, len(self.handles), _BATCH):
                give_way()
                rows = np.arange(start, min(start + _BATCH, len(self.handles)))
                ids = self.ids(rows)
                batches.append(self.names(rows, ids) if names else ids)
            self._texts[names] = batches
        return self._texts[names]

    def find(self, id: str) -> int:
        """Return the row of the entity with that id, or ABSENT."""
        if id not in self._found:
            if (row := self._search(id)) == ABSENT:
                return ABSENT
            self._found[id] = row
        return self._found[id]

    def _search(self, id: str) -> int:
        stem, numbered, digits = id.partition("#")
        if numbered and not (digits.isascii() and digits.isdigit() and len(digits) < 19):
            return ABSENT
        number, identities = int(digits or 0), self.identities
        candidates = np.flatnonzero(self._serials == number) if stem == BARE else np.empty(0, np.intp)
        if (symbol := known_symbol(stem)) is not None:
            matching = (identities.columns["stem"] == symbol) & (identities.columns["number"] == number)
            candidates = np.append(candidates, self.rows_of(identities.members.handles[matching]))
        # Spelling each one out again refuses "crate#01", and "entity#3" where the third entity has an id of its own.
        return next(
            (int(row) for row, spelt in zip(candidates, self.ids(candidates), strict=True) if spelt == id), ABSENT
        )
