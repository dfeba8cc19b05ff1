"""The UI's nodes on the wire."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from talos import wire
from talos.ui import hit
from talos.ui.layout.geometry import IDENTITY, Rect

if TYPE_CHECKING:
    from talos.api.source import UiQuery
    from talos.game import Game
    from talos.ui.css.style import Shadow
    from talos.ui.node import Node
    from talos.ui.ui import Ui

_SIDES = ("top", "right", "bottom", "left")
_CORNERS = ("top_left", "top_right", "bottom_right", "bottom_left")
_NOTHING = (0.0, 0.0, 0.0, 0.0)
_NOWHERE = wire.UiBounds(_NOTHING, _NOTHING, _NOTHING, _NOTHING)


def tree(game: Game, query: UiQuery) -> wire.UiTreeView:
    """Describe the nodes that match, back to front."""
    ui = game.ui._live
    ui.settle()
    nodes = list(_back_to_front(ui))
    views = [_view(node, z) for z, node in enumerate(nodes) if _matches(node, query)]
    return wire.UiTreeView(views, len(nodes), game.frame)


def _back_to_front(ui: Ui) -> Iterator[Node]:
    """What is not laid out is never painted, and follows the rest of its screen."""
    for screen in ui.screens:
        yield from dict.fromkeys((*screen.order, *screen.nodes))


def _matches(node: Node, query: UiQuery) -> bool:
    return (
        (not query.ids or node.id in query.ids or node.qualified in query.ids)
        and (not query.screens or node.screen in query.screens)
        and (not query.roles or node.role in query.roles)
        and query.visible in (None, hit.visible(node))
    )


def _view(node: Node, z: int) -> wire.UiNodeView:
    box, widget = node.box, node.widget
    typed = widget is not None and widget.takes_text
    scrolls = box is not None and box.inner_clip is not None and any(box.scroll_range)
    return wire.UiNodeView(
        id=node.qualified,
        screen=node.screen,
        role=node.role,
        tag=node.tag,
        classes=node.classes,
        data={name[5:]: value for name, value in node.attributes.items() if name.startswith("data-")},
        bounds=_NOWHERE
        if box is None
        else wire.UiBounds(*map(_short, (box.logical, box.device, box.layout, box.clip.scaled(box.scale)))),
        visible=hit.visible(node),
        clipped=hit.clipped(node),
        focusable=hit.focusable(node),
        focused=node.focused,
        focus_visible=node.focus_visible,
        disabled=hit.disabled(node),
        selected=node.selected,
        checked=node.checked,
        hovered=node.hovered,
        pressed=node.pressed,
        hittable=hit.hittable(node),
        z=z,
        depth=sum(1 for _ in node.ancestors()),
        parent=None if node.parent is None else node.parent.qualified,
        children=[child.qualified for child in node.children],
        style=_style(node),
        text=node.text or None,
        key=node.key,
        value=None if widget is None or typed else msgspec.to_builtins(widget.value),
        field=_field(node) if typed else None,
        scroll=wire.UiScrollView(_short(box.scroll), _short(box.scroll_range)) if box and scrolls else None,
        source=f"{node.file}:{node.line}" if node.file else None,
    )


def _field(node: Node) -> wire.UiFieldView:
    view = msgspec.convert(node.widget.view(), wire.UiFieldView, from_attributes=True)
    return msgspec.structs.replace(view, value=node.masked(view.value), composition=node.masked(view.composition))


def _style(node: Node) -> wire.UiStyleView:
    style, box = node.style, node.box
    rect = Rect() if box is None else box.layout
    image = style.background_image
    return wire.UiStyleView(
        display=style.display,
        visibility=style.visibility,
        opacity=style.opacity,
        color=_short(style.color),
        background_color=_short(style.background_color),
        background_image=image if isinstance(image, str | None) else _gradient(image.kind),
        border_width=_short(tuple(getattr(style, f"border_{side}_width") for side in _SIDES)),
        border_color=tuple(_short(getattr(style, f"border_{side}_color")) for side in _SIDES),
        border_radius=_short(tuple(getattr(style, f"border_{at}_radius").of(min(rect[2:])) for at in _CORNERS)),
        border_image=style.border_image_source,
        outline_width=style.outline_width,
        outline_color=_short(style.outline_color),
        box_shadow=tuple(map(_shadow, style.box_shadow)),
        text_shadow=tuple(map(_shadow, style.text_shadow)),
        font_family=style.font_family,
        font_size=style.font_size,
        font_weight=style.font_weight,
        font_style=style.font_style,
        text_align=style.text_align,
        overflow=(style.overflow_x, style.overflow_y),
        pointer_events=style.pointer_events,
        transform=None if box is None or box.transform == IDENTITY else _short(box.transform),
    )


def _gradient(kind: str) -> str:
    return "linear-gradient" if kind == "linear" else "radial-gradient"


def _shadow(shadow: Shadow) -> wire.UiShadow:
    return wire.UiShadow(shadow.x, shadow.y, shadow.blur, shadow.spread, _short(shadow.color), shadow.inset)


def _short(numbers: tuple[float, ...]) -> Any:
    return tuple(round(number, 4) + 0.0 for number in numbers)  # adding 0 takes the sign off a zero
