"""The tools that read the running game's screens, and press them as a player would."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta

from talos import wire
from talos.agents.host import Host
from talos.agents.paging import Limit, Offset, page
from talos.agents.tool import tool
from talos.errors import TalosError
from talos.ui.outcome import Outcome
from talos.wire.ui_driving import MOST_UI_EVENTS, UiInputEvent

MOST_WIDGETS = 100


@tool(read_only=True)
def get_ui_layout(
    host: Host,
    id: tuple[str, ...] = (),
    screen: tuple[str, ...] = (),
    role: tuple[str, ...] = (),
    hidden: bool = False,
    detail: bool = False,
    limit: Limit = MOST_WIDGETS,
    offset: Offset = 0,
) -> dict[str, Any]:
    """List the running game's open screens and their widgets, back to front, and the HUD's fields.

    A `rect` is [x, y, width, height] in the pixels of `viewport`. `modal` marks the widgets of a modal screen.

    Args:
        id: Keep these ids, as "pause:resume" or "resume".
        screen: Keep these screens.
        role: Keep these roles, such as button.
        hidden: List hidden widgets, and the inner parts of controls, too.
        detail: Answer with all that is known of each, its style included.
    """
    game = host.player.game
    screens = game.ui.screens()
    nodes = game.ui.nodes(id, screen=screen, role=role, visible=None if hidden or id else True)
    nodes = [node for node in nodes if hidden or id or role or node.role != "part"]
    listed, following = page(nodes, offset, limit)
    return {
        "stack": [each.name for each in screens.stack],
        "registered": screens.registered,
        "viewport": screens.viewport,
        "widgets": listed if detail else widgets(listed, screens),
        "total": len(nodes),
        "hud": game.api.get("/resources", wire.ResourcesView).hud,
        "problems": screens.problems,
        "frame": screens.frame,
    } | ({"next_offset": following} if following else {})


@tool(read_only=True)
def get_safe_area(host: Host) -> dict[str, float]:
    """Return the size of the running game's view and the insets that its screens should keep clear of, in pixels."""
    screens = host.player.game.ui.screens()
    top, right, bottom, left = (side * screens.ratio for side in screens.insets)
    width, height = screens.viewport
    insets = {"safe_left": left, "safe_top": top, "safe_right": right, "safe_bottom": bottom}
    return {"window_w": width, "window_h": height, **insets, "scale": screens.ratio}


@tool
def gui_press(
    host: Host, id: str | None = None, then: Annotated[tuple[UiInputEvent, ...], Meta(max_length=MOST_UI_EVENTS)] = ()
) -> Outcome:
    """Click a widget of the running game as a player would, so one that is hidden, disabled or covered is refused.

    Behaviours hear of it in the next tick, so follow it with step.

    Args:
        id: From get_ui_layout: "pause:resume", or "resume" if one screen has it.
        then: Events to follow the click, or to send without one, such as {"type": "text", "text": "Ada"} and
            {"type": "key", "key": "enter"}.
    """
    if id is None and not then:
        raise TalosError("give the id of a widget; get_ui_layout lists them")
    game = host.player.game
    if id is None:
        return _done(game.ui.input(then))
    if not game.ui.stack:
        raise TalosError(f'no screen is open, so there is no widget "{id}"; step with the input that opens one')
    pressed = _done(game.ui.activate(id))
    return _done(game.ui.input(then)) if then else pressed


@tool
def dismiss_modal(host: Host, id: str | None = None) -> Outcome:
    """Close the running game's topmost dialog: a modal or dismissible screen, with any screens that lie over it.

    Args:
        id: The name of the screen to close instead.
    """
    game = host.player.game
    stack = game.ui.screens().stack
    places = [n for n, each in enumerate(stack) if (each.name == id if id else each.modal or each.dismissible)]
    if not places:
        wanted = f'no screen "{id}"' if id else "no modal screen"
        raise TalosError(f"{wanted} is open; the open screens are: {', '.join(s.name for s in stack) or 'none'}")
    return [_done(game.ui.pop()) for _ in stack[places[-1] :]][-1]


def widgets(nodes: Sequence[wire.UiNodeView], screens: wire.UiScreensView) -> list[dict[str, Any]]:
    """Return what an agent needs of each node, leaving out the states that are off."""
    modal = {screen.name for screen in screens.stack if screen.modal}
    listed = []
    for node in nodes:
        rect = [round(side, 1) for side in node.bounds.device]
        flags = {"visible": node.visible, "enabled": not node.disabled, "modal": node.screen in modal}
        states = {name: True for name in ("focused", "checked", "selected", "clipped") if getattr(node, name)}
        content = {"text": node.text, "value": node.field.value if node.field else node.value}
        said = {name: value for name, value in content.items() if value is not None}
        listed.append({"id": node.id, "role": node.role, "rect": rect, **flags, **states, **said})
    return listed


def _done(outcome: Outcome) -> Outcome:
    if outcome.refused is not None:
        raise TalosError(f"{outcome.refused.message}; {outcome.refused.next}")
    return outcome
