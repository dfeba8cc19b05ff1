"""The entries of lists and selects, and the options that code gives to a select."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from talos.ui.node import Node
from talos.ui.widget import Widget
from talos.ui.widgets.values import as_flag, as_text, refusal

if TYPE_CHECKING:
    from talos.ui.ui import Ui

MOST_ITEMS = 2000
_SHAPE = 'a list of strings, or of dicts with "text" and perhaps "value" and "disabled"'


class Item(Struct, frozen=True, omit_defaults=True):
    text: str
    value: str
    disabled: bool = False


class Entry(Widget):
    """An `<li>` or an `<option>`, which tells its owner when it is chosen."""

    def __init__(self, node: Node, ui: Ui, chosen: Callable[[Node], None], focusable: bool) -> None:
        super().__init__(node, ui)
        self._chosen, self.focusable = chosen, focusable

    @property
    def value(self) -> str:
        return value_of(self.node)

    def activate(self) -> None:
        self._chosen(self.node)
        super().activate()


def text_of(entry: Node) -> str:
    return entry.text or " ".join(node.text.strip() for node in entry.walk() if node.text)


def value_of(entry: Node) -> str:
    """Return its `value`; or else its string's key, which is the same in each language; or else its text."""
    return entry.attributes.get("value", entry.key or text_of(entry))


def index_of(owner: Node, entries: list[Node], value: Any) -> int | None:
    """Return the place of the entry with a value, if there is one."""
    wanted = None if value is None else as_text(owner, "value", value)
    return next((index for index, entry in enumerate(entries) if value_of(entry) == wanted), None)


def as_items(owner: Node, name: str, given: Any) -> list[Item]:
    if not isinstance(given, list | tuple):
        raise refusal(owner, name, given, _SHAPE)
    if len(given) > MOST_ITEMS:
        raise refusal(owner, name, given, f"at most {MOST_ITEMS} entries, and show the rest in pages")
    items = []
    for each in given:
        fields = each if isinstance(each, dict) else {"text": each}
        if "text" not in fields or not fields.keys() <= {*Item.__struct_fields__}:
            raise refusal(owner, name, each, _SHAPE)
        text, value = (as_text(owner, name, fields.get(field, fields["text"])) for field in ("text", "value"))
        items.append(Item(text, value, as_flag(owner, "disabled", fields.get("disabled", False))))
    return items


def make_options(owner: Node, items: list[Item], made: list[Node]) -> list[Node]:
    """Return a node for each item. Those `made` before are used again, since the pointer may be on one."""
    entries = made[: len(items)]
    entries += [Node("option", id=f"{owner.id}#{index}") for index in range(len(entries), len(items))]
    for entry, item in zip(entries, items, strict=True):
        entry.file, entry.line, entry.text = owner.file, owner.line, item.text
        entry.set_attribute("value", item.value)
        entry.set_attribute("disabled", "" if item.disabled else None)
    return entries
