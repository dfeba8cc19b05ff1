"""The stamp that names one committed state of a game."""

import re

from msgspec import Struct

_TEXT = re.compile(r"([0-9]{1,20})\.([0-9]{1,20})\.([0-9]{1,20})\.([0-9]{1,20})")


class StateStamp(Struct, frozen=True):
    """Equal `artifact` and `revision` mean the same state. Only `frame` can fall."""

    artifact: int
    frame: int
    revision: int
    structure: int

    def __str__(self) -> str:
        return f"{self.artifact}.{self.frame}.{self.revision}.{self.structure}"

    @classmethod
    def parse(cls, text: str) -> "StateStamp | None":
        """Read the form that `str` writes, or return None."""
        match = _TEXT.fullmatch(text)
        return cls(*map(int, match.groups())) if match else None
