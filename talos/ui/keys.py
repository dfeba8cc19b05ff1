"""Keys: their names, and the way that a stroke takes from the focus, up through the widgets, to the stack."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.errors import TalosError, suggest
from talos.ui.hit import disabled, lineage
from talos.ui.widget import Stroke

if TYPE_CHECKING:
    from talos.ui.ui import Ui

ARROWS = ("left", "right", "up", "down")
_PAGING = ("home", "end", "page-up", "page-down")
ACCELERATORS = {"a": "select-all", "c": "copy", "x": "cut", "v": "paste"}
NAMES = ("tab", "escape", "enter", "space", "backspace", "delete", *ARROWS, *_PAGING, *ACCELERATORS.values())
_MODIFIERS = ("shift", "ctrl", "cmd", "alt")


def stroke_of(key: str) -> Stroke:
    """Read a key such as "enter" or "ctrl+shift+left", or raise `TalosError`."""
    *modifiers, name = key.lower().split("+")
    for modifier in modifiers:
        if modifier not in _MODIFIERS:
            raise TalosError(f'the key "{key}" has no modifier "{modifier}"{suggest(modifier, _MODIFIERS)}')
    if name in ACCELERATORS and not {"ctrl", "cmd"}.isdisjoint(modifiers):
        return Stroke(ACCELERATORS[name])
    if name not in NAMES and not (name.startswith("scancode:") and name[9:].isdecimal()):
        hint = suggest(name, NAMES) or '; send characters as {"type": "text"}, and other keys as "scancode:N"'
        raise TalosError(f'the UI has no key "{key}"{hint}')
    return Stroke(name, "shift" in modifiers, bool({*modifiers} - {"shift"}))


def strike(ui: Ui, stroke: Stroke) -> bool:
    """Carry out a stroke, and say whether the UI had a use for it."""
    if not (screens := ui.reachable):
        return False
    ui.settle()
    ui.focusing.show(True)
    top, name = screens[-1], stroke.name
    nodes = lineage(ui.focus)
    if name in _PAGING or (name in ARROWS and ui.focus is None):
        # A page of text has nothing to focus, and must still scroll.
        scrolling = [node for node in top.order if node.box and any(node.box.scroll_range)]
        nodes += [node for node in (*lineage(ui.hovered), *scrolling) if node in scrolling and not disabled(node)]
    if any(node.widget is not None and node.widget.key(stroke) for node in nodes):
        return True
    if name == "tab":
        return ui.focusing.step(-1 if stroke.shift else 1)
    if name in ARROWS:
        return ui.focusing.navigate(name)
    if name in ("enter", "space") and ui.focus is not None:
        ui.press(ui.focus)
        return True
    if name == "escape" and top.dismissible:
        ui.remove(top, "uiBack")
        return True
    return False
