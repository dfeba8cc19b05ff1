"""The ids and names of a roster as JSON. A new roster takes over the last one's, so a spawn costs one of each."""

from collections.abc import Callable

import numpy as np

from talos.api.live.frozen import ABSENT, Rows
from talos.api.live.roster import Roster
from talos.api.live.texts import Texts, join, stack

_BATCH = 500


class Labels:
    """`ids` and `names` have a row for each of the roster's."""

    def __init__(self, roster: Roster, last: "Labels | None", give_way: Callable[[], None]) -> None:
        self.roster: Roster = roster
        self._spelling: Rows = roster.spelling()
        count = len(roster.handles)
        places, ids, names = np.full(count, ABSENT), [], []
        if last is not None:
            places, ids, names = last.roster.rows_of(roster.handles), [last.ids], [last.names]
            places[(last._spelling.take(places, axis=1) != self._spelling).any(axis=0)] = ABSENT
        fresh = np.flatnonzero(places == ABSENT)
        places[fresh] = np.arange(len(fresh)) + sum(len(each.sizes) for each in ids)
        for start in range(0, len(fresh), _BATCH):
            give_way()
            rows = fresh[start : start + _BATCH]
            spelt = roster.ids(rows)
            ids.append(Texts.of(spelt))
            names.append(Texts.of(roster.names(rows, spelt)))
        # Joining drops the text of entities that have gone.
        self.ids: Texts = join([stack(ids).take(places)], count)
        self.names: Texts = join([stack(names).take(places)], count)
