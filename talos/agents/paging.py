"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from msgspec import Meta

T = TypeVar("T")
Offset = Annotated[int, Meta(ge=0, description="Where to begin: the `next_offset` of the page before.")]
Limit = Annotated[int, Meta(ge=1, le=5000, description="The most entries to answer with.")]


def page(items: Sequence[T], offset: int, limit: int) -> tuple[Sequence[T], int | None]:
    """Return some of `items`, and where the rest begin if there are more."""
    return items[offset : offset + limit], offset + limit if offset + limit < len(items) else None
