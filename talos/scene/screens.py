"""A scene's `meta.ui`: its screens and stylesheets, and how the UI starts."""

from typing import Annotated

from msgspec import Meta, Struct, field

from talos.errors import suggest

SMALLEST, LARGEST = 0.5, 4.0  # of the player's UI scale


class UiSettings(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Paths are from the project's root."""

    screens: dict[str, str] = field(default_factory=dict)
    styles: tuple[str, ...] = ()
    open: tuple[str, ...] = ()  # the stack at frame 0, bottom first
    theme: str = "default"
    scale: Annotated[float, Meta(ge=SMALLEST, le=LARGEST)] = 1.0
    locale: str = ""

    def __post_init__(self) -> None:
        for name in self.screens:
            if not name or ":" in name:
                raise ValueError(f'a screen cannot be named "{name}"; give it a name with no colon')
        for name in self.open:
            if name not in self.screens:
                raise ValueError(f'"open" names no screen "{name}"{suggest(name, self.screens)}')
            if self.open.count(name) > 1:
                raise ValueError(f'"open" has "{name}" twice, and a screen is on the stack only once')
