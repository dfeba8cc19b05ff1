"""The UI's part of a snapshot. A screen is saved as what was done to it, and is built again from its markup."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct

from talos.core.input.gestures import Resize
from talos.scene.screens import LARGEST, SMALLEST
from talos.ui.css.transitions import SavedTransition, load_transitions, save_transitions
from talos.ui.focus import Focus
from talos.ui.pointer import Pointer

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

ById = dict[str, dict[str, Any]]


class SavedScreen(Struct):
    name: str
    props: dict[str, Any]
    focus: str | None
    writes: ById
    seen: ById
    widgets: dict[str, Any]
    transitions: list[SavedTransition]


class Saved(Struct):
    """Nodes are named by their qualified ids."""

    screens: list[SavedScreen]
    theme: str
    scale: Annotated[float, Meta(ge=SMALLEST, le=LARGEST)]
    locale: str
    window: Resize
    clipboard: str
    listening: str | None
    held: tuple[str, int, int] | None
    context: str | None
    focus: str | None
    ring: bool
    pointer: tuple[float, float] | None
    hovered: str | None
    pressed: str | None
    holder: str | None
    last_press: tuple[int, float, float, int]


def save(ui: Ui) -> Saved:
    """Return the state, which shares its data with the live one."""
    screens = []
    for screen in ui.screens:
        states = ((node.id, node.widget.save()) for node in screen.nodes if node.widget is not None)
        widgets = {id: state for id, state in states if state is not None}
        focus = None if screen.focus is None else screen.focus.id
        transitions = save_transitions(screen.root)
        screens.append(SavedScreen(screen.name, screen.props, focus, screen.writes, screen.seen, widgets, transitions))
    pointer = ui.pointer
    return Saved(
        screens=screens,
        theme=ui.theme,
        scale=ui.scale,
        locale=ui.locale,
        window=ui.window,
        clipboard=ui.clipboard,
        listening=ui.listening,
        held=ui.held,
        context=ui.context,
        focus=_id(ui.focus),
        ring=ui.focusing.ring,
        pointer=pointer.at,
        hovered=_id(pointer.hovered),
        pressed=_id(pointer.pressed),
        holder=_id(pointer.holder),
        last_press=pointer.last,
    )


def check(spare: Ui, saved: Saved) -> None:
    """Raise whatever loading a state would. No state makes styling or layout fail, so those are left out."""
    _rebuild(spare, saved)
    _resume(spare, saved)


def load(ui: Ui, saved: Saved) -> None:
    """Take back a state, and raise no event. What was saved of nodes that the markup no longer has is dropped."""
    _rebuild(ui, saved)
    ui.settle()
    _resume(ui, saved)
    ui.settle()


def _rebuild(ui: Ui, saved: Saved) -> None:
    ui.theme, ui.scale, ui.locale, ui.window = saved.theme, saved.scale, saved.locale, saved.window
    ui.clipboard, ui.listening, ui.held, ui.context = saved.clipboard, saved.listening, saved.held, saved.context
    ui.screens, ui.popup, ui.focusing, ui.pointer = [], None, Focus(ui), Pointer(ui)
    for each in saved.screens:
        screen = ui.open(each.name, each.props)
        ui.screens.append(screen)
        for id, writes in each.writes.items():
            for name, value in writes.items():
                if (node := screen.find(id)) is not None:
                    screen.write(node, name, value)
        for id, state in each.widgets.items():
            if (node := screen.find(id)) is not None and node.widget is not None:
                node.widget.load(state)
        screen.seen, screen.focus = each.seen, screen.find(each.focus) if each.focus else None

    def find(id: str | None) -> Node | None:
        return next(iter(ui.find(id)), None) if id else None

    ui.focusing.ring = saved.ring
    ui.focusing.place(find(saved.focus))
    pointer, holder = ui.pointer, find(saved.holder)
    pointer.at, pointer.last, pointer.holder = (
        saved.pointer,
        saved.last_press,
        holder if holder and holder.widget else None,
    )
    pointer.hover(find(saved.hovered))
    pointer.press(find(saved.pressed))
    ui.refresh()


def _resume(ui: Ui, saved: Saved) -> None:
    for screen, each in zip(ui.screens, saved.screens, strict=True):
        load_transitions(screen.root, each.transitions)


def _id(node: Node | None) -> str | None:
    return None if node is None else node.qualified
