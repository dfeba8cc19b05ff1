"""What code and tools can do to the UI. None goes round the hit test or the focus order: each acts as a player does."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

import msgspec

from talos.core.input import gestures as g
from talos.errors import TalosError, suggest
from talos.scene.screens import LARGEST, SMALLEST
from talos.ui import hit
from talos.ui.keys import strike, stroke_of
from talos.ui.outcome import RefusedError
from talos.ui.widget import Stroke

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

MOST_EVENTS = 64


class UntakenError(RefusedError):
    """An event of several was refused, after `handled` of them had been carried out."""

    handled = 0


def node_of(ui: Ui, id: str, op: str) -> Node:
    """Return the one node that answers to an id."""
    if not isinstance(id, str) or not id:
        raise TalosError(f'a node is given by its id, such as "resume" or "pause:resume", not {id!r}')
    found = ui.find(id)
    if not found:
        ids = [n.qualified if ":" in id else n.id for s in ui.screens for n in s.nodes if "id" in n.attributes]
        hint = suggest(id, ids).lstrip("; ") or "push its screen first"
        raise RefusedError(f"ui.{op}.no-such-node", f'no screen on the stack has a node "{id}"', hint)
    if len(found) > 1:
        names = " or ".join(f'"{node.qualified}"' for node in found)
        raise RefusedError(f"ui.{op}.ambiguous", f'several screens have a node "{id}"', f"say {names}")
    return found[0]


def read_event(event: object) -> g.UiEvent:
    """Return an event given as a struct or in JSON's terms, or raise `TalosError`."""
    try:
        read: g.UiEvent = msgspec.convert(msgspec.to_builtins(event), g.UiEvent)
    except (msgspec.ValidationError, TypeError) as error:
        raise TalosError(f"a UI event: {str(error).replace('`$.', '`')}") from None
    if isinstance(read, g.Key):
        stroke_of(read.key)
    return read


def carry(ui: Ui, event: g.UiEvent) -> bool:
    """Carry out an event. Return False if it is text, and no field has the focus."""
    match event:
        case g.Move():
            ui.pointer.move(event.x, event.y)
        case g.Down():
            ui.pointer.down(event.x, event.y)
        case g.Up():
            ui.pointer.up(event.x, event.y)
        case g.Click():
            ui.pointer.down(event.x, event.y)
            ui.pointer.up(event.x, event.y)
        case g.Scroll():
            ui.pointer.wheel(event.x, event.y, event.dx, event.dy)
        case g.Key():
            strike(ui, stroke_of(event.key))
        case g.Nav():
            strike(ui, Stroke(event.direction, pad=True))
        case g.Resize():
            ui.window = event
            ui.repaint()
        case g.Text() | g.Composition():
            if ui.focus is None or not ui.typing:
                return False
            ui.settle()
            (ui.focus.widget.type if isinstance(event, g.Text) else ui.focus.widget.compose)(event.text)
    return True


def _push(ui: Ui, screen: str, props: dict[str, Any] | None = None, replace: bool = False) -> None:
    if not isinstance(screen, str) or not screen:
        raise TalosError(f'a screen is given by its name in meta.ui.screens, such as "pause", not {screen!r}')
    if not isinstance(props, dict | None):
        raise TalosError(f'a screen\'s props are a dict, such as {{"title": "Paused"}}, not {props!r}')
    ui.push(screen, props or {}, replace)


def _pop(ui: Ui, name: str | None = None) -> None:
    if name is not None and name not in ui.registered:
        hint = suggest(str(name), ui.registered).lstrip("; ") or "list it in the scene's meta.ui.screens"
        raise RefusedError("ui.screen.unknown", f'there is no screen "{name}"', hint)
    if not (screens := [screen for screen in ui.screens if name in (None, screen.name)]):
        raise RefusedError("ui.stack.empty", f'"{name}" is not up' if name else "no screen is up", "push one first")
    ui.remove(screens[-1])


def _set(ui: Ui, id: str, name: str, value: Any) -> None:
    node = node_of(ui, id, "set")
    for screen in filter(None, [ui.screen_of(node)]):
        try:
            screen.write(node, name, value)
        except TalosError as error:
            raise TalosError(f"{node.qualified}: {error}") from None
        if name == "items":
            screen.follow()


def reach(ui: Ui, id: str) -> tuple[float, float]:
    """Return the middle of what shows of a node, if a player's pointer would land on it there."""
    node = node_of(ui, id, "activate")
    ui.settle()

    def refusal(why: str, state: str, remedy: str) -> RefusedError:
        return RefusedError(f"ui.activate.{why}", f"{node.qualified} {state}", remedy)

    if node.box is None or not hit.visible(node):
        raise refusal("hidden", "is hidden", "show it, or what holds it, first")
    if hit.disabled(node):
        raise refusal("disabled", "is disabled", f'enable it with ui.set("{id}", "disabled", False)')
    if hit.clipped(node):
        raise refusal("clipped", "is out of view", "focus it, or turn the wheel, to scroll it into view")
    x, y = node.box.shown.centre
    over = ui.hit(x, y)
    if node not in hit.lineage(over):
        if over is None or not hit.hittable(node) or over in hit.lineage(node):
            raise refusal("not-hittable", "lets the pointer through", "give it a size, and pointer-events: all")
        raise refusal("occluded", f"is under {over.qualified}", "close or move what covers it")
    return x, y


def _activate(ui: Ui, id: str) -> None:
    x, y = reach(ui, id)
    ui.pointer.last = 0, 0.0, 0.0, 0  # two activations are two clicks, however quick
    was = ui.pointer.at
    carry(ui, g.Click(x, y))
    # The player's own pointer has not moved, and what was pressed should not stay lit.
    _leave(ui, was)


def _cancel(ui: Ui, back: list[float] | None = None) -> None:
    """End a press with no click and no drop, and put the pointer `back`."""
    ui.pointer.cancel()
    _leave(ui, None if back is None else (back[0], back[1]))


def _leave(ui: Ui, back: tuple[float, float] | None) -> None:
    ui.pointer.leave()
    ui.pointer.at = back
    ui.repaint()


def _focus(ui: Ui, id: str) -> None:
    node = node_of(ui, id, "focus")
    ui.settle()
    if not hit.focusable(node):
        why = "is hidden" if not hit.visible(node) else "is disabled" if hit.disabled(node) else "takes no input"
        raise RefusedError("ui.focus.not-focusable", f"{node.qualified} {why}", "choose a node that is focusable")
    stops = ui.focusing.order()
    if node not in stops:
        remedy = "close the modal screen over it, or give it a tabindex of 0 on a screen that takes keys"
        raise RefusedError("ui.focus.unreachable", f"Tab never comes to {node.qualified}", remedy)
    ui.focusing.show(True)
    ui.focusing.move(node)  # where Tab would arrive, without troubling each stop on the way


def _navigate(ui: Ui, direction: g.Direction) -> None:
    if direction not in get_args(g.Direction):
        raise TalosError(f"a direction is up, down, left or right, not {direction!r}")
    carry(ui, g.Nav(direction))


def _input(ui: Ui, events: list[object]) -> int:
    if not isinstance(events, list) or len(events) > MOST_EVENTS:
        raise TalosError(f"UI input is a list of up to {MOST_EVENTS} events; send more in several calls")
    for handled, event in enumerate([read_event(event) for event in events]):
        if not carry(ui, event):
            remedy = "focus one first, with POST /ui/focus or ui.focus(id)"
            error = UntakenError("ui.input.no-field", "no text field has the focus", remedy)
            error.handled = handled
            raise error
    return len(events)


def _theme(ui: Ui, theme: str) -> None:
    if theme not in ui.themes:
        raise RefusedError("ui.theme.unknown", f'there is no theme "{theme}"', f"use one of {', '.join(ui.themes)}")
    ui.theme = theme
    ui.redress()


def _scale(ui: Ui, scale: float) -> None:
    if isinstance(scale, bool) or not isinstance(scale, int | float) or not SMALLEST <= scale <= LARGEST:
        remedy = f"use one from {SMALLEST:g} to {LARGEST:g}"
        raise RefusedError("ui.scale.out-of-range", f"the UI cannot have a scale of {scale!r}", remedy)
    if ui.pointer.at is not None:  # it is still over the same device pixel
        ui.pointer.at = ui.pointer.at[0] * ui.scale / scale, ui.pointer.at[1] * ui.scale / scale
    ui.scale = float(scale)
    ui.repaint()


def _locale(ui: Ui, locale: str) -> None:
    if not isinstance(locale, str) or not ui.library.strings.resolves(locale):
        known = ", ".join(f'"{each}"' for each in ui.locales)
        remedy = f'use one of {known}; "" is the base locale'
        raise RefusedError("ui.locale.unknown", f'the strings have no locale "{locale}"', remedy)
    ui.locale = locale
    ui.redress()


def _listen(ui: Ui, event: str | None) -> None:
    if event is not None and not (isinstance(event, str) and event):
        raise TalosError(f'listen takes the name of an event to raise, such as "rebound", or None, not {event!r}')
    ui.listening = event


VERBS: dict[str, Callable[..., int | None]] = {
    "push": _push,
    "replace": lambda ui, screen, props=None: _push(ui, screen, props, True),
    "pop": _pop,
    "set": _set,
    "activate": _activate,
    "cancel": _cancel,
    "focus": _focus,
    "navigate": _navigate,
    "input": _input,
    "theme": _theme,
    "scale": _scale,
    "locale": _locale,
    "listen": _listen,
}
