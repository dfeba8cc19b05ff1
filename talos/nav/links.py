"""Link: a way from one place on the navigation mesh to another that is not walked."""

from collections.abc import Sequence

from msgspec import Struct, structs

from talos.nav.components import USUAL_HOLD
from talos.nav.path import Kind

Point = tuple[float, float, float]


class Link(Struct, frozen=True):
    """Its ends are in the mesh's space."""

    start: Point
    end: Point
    kind: Kind = "generic"
    bidirectional: bool = True
    action: str = ""
    hold: float = USUAL_HOLD
    entity: str | None = None  # the id of the entity that declares it
    auto: bool = False

    @property
    def _press(self) -> tuple[str | None, float | None]:
        """The action that a player holds to cross it, and for how many seconds."""
        action = self.action or ("jump" if self.kind == "jump" else "")
        return (action, round(self.hold, 6)) if action else (None, None)  # a component keeps it as a float32

    def _between(self, start: Sequence[float], end: Sequence[float]) -> "Link":
        """Return the same link with other ends."""
        return structs.replace(self, start=tuple(start), end=tuple(end))
