"""`ui-unreachable`: a control that the pointer cannot land on, or that no run of directions gives the focus."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from talos.playtest.checks.fitting import shows
from talos.ui.hit import focusable, lineage, pressable
from talos.ui.node import Node
from talos.ui.screen import Screen
from talos.ui.ui import Ui

_SPOTS = (0.5, 0.15, 0.85)  # across a control, and down it
_DIRECTIONS = ("up", "down", "left", "right")
_MOST = 100  # controls of one screen: each is a hit test over all of its nodes


class Unreachable(NamedTuple):
    """Controls with the same `culprit` are out of reach for the same reason."""

    control: Node
    culprit: str
    why: str


def unreachable(ui: Ui, screen: Screen) -> Iterator[Unreachable]:
    """Try each control of the only screen of a UI. It moves the focus and scrolls, so give it a UI of its own."""
    controls = [node for node in screen.root.walk() if _is_control(node)]
    ui.focusing.enter()
    first = ui.focus
    for control in controls if len(controls) <= _MOST else [*controls[: _MOST // 2], *controls[-_MOST // 2 :]]:
        if found := _for_the_pointer(ui, control):
            yield found
    # Left alone, directions lead everywhere. It is the neighbours that an author names that can shut a control out.
    steered = any(f"nav-{way}" in node.attributes for node in controls for way in _DIRECTIONS)
    if steered and first is not None and len(controls) <= _MOST:
        reached = _by_directions(ui, first)
        for control in ui.focusing.order():
            if control not in reached and control in controls:
                why = f'no arrow or d-pad leads to it from "{first.id}"; mend the nav-* attributes round it'
                yield Unreachable(control, "directions", why)


def _is_control(node: Node) -> bool:
    return focusable(node) and pressable(node) and shows(node) and all(each.role != "part" for each in lineage(node))


def _for_the_pointer(ui: Ui, control: Node) -> Unreachable | None:
    found = _miss(ui, control)
    if found is not None:  # it may only need scrolling to, as the focus does
        ui.move_focus(control)
        ui.settle()
        found = _miss(ui, control)
    return None if found is None or _labelled(ui, control) else found


def _miss(ui: Ui, control: Node) -> Unreachable | None:
    if (box := control.box) is None:
        return None
    if box.logical.empty:
        return Unreachable(control, control.id, "it has no size; give it one, or hide it")
    if box.shown.empty:
        clipper = next((each for each in control.ancestors() if each.box is box.clipper), None)
        if box.clipper is None or clipper is None:
            return Unreachable(control, "window", "it is outside the window; move it, or let what holds it scroll")
        return Unreachable(control, clipper.id, f'"{clipper.id}" cuts it off; give that more room, or overflow: auto')
    if control.style.pointer_events == "none":
        return Unreachable(control, "pointer-events", "its pointer-events is none; take that off, or disable it")
    x, y, width, height = box.shown
    cover = None
    for across, down in product(_SPOTS, _SPOTS):
        hit = ui.hit(x + across * width, y + down * height)
        if hit is None or control in lineage(hit):
            return None
        cover = cover or hit
    if cover is None or _is_dialog(cover, control):
        return None
    return Unreachable(control, cover.id, f'"{cover.id}" covers it; move that, or give it pointer-events: none')


def _is_dialog(cover: Node, control: Node) -> bool:
    """Say whether what is in the way is part of a layer with controls of its own, which covers the rest on purpose."""
    around = lineage(control)
    apart = [each for each in lineage(cover) if each not in around]
    if not apart or any(map(pressable, apart)):
        return any(each.style.position in ("absolute", "fixed") and not pressable(each) for each in apart)
    return any(map(_is_control, apart[-1].walk()))


def _labelled(ui: Ui, control: Node) -> bool:
    """Say whether a label takes its clicks, as for a checkbox that is put out of sight to be drawn another way."""
    line = lineage(control)
    labels = (node for node in line[-1].walk() if node.role == "label")
    own = (label for label in labels if label.attributes.get("for", control.id if label in line else "") == control.id)
    return control.role in ("checkbox", "radio") and any(_miss(ui, label) is None for label in own)


def _by_directions(ui: Ui, first: Node) -> set[Node]:
    reached, waiting = {first}, [first]
    while waiting:
        start = waiting.pop()
        for direction in _DIRECTIONS:
            ui.move_focus(start)
            ui.settle()
            ui.focusing.navigate(direction)
            if ui.focus is not None and ui.focus not in reached:
                reached.add(ui.focus)
                waiting.append(ui.focus)
    return reached
