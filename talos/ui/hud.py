"""The HUD's fields as a screen: a panel at each anchor. It takes no input, and exists only where pictures are drawn."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from talos.ui.css.sheet import Stylesheet, parse_stylesheet
from talos.ui.css.style import Media
from talos.ui.css.styler import Styler
from talos.ui.layout.layouter import Layouter
from talos.ui.node import Node

Line = tuple[str, str, str]  # anchor, label, text

_BANDS = {
    "upper": ("top-left", "top", "top-right"),
    "middle": ("left", "center", "right"),
    "lower": ("bottom-left", "bottom", "bottom-right"),
}
_CELLS = ("first", "second", "third")
_DESIGN = 720, 540  # the picture in which the HUD is at the size that hud.css gives
_LEAST_SCALE = 0.55  # under which text is hard to read, so that only crowding takes it lower
_SHRINKS = (1.0, 0.85, 0.7, 0.55, 0.4)
_MOST_CHARACTERS = 600  # of one field: more than a screen of it can be read, and little enough to lay out at once
_MOST_FIELDS = 48  # at one anchor, likewise
_SHORT = 16  # characters, which stay on one line


class HudScreen:
    """`version` rises whenever `order`, the nodes from back to front, looks different."""

    def __init__(self) -> None:
        self.version = 0
        self._styler, self._layouter = Styler([_sheet()], theme=False), Layouter()
        self._root = _node("hud")
        self._shown: object = None
        self._shape: object = None
        self._texts: list[tuple[Node | None, Node]] = []  # each line's label and value
        self._panels: list[Node] = []

    @property
    def order(self) -> list[Node]:
        return self._layouter.order

    def show(self, lines: Sequence[Line], size: tuple[int, int], scale: float = 1.0) -> None:
        """Lay fields out for a picture. Text is sized by the picture, and made smaller if the panels would not fit."""
        if (lines, size, scale) == self._shown:
            return
        self._shown = list(lines), size, scale
        self.version += 1
        self._fill(lines)
        scale *= max(_LEAST_SCALE, min(size[0] / _DESIGN[0], size[1] / _DESIGN[1]))
        for shrink in _SHRINKS:
            ratio = scale * shrink
            width, height = size[0] / ratio, size[1] / ratio
            self._styler.restyle(self._root, Media(*_DESIGN))
            self._layouter.lay_out(self._root, size, ratio)
            boxes = [panel.box.layout for panel in self._panels if panel.box is not None]
            if all(box.x >= 0 and box.right <= width and box.bottom <= height for box in boxes):
                break

    def _fill(self, lines: Sequence[Line]) -> None:
        by_anchor = {
            anchor: [line for line in lines if line[0] == anchor][:_MOST_FIELDS]
            for anchors in _BANDS.values()
            for anchor in anchors
        }
        shape = {anchor: [bool(line[1]) for line in fields] for anchor, fields in by_anchor.items() if fields}
        if shape != self._shape:
            self._shape = shape
            self._build(shape)
        ordered = (line for fields in by_anchor.values() for line in fields)
        for nodes, (_, *texts) in zip(self._texts, ordered, strict=True):
            for node, text in zip(nodes, texts, strict=True):
                if node is not None:
                    node.text = text[:_MOST_CHARACTERS].replace("\r\n", "\n")
                    node.set_class("long", len(text) > _SHORT)

    def _build(self, labelled: dict[str, list[bool]]) -> None:
        self._root, self._texts, self._panels = _node("hud"), [], []
        for name, anchors in _BANDS.items():
            if not labelled.keys() & anchors:
                continue
            band = self._root.append(_node(f"band {name}"))
            band.set_class("centred", anchors[1] in labelled)
            for cell, anchor in zip(_CELLS, anchors, strict=True):
                if anchor in labelled:
                    self._panels.append(band.append(_node(f"cell {cell}")).append(_node("panel")))
                for has_label in labelled.get(anchor, ()):
                    field = self._panels[-1].append(_node("field"))
                    label = field.append(_node("label")) if has_label else None
                    self._texts.append((label, field.append(_node("value"))))


def _node(classes: str) -> Node:
    return Node("div", {"class": classes})


@cache
def _sheet() -> Stylesheet:
    return parse_stylesheet((files("talos.ui") / "hud.css").read_text(encoding="utf-8"), "hud.css")
