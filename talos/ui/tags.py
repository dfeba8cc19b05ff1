"""The tags and attributes that a screen may use, and the role that each tag plays."""

from collections.abc import Mapping
from typing import NamedTuple


class Tag(NamedTuple):
    role: str
    attributes: tuple[str, ...] = ()  # besides the common ones
    void: bool = False  # it has no content and no end tag


SCREEN_FLAGS = ("modal", "dismissible", "click-through", "pauses-world", "context", "cursor")
COMMON_ATTRIBUTES = (
    *("id", "class", "style", "role", "title", "lang", "hidden", "key", "bind", "emit"),
    *("disabled", "selected", "tabindex", "autofocus", "draggable", "droppable", "emit-drop", "value"),
    *("nav-up", "nav-down", "nav-left", "nav-right", "opens", "closes", "prop"),
)
OPEN_PREFIXES = ("data-", "aria-", "bind-")  # any attribute that starts so is allowed
NUMBER_ATTRIBUTES = ("min", "max", "step", "maxlength", "rows", "tabindex")
INPUT_ROLES = {
    "text": "textfield",
    "password": "textfield",
    "number": "textfield",
    "checkbox": "checkbox",
    "radio": "radio",
    "range": "slider",
}
_FIELD = ("name", "value", "placeholder", "placeholder-key", "maxlength", "readonly")

TAGS: dict[str, Tag] = {
    "screen": Tag("screen", SCREEN_FLAGS),
    **dict.fromkeys(("div", "section", "header", "footer", "main", "nav", "aside", "form", "fieldset"), Tag("group")),
    **dict.fromkeys(("p", "span", "text", "b", "strong", "i", "em", "small", "pre", "legend"), Tag("text")),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Tag("heading")),
    **dict.fromkeys(("ul", "ol"), Tag("list", ("selectable",))),
    "li": Tag("listitem", ("value",)),
    "label": Tag("label", ("for",)),
    "button": Tag("button", ("name", "value", "type")),
    "img": Tag("image", ("src", "alt"), void=True),
    "progress": Tag("progress", ("value", "min", "max")),
    "input": Tag("textfield", (*_FIELD, "type", "checked", "min", "max", "step"), void=True),
    "textarea": Tag("textfield", (*_FIELD, "rows")),
    "select": Tag("select", ("name", "value")),
    "option": Tag("option", ("value",)),
    "hr": Tag("separator", void=True),
    "br": Tag("text", void=True),
}
# Among bare text in a block, these flow as part of the sentence.
PHRASES = frozenset(("text", "span", "b", "strong", "i", "em", "small"))
ROLES = tuple(sorted({*(tag.role for tag in TAGS.values()), *INPUT_ROLES.values(), "part"}))
# What `::name` may select.
PARTS = (
    *("track", "fill", "thumb", "mark", "arrow", "popup", "scrollbar"),
    *("value", "text", "placeholder", "selection", "composition", "caret"),
)


def role_of(tag: str, attributes: Mapping[str, str]) -> str:
    """Return what a node is to a player."""
    if attributes.get("role") in ROLES:
        return attributes["role"]
    if tag == "input":
        return INPUT_ROLES.get(attributes.get("type", "text"), "textfield")
    return TAGS[tag].role if tag in TAGS else "group"
