"""What came of a reload."""

import re
from collections.abc import Sequence

from msgspec import Struct

_FILE = re.compile(r'(?:^|: )([^:"\n]+?\.\w+)(?::(\d+)|, line (\d+))?(?=[:,] | does not compile)')
_LINE = re.compile(r"\bline (\d+)")


class Failure(Struct, frozen=True):
    """An edit that was refused. `message` begins with the place."""

    file: str
    line: int | None
    message: str


class Reloaded(Struct, frozen=True):
    """The files whose new version is running, why the other edits are not, and what could not be carried over."""

    reloaded: list[str] = []
    errors: list[Failure] = []
    notes: list[str] = []

    @property
    def ok(self) -> bool:
        """Whether the game is running what is on disk."""
        return not self.errors


def failures(report: str, changed: Sequence[str]) -> list[Failure]:
    """Return the mistakes in an error's message, each once however many entities share it.

    A message leads from the scene inwards. The innermost place that has a line is where the mistake is.
    """
    found: dict[str, Failure] = {}
    for message in re.split(r"\n(?=\S)", report):
        places = list(_FILE.finditer(message))
        exact = [place for place in places if place[2] or place[3]]
        edited = [place for place in places if place[1] in changed]
        if place := next(reversed(exact or edited or places[:1]), None):
            placed = message[place.start(1) :]
            number = place[2] or place[3] or next(iter(_LINE.findall(placed)), None)
            found.setdefault(placed, Failure(place[1], int(number) if number else None, placed))
        else:
            found.setdefault(message, Failure(changed[0], None, f"{changed[0]}: {message}"))
    return list(found.values())
