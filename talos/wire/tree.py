"""The answer of `GET /tree`."""

from msgspec import UNSET, Struct, UnsetType


class TreeRow(Struct, frozen=True):
    """One entity. `children` counts those directly under it, whether or not they are listed."""

    id: str
    name: str
    depth: int
    children: int


class TreeView(Struct, frozen=True):
    """Rows from `cursor` on, of `total`. `revealed` is the place of `reveal` among them all, under `ancestors`."""

    rows: list[TreeRow]
    cursor: int
    total: int
    revealed: int | UnsetType = UNSET
    ancestors: list[str] | UnsetType = UNSET
