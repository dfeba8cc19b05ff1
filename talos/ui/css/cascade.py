"""The cascade: from the rules that match a node, and what its parent hands down, to its style."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from talos.ui.css.declarations import Declaration, evaluate, expand, explain, meanings
from talos.ui.css.properties import FIELDS, PROPERTIES, SIDES
from talos.ui.css.shorthands import longhands
from talos.ui.css.style import INITIAL, Media, Style
from talos.ui.css.values import Context, CssError
from talos.ui.css.variables import resolve, substitute

_INHERITED = tuple(FIELDS[name] for name, each in PROPERTIES.items() if each.inherits)
_STROKES = (*(f"border_{side}" for side in SIDES), "outline")


class Heritage(NamedTuple):
    """All that a node's children take from it without asking."""

    values: Mapping[str, Any]
    variables: Mapping[str, str]
    rem: float | None  # None above the root
    own_caret: bool  # else the caret follows each node's colour


@dataclass(frozen=True, eq=False)
class Computed:
    """A style before transitions, shared by the nodes that have the same rules and parent."""

    style: Style
    heritage: Heritage
    declared: frozenset[str]  # the fields that do not follow the parent's
    borrows: bool  # it has an `inherit` of a property that is not handed down


ABOVE_ROOT = Computed(
    INITIAL, Heritage({name: getattr(INITIAL, name) for name in _INHERITED}, {}, None, False), frozenset(), False
)


def compute(
    declarations: Iterable[Declaration], parent: Computed, media: Media, note: Callable[[str], None]
) -> Computed:
    """Return a node's style from its declarations, the weakest first. `note` is told of those that fail."""
    custom: dict[str, str] = {}
    winners: dict[str, Declaration] = {}
    for declaration in declarations:
        if declaration.name.startswith("--"):
            custom[declaration.name] = declaration.value
        else:
            winners.update(dict.fromkeys(longhands(declaration.name), declaration))
    above = parent.heritage
    custom = {name: text for name, text in custom.items() if text not in ("inherit", "unset")}
    variables = resolve(custom, above.variables, media) if custom else above.variables
    texts = {name: _text(name, declaration, variables, media, note) for name, declaration in winners.items()}

    values, declared = dict(above.values), set()
    at = Context(media, values["font_size"], above.rem or INITIAL.font_size, values["color"])
    # Lengths and colours are relative to these two, which are themselves relative to the parent's.
    for name in sorted(texts, key=lambda name: (name != "font-size", name != "color")):
        text, field = texts[name], FIELDS[name]
        if text == "inherit":
            values[field] = getattr(parent.style, field)
            continue
        text = PROPERTIES[name].initial if text == "initial" else text
        values[field] = evaluate(name, text, at._replace(file=winners[name].file) if "url(" in text.lower() else at)
        declared.add(field)
        if name in ("font-size", "color"):
            at = Context(media, values["font_size"], above.rem or values["font_size"], values["color"])
    own_caret = above.own_caret or "caret_color" in declared
    _settle(values, own_caret)
    style = Style(**values, border_image_fill="fill" in texts.get("border-image-slice", "").lower())
    heritage = Heritage({name: values[name] for name in _INHERITED}, variables, above.rem or style.font_size, own_caret)
    borrows = any(text == "inherit" and not PROPERTIES[name].inherits for name, text in texts.items())
    return Computed(style, heritage, frozenset(declared), borrows)


def _text(
    name: str, source: Declaration, variables: Mapping[str, str], media: Media, note: Callable[[str], None]
) -> str:
    """Return a longhand's value with variables filled in, or "inherit" or "initial"."""
    try:
        value = source.value
        if source.variable:
            value = substitute(value, variables.get, media)
            meanings(source.name, value, source.file)
        text = expand(source.name, value)[name]
    except CssError as error:
        note(f"{source.file}:{source.line}: {explain(source.name, error)}")
        text = "unset"
    return text if text != "unset" else "inherit" if PROPERTIES[name].inherits else "initial"


def _settle(values: dict[str, Any], own_caret: bool) -> None:
    """Apply the rules by which one property's value depends on another's."""
    for stroke in _STROKES:
        values.setdefault(f"{stroke}_color", values["color"])
        drawn = values.get(f"{stroke}_style", "none") != "none"
        values[f"{stroke}_width"] = values.get(f"{stroke}_width", 3.0) if drawn else 0.0
    if not own_caret:
        values["caret_color"] = values["color"]
    overflows = {name: values.get(name, "visible") for name in ("overflow_x", "overflow_y")}
    if set(overflows.values()) - {"visible", "clip"}:
        values.update({name: {"visible": "auto", "clip": "hidden"}.get(how, how) for name, how in overflows.items()})
