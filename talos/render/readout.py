"""The component that gives an entity a line of its own on the HUD."""

from typing import Annotated

from msgspec import Meta

from talos.core.hud import Anchor
from talos.ecs import Shared, World, component


@component(name="hud")
class Readout:
    """A line on the HUD for as long as its entity lives, such as a boss's health. Empty text shows nothing."""

    text: str = ""
    label: Annotated[str, Shared, Meta(description="Shown before the text; it may be the key of a string.")] = ""
    anchor: Anchor = "top-left"

    def __post_init__(self) -> None:
        self.text = str(self.text)


def readouts(world: World) -> list[tuple[Anchor, str, str]]:
    """Return the anchor, label and text of each readout that shows, in entity order."""
    found = (
        world.get(handle, Readout) for handle in sorted(world.query(Readout).handles().tolist(), key=world._serial)
    )
    return [(each.anchor, each.label, each.text) for each in found if each.text and each.anchor != "none"]
