"""What a caller wants to feel, checked: which sections, and which fields of each animator."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from talos.animation.measures.views import FIELDS, GAIT
from talos.errors import TalosError
from talos.feel.views import SECTIONS

Words = str | Iterable[str]
_WHOLE = frozenset(SECTIONS) - {"clips"}


class Asked(NamedTuple):
    sections: frozenset[str]
    fields: frozenset[str]

    @classmethod
    def of(cls, section: Words = (), fields: Words = ()) -> Self:
        """With no section, ask for all but `clips`, which only repeats a part of `animators`."""
        sections, kept = _checked("section", section, SECTIONS), _checked("field", fields, (*FIELDS, "gait"))
        return cls(sections or _WHOLE, kept.union(GAIT) if "gait" in kept else kept or frozenset(FIELDS))


def _checked(noun: str, given: Words, known: tuple[str, ...]) -> frozenset[str]:
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for word in words:
        if word not in known:
            raise TalosError(f'feel has no {noun} "{word}"; the {noun}s are {", ".join(known)}')
    return frozenset(map(str, words))
