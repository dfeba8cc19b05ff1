"""The stamp that names one committed state of a game."""

import re
from typing import Annotated

from msgspec import Meta, Struct

_TEXT = re.compile(r"([0-9]{1,20})\.([0-9]{1,20})\.([0-9]{1,20})\.([0-9]{1,20})")

FrameIndex = Annotated[int, Meta(ge=0, description="The count of fixed ticks since the scene was loaded.")]
StampText = Annotated[str, Meta(pattern=f"^{_TEXT.pattern}$", description="artifact.frame.revision.structure")]


class StateStamp(Struct, frozen=True):
    """Equal `artifact` and `revision` mean the same state. Only `frame` can fall."""

    artifact: int
    frame: int
    revision: int
    structure: int

    def __str__(self) -> str:
        return f"{self.artifact}.{self.frame}.{self.revision}.{self.structure}"

    @classmethod
    def _parse(cls, text: str) -> "StateStamp | None":
        """Read the form that `str` writes, or return None."""
        match = _TEXT.fullmatch(text)
        return cls(*map(int, match.groups())) if match else None


class StateStampView(Struct, frozen=True):
    """The state being served, and how much of each ceiling is in use.

    `contacts_stamp` is the latest state whose contacts were copied, and is all zeros until they are first read.
    """

    stamp: StateStamp
    contacts_stamp: StateStamp
    readers: int
    max_readers: int
    exact_jobs: int
    max_exact_jobs: int
