"""`GET /feel` over a live game: the filters are run on a reader's thread, and the measures on the game's."""

import msgspec

from talos.api.source import EntitySelector, FeelPage, FeelQuery, State
from talos.feel.reading import Reading
from talos.game import Game

_IDS = frozenset({"id"})


class _Named(msgspec.Struct):
    id: str


def matching(state: State, selector: EntitySelector) -> frozenset[str] | None:
    """Return the ids of the animators that pass the filters, or None if there are no filters."""
    unpaged = msgspec.structs.replace(selector, cursor=0, limit=None)
    if unpaged == EntitySelector():
        return None
    page = state.entities(msgspec.structs.replace(unpaged, components=(*unpaged.components, "animator"), fields=_IDS))
    return frozenset(each.id for each in msgspec.json.decode(page.json, type=list[_Named]))


def feel(game: Game, query: FeelQuery, ids: frozenset[str] | None) -> FeelPage:
    """Measure one page."""
    reading, cursor, limit = Reading(game, ids), query.selector.cursor, query.selector.limit
    end = reading.total if limit is None else cursor + limit
    view = reading.view(query.asked, slice(cursor, end))
    return FeelPage(view, reading.total, end if end < reading.total else None)
