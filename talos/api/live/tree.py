"""The hierarchy as the rows of an outline, so that a client holds only those it shows. It runs on a reader's thread."""

import numpy as np
from msgspec import UNSET
from numpy.typing import NDArray

from talos.api.live.frozen import ABSENT, Rows
from talos.api.live.published import Published
from talos.api.source import EntitySelector, TreeQuery
from talos.core.hierarchy import Parent
from talos.wire import TreeRow, TreeView


def outline(state: Published, query: TreeQuery) -> TreeView:
    """Return a page of the roots with what is open under them; or, for a search, of the matches side by side."""
    roster, parents = state.roster, _parents(state)
    counts = np.bincount(parents + 1, minlength=len(parents) + 1)  # the roots' first
    wanted = ABSENT if query.reveal is None else roster.find(query.reveal)
    ancestors = _ancestors(parents, wanted)
    if query.search or query.tags or query.components:
        rows = _found(state, query)
        depths = np.zeros_like(rows)
    else:
        opened = np.zeros(len(parents), bool)
        opened[[row for row in map(roster.find, query.open) if row != ABSENT] + ancestors] = True
        rows, depths = _unfolded(parents, counts, opened)
    page = slice(query.cursor, query.cursor + query.limit)
    shown, places = rows[page], np.flatnonzero(rows == wanted).tolist()
    ids = roster.ids(shown)
    return TreeView(
        list(map(TreeRow, ids, roster.names(shown, ids), depths[page].tolist(), counts[shown + 1].tolist())),
        min(query.cursor, len(rows)),
        len(rows),
        places[0] if places else UNSET,
        roster.ids(np.array(ancestors, np.intp)) if places else UNSET,
    )


def _parents(state: Published) -> Rows:
    roster, links = state.roster, state.components[Parent]
    parents = np.full(len(roster.handles), ABSENT, np.intp)
    if len(links.members.handles):
        parents[roster.rows_of(links.members.handles)] = roster.rows_of(links.columns["handle"])
    return parents


def _ancestors(parents: Rows, row: int) -> list[int]:
    line = []
    while row != ABSENT and (row := int(parents[row])) != ABSENT:
        line.append(row)
    return line[::-1]


def _unfolded(parents: Rows, counts: Rows, opened: NDArray[np.bool_]) -> tuple[Rows, Rows]:
    """Return the rows that show and their depths. Python runs once for each open entity, not for each row."""
    by_parent, ends = np.argsort(parents, kind="stable"), np.cumsum(counts)
    runs, depths, pending = [], [], [(by_parent[: ends[0]], 0)]
    while pending:
        siblings, depth = pending.pop()
        cuts = np.flatnonzero(opened[siblings])
        cut = cuts[0] + 1 if len(cuts) else len(siblings)
        runs.append(siblings[:cut])
        depths.append(depth)
        if len(cuts):
            row = siblings[cut - 1]
            pending += [(siblings[cut:], depth), (by_parent[ends[row] : ends[row + 1]], depth + 1)]
    return np.concatenate(runs), np.repeat(depths, [len(run) for run in runs])


def _found(state: Published, query: TreeQuery) -> Rows:
    rows = state.matches(EntitySelector(tags=query.tags, components=query.components))
    if not query.search:
        return rows
    text, give_way, found = query.search.casefold(), state.encoder.give_way, bytearray()
    for ids, names in zip(state.roster.texts(False, give_way), state.roster.texts(True, give_way), strict=True):
        give_way()
        found.extend([text in id.casefold() or text in name.casefold() for id, name in zip(ids, names, strict=True)])
    return rows.compress(np.frombuffer(found, bool)[rows])
