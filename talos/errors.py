"""The root of the engine's exception tree, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


class TalosError(Exception):
    """Anything that the engine refuses. The message names the place, the cause and the remedy."""


class DeadEntityError(TalosError):
    """A handle, or a view of one, was used after its entity was despawned."""


class MissingComponentError(TalosError):
    """An entity was asked for a component that it lacks, or a world for a resource."""


class CompileError(TalosError):
    """A system cannot be compiled."""


def suggest(wrong: str, known: Iterable[str]) -> str:
    """Return the tail of a message about an unknown name: the nearest known one, or else a list of them."""
    names = sorted(known)
    folded = {name.casefold(): name for name in names}
    if nearest := get_close_matches(wrong.casefold(), folded, n=1):
        return f'; did you mean "{folded[nearest[0]]}"?'
    if not names:
        return ""
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return f"; known: {', '.join(names[:_MOST_LISTED])}{more}"
