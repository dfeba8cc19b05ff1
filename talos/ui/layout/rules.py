"""A computed style, put in Taffy's terms."""

from collections.abc import Iterable

from talos.ui.css.style import ZERO, GridLine, Length, Repeat, Style, Track
from talos.ui.layout import taffy
from talos.ui.layout.taffy import Rules

Size = tuple[float, float]
Areas = tuple[tuple[str, ...], ...]
_Value = dict[str, float]

# Taffy counts grid lines in 16 bits, and keeps a table of every cell.
_MOST_LINES = 1000
_MOST_PIXELS = 1e7

_AUTO: _Value = {"dim": taffy.AUTO, "value": 0.0}
_KEYWORDS = {"auto": taffy.AUTO, "min-content": taffy.MIN_CONTENT, "max-content": taffy.MAX_CONTENT}
_DISPLAYS = {"flex": 1, "grid": 2, "block": 3}
_OVERFLOWS = {"visible": 0, "hidden": 1, "scroll": 2, "auto": 2, "clip": 3}
_PLACES = {"start": 0, "end": 1, "flex-start": 2, "flex-end": 3, "center": 4}
_ITEMS = {**_PLACES, "baseline": 5, "stretch": 6}
_CONTENTS = {**_PLACES, "stretch": 5, "space-between": 6, "space-evenly": 7, "space-around": 8}
_WRAPS = {"nowrap": 0, "wrap": 1, "wrap-reverse": 2}
_DIRECTIONS = {"row": 0, "column": 1, "row-reverse": 2, "column-reverse": 3}
_FLOWS = {"row": 0, "column": 1, "row dense": 2, "column dense": 3}
_REPEATS = {"auto-fit": -1, "auto-fill": 0}
_SINGLE = -2
_SHARES = {"center": 0.5, "space-around": 0.5, "space-evenly": 0.5, "end": 1.0, "flex-end": 1.0}


class Translation:
    """Taffy has no length that is part pixels and part percentage, so those are worked out from an earlier pass.

    `outer` is the containing block's size and `inner` the node's content's. Without them, only the percentage counts,
    and `mixed` says that another pass is needed. `column` is whether its parent's main axis runs down.
    """

    def __init__(
        self,
        style: Style,
        areas: Areas,
        natural: Size | None,
        outer: Size | None = None,
        inner: Size | None = None,
        *,
        column: bool = False,
    ) -> None:
        # Taffy repeats columns until they overflow a grid that has no width of its own, so it is given one later.
        repeats = style.display == "grid" and any(isinstance(each, Repeat) for each in style.grid_template_columns)
        self.mixed = self.unbounded = repeats and style.width is None and style.max_width is None
        wide, tall = outer or (None, None)
        across, down = inner or (None, None)
        length = self._length
        width, height, ratio = _natural(style, natural)
        # CSS makes a box that scrolls one way scroll the other way too.
        overflow = max(style.overflow_x, style.overflow_y, key=lambda each: each not in ("visible", "clip"))
        insets = (style.top, style.right, style.bottom, style.left) if style.position != "static" else (None,) * 4
        margins = _margins(style)
        paddings = style.padding_top, style.padding_right, style.padding_bottom, style.padding_left
        borders = style.border_top_width, style.border_right_width, style.border_bottom_width, style.border_left_width
        # Whether its edges can change while its size does not.
        self.relative = any(each is None or each.percent for each in (*margins, *paddings))
        self.rules: Rules = {
            "display": _DISPLAYS[style.display],
            "box_sizing": int(style.box_sizing == "content-box"),
            "overflow_x": _OVERFLOWS[overflow],
            "overflow_y": _OVERFLOWS[overflow],
            "scrollbar_width": 0.0,
            "position": int(style.position in ("absolute", "fixed")),
            "inset": _sides(map(length, insets, (tall, wide, tall, wide))),
            "margin": _sides(length(each, wide) for each in margins),
            "padding": _sides(length(each, wide, least=0.0) for each in paddings),
            "border": _sides(length(Length(each), wide) for each in borders),
            "size": self._pair(width, height, wide, tall),
            "min_size": self._pair(style.min_width, style.min_height, wide, tall),
            "max_size": self._pair(style.max_width, style.max_height, wide, tall),
            "aspect_ratio": ratio,
            "gap": self._pair(style.column_gap, style.row_gap, across, down),
            "flex_wrap": _WRAPS[style.flex_wrap],
            "flex_direction": _DIRECTIONS[style.flex_direction],
            "flex_grow": style.flex_grow,
            "flex_shrink": style.flex_shrink,
            "flex_basis": length(style.flex_basis, tall if column else wide, least=0.0),
            "align_items": _ITEMS.get(style.align_items),
            "justify_items": _ITEMS.get(style.justify_items),
            "align_self": _ITEMS.get(style.align_self),
            "justify_self": _ITEMS.get(style.justify_self),
            "align_content": _CONTENTS.get(style.align_content),
            "justify_content": _CONTENTS.get(style.justify_content),
            "grid_template_columns": self._template(style.grid_template_columns, across),
            "grid_template_rows": self._template(style.grid_template_rows, down),
            "grid_auto_columns": [self._track(each, across) for each in style.grid_auto_columns],
            "grid_auto_rows": [self._track(each, down) for each in style.grid_auto_rows],
            "grid_auto_flow": _FLOWS[style.grid_auto_flow],
            "grid_row": _placement(style.grid_row_start, style.grid_row_end, areas),
            "grid_column": _placement(style.grid_column_start, style.grid_column_end, zip(*areas, strict=False)),
        }

    def _length(self, length: Length | None, whole: float | None, least: float = -_MOST_PIXELS) -> _Value:
        if length is None:
            return _AUTO
        if length.px and length.percent:
            self.mixed = True
            if whole is not None:
                length = Length(length.of(whole))
        if length.percent:
            return {"dim": taffy.PERCENT, "value": min(max(least, length.percent), _MOST_PIXELS) / 100}
        return {"dim": taffy.POINTS, "value": min(max(least, length.px), _MOST_PIXELS)}

    def _pair(self, x: Length | None, y: Length | None, wide: float | None, tall: float | None) -> dict[str, _Value]:
        return {"width": self._length(x, wide, least=0.0), "height": self._length(y, tall, least=0.0)}

    def _template(self, tracks: tuple[Track | Repeat, ...], whole: float | None) -> list[dict[str, object]]:
        return [
            # Tracks of no size would repeat for ever.
            {
                "repetition": _REPEATS[each.mode],
                "single": None,
                "repeat": [self._track(track, whole, least=1.0) for track in each.tracks],
            }
            if isinstance(each, Repeat)
            else {"repetition": _SINGLE, "single": self._track(each, whole), "repeat": []}
            for each in tracks[:_MOST_LINES]
        ]

    def _track(self, track: Track, whole: float | None, least: float = 0.0) -> dict[str, _Value]:
        def bound(size: Length | float | str) -> _Value:
            if isinstance(size, Length):
                return self._length(size, whole, least)
            if isinstance(size, str):
                return {"dim": _KEYWORDS[size], "value": 0.0}
            return {"dim": taffy.FRACTION, "value": size}

        return {"min_size": bound(track.least), "max_size": bound(track.most)}


def alignment(container: Style, item: Style) -> tuple[float, float]:
    """Return the share of the spare room, across and down, that goes before a container's only item."""
    if container.display == "block":
        return 0.0, 0.0
    cross = _SHARES.get(container.align_items if item.align_self == "auto" else item.align_self)
    if container.display == "grid":
        inline = _SHARES.get(container.justify_items, _SHARES.get(container.justify_content, 0.0))
        return inline, _SHARES.get(container.align_content, 0.0) if cross is None else cross
    main = _SHARES.get(container.justify_content, 0.0)
    if container.flex_direction.endswith("reverse") and container.justify_content not in ("start", "end"):
        main = 1 - main
    return (main, cross or 0.0) if container.flex_direction.startswith("row") else (cross or 0.0, main)


def stretches_text(container: Style) -> bool:
    """Say whether a node's own text has its whole width to align in, and not just the room that it needs."""
    if container.display == "flex":
        return container.flex_direction.startswith("column") and container.align_items in ("normal", "stretch")
    loose = ("normal", "stretch")
    return container.display == "block" or (container.justify_items in loose and container.justify_content in loose)


def _natural(style: Style, natural: Size | None) -> tuple[Length | None, Length | None, float | None]:
    """Return a width, height and ratio, which for an image default to its own."""
    width, height, ratio = style.width, style.height, style.aspect_ratio
    if width is not None and height is not None:
        return width, height, None
    if natural is None or not all(natural):
        return width, height, ratio or None
    return Length(natural[0]) if width is None and height is None else width, height, ratio or natural[0] / natural[1]


def _margins(style: Style) -> tuple[Length | None, ...]:
    """An absolute node's automatic margins take room only between two insets. Taffy would centre it regardless."""
    top, right, bottom, left = style.margin_top, style.margin_right, style.margin_bottom, style.margin_left
    if style.position in ("absolute", "fixed"):
        if style.left is None or style.right is None:
            left, right = left or ZERO, right or ZERO
        if style.top is None or style.bottom is None:
            top, bottom = top or ZERO, bottom or ZERO
    return top, right, bottom, left


def _sides(values: Iterable[_Value]) -> dict[str, _Value]:
    return dict(zip(("top", "right", "bottom", "left"), values, strict=True))


def _placement(start: GridLine, end: GridLine, names: Iterable[tuple[str, ...]]) -> dict[str, dict[str, int]]:
    tracks = list(names)

    def edge(line: GridLine, last: bool) -> dict[str, int]:
        if covered := [number for number, track in enumerate(tracks, 1) if line.area in track]:
            return {"kind": 1, "value": covered[-1] + 1 if last else covered[0]}
        if line.line:
            return {"kind": 1, "value": max(-_MOST_LINES, min(line.line, _MOST_LINES))}
        return {"kind": 2 if line.span > 0 else 0, "value": max(0, min(line.span, _MOST_LINES))}

    return {"start": edge(start, False), "end": edge(end, True)}
