"""The properties that code and HUD fields can set on a node. A value is data, and never read as markup."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from talos.core.hud import shown
from talos.errors import TalosError, suggest
from talos.ui.widget import PLACED

if TYPE_CHECKING:
    from talos.ui.node import Node

BINDINGS = {
    "text": "What it says. None gives back what its markup says.",
    "key": "The key of the string that it says.",
    "value": "A field's text, a slider's or a progress bar's number, a select's option, or a checkbox's state.",
    "checked": "Whether a checkbox or a radio button is on.",
    "visible": "False takes it out of the layout.",
    "disabled": "True keeps the pointer and the focus from it, and from all that it holds.",
    "selected": "Whether it matches :selected.",
    "class": "All of its classes, separated by spaces.",
    "class.NAME": "Whether it has that one class.",
    "style.NAME": "One CSS property or --variable, as if in its style attribute. None removes it.",
    "data-NAME": "An attribute for selectors to test. None removes it.",
    "src": "An image's file.",
    "placeholder": "What an empty field shows.",
    "min": "A slider's or a progress bar's least value.",
    "max": "Its greatest value.",
    "step": "How far a key moves it.",
    "readonly": "True keeps a player from editing a field.",
    "scroll": "The pixels by which it is scrolled down.",
    "scroll-x": "The pixels by which it is scrolled across.",
    "items": "A list. Its first child is repeated for each; a select takes strings, or {text, value, disabled}.",
}
VALUED = frozenset({"textfield", "checkbox", "radio", "slider", "select", "progress"})  # roles
FLAGS = frozenset({"visible", "disabled", "selected", "checked", "readonly"})
_NAMED = re.compile(r"(class\.|style\.|data-)[\w-]+")
_LONGEST = 65_536


def check_name(name: str) -> None:
    """Raise `TalosError` unless `name` is a property."""
    if not isinstance(name, str) or not (name in BINDINGS or _NAMED.fullmatch(name)):
        raise TalosError(f'a node has no property "{name}"{suggest(str(name), BINDINGS)}')


def check(name: str, value: Any) -> None:
    """Raise `TalosError` unless `name` is a property and `value` is of its kind."""
    check_name(name)
    if name == "items":
        if not isinstance(value, list):
            raise TalosError(f'"items" takes a list, not {value!r}')
    elif isinstance(value, list | dict):
        raise TalosError(f'"{name}" takes a number, text, a boolean or None, not {value!r}')
    elif isinstance(value, str) and len(value) > _LONGEST:
        raise TalosError(f'"{name}" takes up to {_LONGEST:,} characters, not {len(value):,}; shorten it')
    elif name.startswith("style.") and isinstance(value, str) and not set(value).isdisjoint(";{}"):
        raise TalosError(f'"{name}" takes one CSS value, not {value!r}; set each property by itself')


def assign(node: Node, name: str, value: Any) -> None:
    """Set a property that is no more than an attribute."""
    if name == "visible":
        node.set_attribute("hidden", None if value else "")
    elif name in FLAGS:
        node.set_attribute(name, "" if value else None)
    elif name.startswith("class."):
        node.set_class(name[6:], bool(value))
    elif name.startswith("style."):
        kept = [each for each in _declarations(node) if each.partition(":")[0].strip() != name[6:]]
        kept += [] if value is None else [f"{name[6:]}:{value}"]
        _, mark, placed = node.attributes.get("style", "").partition(PLACED)
        node.set_attribute("style", ";".join(kept) + mark + placed or None)
    else:
        node.set_attribute(name, None if value is None else as_text(value))


def read(node: Node, name: str) -> Any:
    """Return what a property is now."""
    if name == "value" and node.widget is not None and node.widget.value is not None:
        return node.widget.value
    if node.widget is not None and (value := node.widget.get(name)) is not None:
        return value
    if name == "text":
        return node.text
    if name in FLAGS:
        return "hidden" not in node.attributes if name == "visible" else getattr(node, name, name in node.attributes)
    if name.startswith("class."):
        return name[6:] in node.classes
    if name.startswith("style."):
        pairs = [each.partition(":") for each in reversed(_declarations(node))]
        return next((value.strip() for key, _, value in pairs if key.strip() == name[6:]), None)
    return node.attributes.get(name)


def bound(node: Node) -> list[tuple[str, str]]:
    """Return each property that follows a field, but for its text, with that field's name."""
    found = [(name[5:], field) for name, field in node.attributes.items() if name.startswith("bind-")]
    field = node.attributes.get("bind") or node.attributes.get("prop")
    if field and not speaks(node):
        found.append(("src" if node.role == "image" else "value", field))
    return found


def speaks(node: Node) -> bool:
    """Say whether `bind` and `prop` give this node its text, rather than its value."""
    return node.role not in VALUED and node.role != "image"


def as_text(value: Any) -> str:
    """Return how a value reads on a screen."""
    return "" if value is None else str(value).lower() if isinstance(value, bool) else shown(value)


def _declarations(node: Node) -> list[str]:
    return [each for each in node.attributes.get("style", "").partition(PLACED)[0].split(";") if each.strip()]
