"""HUD fields: named values that game code writes and the renderer shows."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any, Literal

import msgspec

from talos.core.closed import Closed
from talos.core.plain import plain
from talos.errors import TalosError, suggest

HudValue = bool | int | float | str | None
Anchor = Literal[
    "top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right", "none"
]  # "none" is for a field that only screens show


class HudField(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A field's first value and its place, as a scene's `meta.hud` gives them."""

    value: HudValue = None
    label: str = ""
    anchor: Anchor = "top-left"


class UnknownFieldError(TalosError, KeyError):
    """A HUD field was read before anything set it. It is a `KeyError` too, as a mapping promises."""

    __str__ = TalosError.__str__  # KeyError would quote the message


class Hud(Closed, MutableMapping[str, Any]):
    """`game.hud`: a mapping of fields to numbers or text. None shows nothing."""

    _instead = 'a field is written as hud["{name}"] = ...'

    def __init__(self, on_unwired: Callable[[str], object] = lambda cause: None) -> None:
        self._values: dict[str, HudValue] = {}
        self._layout: dict[str, HudField] = {}
        self._on_unwired = on_unwired  # for a write to a field that the scene's layout has no place for

    def __getitem__(self, field: str) -> Any:
        try:
            return self._values[field]
        except KeyError:
            hint = suggest(str(field), self._values)
            raise UnknownFieldError(f'the HUD has no field "{field}": set it, or list it in meta.hud{hint}') from None

    def __setitem__(self, field: str, value: object) -> None:
        if not isinstance(field, str):
            raise TalosError(f'a HUD field is named by some text, such as "score", not {field!r}')
        shown = plain(value, f'HUD field "{field}"')
        if isinstance(shown, list | dict):
            raise TalosError(f'HUD field "{field}" takes a number, text or None, not {value!r}; format it as text')
        self._values[field] = shown
        if self._layout and field not in self._layout:
            self._on_unwired(f'meta.hud has no field "{field}"')

    def __delitem__(self, field: str) -> None:
        del self._values[field]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Hud({self._values})"

    def _lay_out(self, layout: Mapping[str, HudField]) -> None:
        """Start again with a scene's fields."""
        self._layout = dict(layout)
        self._replace({name: field.value for name, field in layout.items()})

    def _replace(self, values: Mapping[str, HudValue]) -> None:
        """Hold exactly these values."""
        self._values = dict(values)

    def _put(self, field: str, value: HudValue) -> None:
        """Set a field that a screen is bound to, which so needs no place in the layout."""
        self._values[field] = value

    def _exposed(self) -> dict[str, HudValue]:
        """Return the live values, to be read at once."""
        return self._values

    def _lines(self) -> list[tuple[Anchor, str, str]]:
        """Return the anchor, label and text of each field that shows. With no layout, all show, top left."""
        layout = self._layout or {name: HudField(label=name.replace("_", " ").capitalize()) for name in self._values}
        return [
            (field.anchor, field.label, shown(value))
            for name, field in layout.items()
            if field.anchor != "none" and (value := self._values.get(name)) not in (None, "")
        ]


def shown(value: HudValue) -> str:
    """Return how a field's value reads."""
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
