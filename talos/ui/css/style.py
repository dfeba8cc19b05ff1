"""A node's computed style: every property, with units, variables and inheritance worked out."""

from typing import NamedTuple

from msgspec import Struct


class Color(NamedTuple):
    """sRGB from 0 to 1, with straight alpha."""

    r: float
    g: float
    b: float
    a: float = 1.0


class Length(NamedTuple):
    """Logical pixels plus a percentage (100 is all) of a size that layout knows. Only `calc()` gives both."""

    px: float = 0.0
    percent: float = 0.0

    def of(self, whole: float) -> float:
        """Return the length in pixels, where 100% is `whole`."""
        return self.px + self.percent * whole / 100


class Shadow(NamedTuple):
    x: float
    y: float
    blur: float
    spread: float
    color: Color
    inset: bool = False


class Stop(NamedTuple):
    color: Color
    at: Length  # along the gradient's line, or its radius


class Gradient(NamedTuple):
    kind: str  # "linear", or "radial": an ellipse, or "circle"; those two reach the farthest corner from `center`
    stops: tuple[Stop, ...]
    angle: float = 180.0  # degrees clockwise from up
    corner: bool = False  # `angle` names a corner (45 is the top right), so the true angle depends on the box
    center: tuple[Length, Length] = (Length(0, 50), Length(0, 50))


class Step(NamedTuple):
    """One function of a transform."""

    kind: str  # "translate" (x, y), "scale" (x, y), "rotate" (degrees clockwise), "skew" (x, y degrees), "matrix" (6)
    numbers: tuple[float, ...]  # for "translate", pixels in x and y and then percentages in x and y


class Track(NamedTuple):
    """A grid track's least and greatest size: a length, "auto", "min-content", "max-content" or a float of `fr`."""

    least: Length | str
    most: Length | float | str


class Repeat(NamedTuple):
    """`repeat()` with "auto-fill" or "auto-fit". One with a number is written out as its tracks."""

    mode: str
    tracks: tuple[Track, ...]


class GridLine(NamedTuple):
    """Where a grid item starts or ends: a line's number, or a span, or neither for `auto`, or a named area's edge."""

    line: int = 0
    span: int = 0
    area: str = ""


class Easing(NamedTuple):
    """A cubic Bézier curve's two control points, or with `steps` a staircase that jumps at each start if `x1` is 1."""

    x1: float
    y1: float
    x2: float
    y2: float
    steps: int = 0


ZERO = Length()
HALF = Length(0, 50)
CLEAR = Color(0.0, 0.0, 0.0, 0.0)
WHITE = Color(1.0, 1.0, 1.0)


class Style(Struct, frozen=True, kw_only=True):
    """One field a property, holding its initial value. None is `auto`, `none` or `normal`; a float is in pixels.

    Nodes that are styled alike share one object.
    """

    display: str = "block"  # block, flex, grid, none
    position: str = "static"  # static, relative, absolute, fixed
    box_sizing: str = "content-box"
    overflow_x: str = "visible"  # visible, hidden, clip, scroll, auto
    overflow_y: str = "visible"
    z_index: int | None = None
    top: Length | None = None
    right: Length | None = None
    bottom: Length | None = None
    left: Length | None = None
    width: Length | None = None
    height: Length | None = None
    min_width: Length | None = None
    min_height: Length | None = None
    max_width: Length | None = None
    max_height: Length | None = None
    aspect_ratio: float | None = None
    margin_top: Length | None = ZERO
    margin_right: Length | None = ZERO
    margin_bottom: Length | None = ZERO
    margin_left: Length | None = ZERO
    padding_top: Length = ZERO
    padding_right: Length = ZERO
    padding_bottom: Length = ZERO
    padding_left: Length = ZERO

    flex_direction: str = "row"
    flex_wrap: str = "nowrap"
    flex_grow: float = 0.0
    flex_shrink: float = 1.0
    flex_basis: Length | None = None
    order: int = 0
    justify_content: str = "normal"  # normal, start, end, flex-start, flex-end, center, stretch, space-*
    align_content: str = "normal"
    align_items: str = "normal"  # normal, start, end, flex-start, flex-end, center, stretch, baseline
    justify_items: str = "normal"
    align_self: str = "auto"
    justify_self: str = "auto"
    row_gap: Length = ZERO
    column_gap: Length = ZERO
    grid_template_columns: tuple[Track | Repeat, ...] = ()
    grid_template_rows: tuple[Track | Repeat, ...] = ()
    grid_template_areas: tuple[tuple[str, ...], ...] = ()  # rows of names, with "." for no name
    grid_auto_columns: tuple[Track, ...] = ()
    grid_auto_rows: tuple[Track, ...] = ()
    grid_auto_flow: str = "row"  # row, column, row dense, column dense
    grid_column_start: GridLine = GridLine()
    grid_column_end: GridLine = GridLine()
    grid_row_start: GridLine = GridLine()
    grid_row_end: GridLine = GridLine()

    border_top_width: float = 0.0  # 0 where the side's style is none
    border_right_width: float = 0.0
    border_bottom_width: float = 0.0
    border_left_width: float = 0.0
    border_top_style: str = "none"  # none, solid
    border_right_style: str = "none"
    border_bottom_style: str = "none"
    border_left_style: str = "none"
    border_top_color: Color = WHITE
    border_right_color: Color = WHITE
    border_bottom_color: Color = WHITE
    border_left_color: Color = WHITE
    border_top_left_radius: Length = ZERO
    border_top_right_radius: Length = ZERO
    border_bottom_right_radius: Length = ZERO
    border_bottom_left_radius: Length = ZERO
    border_image_source: str | None = None  # a path from the project's folder, drawn in nine slices
    border_image_slice: tuple[Length, Length, Length, Length] = (Length(0, 100),) * 4  # of the image, from the top
    border_image_fill: bool = False  # the `fill` of border-image-slice
    border_image_width: tuple[Length, Length, Length, Length] | None = None  # None: the border's, else the slices'
    outline_width: float = 0.0  # 0 where the style is none
    outline_style: str = "none"
    outline_color: Color = WHITE
    outline_offset: float = 0.0

    background_color: Color = CLEAR
    background_image: Gradient | str | None = None  # a str is a path from the project's folder
    background_size: str = "fill"  # fill, contain, cover; always centred and never repeated
    object_fit: str = "fill"  # fill, contain, cover, none
    image_rendering: str = "auto"  # auto, pixelated
    box_shadow: tuple[Shadow, ...] = ()  # the topmost first
    opacity: float = 1.0
    visibility: str = "visible"  # visible, hidden
    transform: tuple[Step, ...] = ()  # the outermost first
    transform_origin: tuple[Length, Length] = (HALF, HALF)
    pointer_events: str = "auto"  # auto, none, all
    cursor: str = "auto"

    color: Color = WHITE
    caret_color: Color = WHITE
    font_family: tuple[str, ...] = ("sans-serif",)
    font_size: float = 16.0
    font_weight: int = 400
    font_style: str = "normal"  # normal, italic
    line_height: Length | None = None  # `line_height.of(font_size)` is in pixels
    letter_spacing: float = 0.0
    text_align: str = "left"  # left, center, right
    text_transform: str = "none"  # none, uppercase, lowercase, capitalize
    text_decoration: str = "none"  # none, underline, line-through
    text_overflow: str = "clip"  # clip, ellipsis
    text_shadow: tuple[Shadow, ...] = ()
    white_space: str = "normal"  # normal, nowrap, pre, pre-wrap, pre-line
    overflow_wrap: str = "normal"  # normal, break-word, anywhere

    transition_property: tuple[str, ...] = ("all",)
    transition_duration: tuple[float, ...] = (0.0,)  # seconds
    transition_delay: tuple[float, ...] = (0.0,)
    transition_timing_function: tuple[Easing, ...] = (Easing(0.25, 0.1, 0.25, 1.0),)


INITIAL = Style()


class Media(Struct, frozen=True):
    """What a stylesheet can ask about the view, in logical pixels."""

    width: float
    height: float
    scale: float = 1.0  # device pixels to a logical one
    safe_area: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)  # top, right, bottom, left


class FontFace(Struct, frozen=True):
    """A font file that `@font-face` names."""

    family: str
    path: str  # from the project's folder
    weight: tuple[int, int] = (400, 400)  # the least and the greatest that it serves
    style: str = "normal"
