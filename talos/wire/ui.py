"""The UI's tree and its stack, as the wire has them."""

from typing import Annotated, Any

from msgspec import Meta, Struct

Rectangle = Annotated[tuple[float, float, float, float], Meta(description="x, y, width and height, from the top left")]
_Rgba = Annotated[tuple[float, float, float, float], Meta(description="sRGB from 0 to 1, and straight alpha")]
_Four = tuple[float, float, float, float]


class UiBounds(Struct, frozen=True, omit_defaults=True):
    """Where a node is. `device` and `clip` are in device pixels. A node that is not laid out has zeros."""

    logical: Annotated[Rectangle, Meta(description="where the pointer finds it")]
    device: Annotated[Rectangle, Meta(description="where a picture shows it")]
    layout: Annotated[Rectangle, Meta(description="before any transform")]
    clip: Annotated[Rectangle, Meta(description="what the view and its ancestors leave to it")]


class UiStyleView(Struct, frozen=True, omit_defaults=True):
    """How a node looks. Sides run clockwise from the top, and corners from the top left."""

    display: str
    visibility: str
    opacity: float
    color: _Rgba
    background_color: _Rgba
    border_width: _Four
    border_color: tuple[_Rgba, _Rgba, _Rgba, _Rgba]
    border_radius: _Four
    outline_width: float
    outline_color: _Rgba
    font_family: tuple[str, ...]
    font_size: float
    font_weight: int
    font_style: str
    text_align: str
    overflow: tuple[str, str]
    pointer_events: str
    background_image: Annotated[str, Meta(description='a path, "linear-gradient" or "radial-gradient"')] | None = None
    border_image: str | None = None
    box_shadow: tuple["UiShadow", ...] = ()
    text_shadow: tuple["UiShadow", ...] = ()
    transform: Annotated[tuple[float, ...], Meta(description="as matrix(), its ancestors' included")] | None = None


class UiShadow(Struct, frozen=True):
    x: float
    y: float
    blur: float
    spread: float
    color: _Rgba
    inset: bool


class UiFieldView(Struct, frozen=True, omit_defaults=True):
    """A text field. Places count the characters of `value`."""

    value: str
    caret: int
    placeholder: str
    multiline: bool
    password: bool
    readonly: bool
    max_length: int
    selection: tuple[int, int] | None = None
    composition: str | None = None


class UiScrollView(Struct, frozen=True):
    """How far a node's content is scrolled, and can be, in x and y."""

    offset: tuple[float, float]
    range: tuple[float, float]


class UiNodeView(Struct, frozen=True, omit_defaults=True):
    """One node. `z` is its place in the painting of the whole stack, and `depth` counts its ancestors."""

    id: str
    screen: str
    role: str
    tag: str
    classes: tuple[str, ...]
    data: Annotated[dict[str, str], Meta(description='its data-* attributes, without the "data-"')]
    bounds: UiBounds
    visible: bool
    clipped: bool
    focusable: bool
    focused: bool
    focus_visible: bool
    disabled: bool
    selected: bool
    checked: bool
    hovered: bool
    pressed: bool
    hittable: bool
    z: int
    depth: int
    children: list[str]
    style: UiStyleView
    parent: str | None = None
    text: str | None = None
    key: Annotated[str, Meta(description="of the string in meta.strings that gave the text")] | None = None
    value: Annotated[Any, Meta(description="a widget's, unless it is a text field")] = None
    field: UiFieldView | None = None
    scroll: UiScrollView | None = None
    source: Annotated[str, Meta(description="the file and line that declare it")] | None = None


class UiTreeView(Struct, frozen=True):
    """The nodes that matched, back to front. `total` counts those of the whole stack."""

    nodes: list[UiNodeView]
    total: int
    frame: int


class UiScreenView(Struct, frozen=True, omit_defaults=True):
    """One screen of the stack. `nodes` counts its nodes."""

    name: str
    modal: bool
    dismissible: bool
    click_through: bool
    pauses_world: bool
    cursor: bool
    nodes: int
    props: dict[str, Any]
    context: str | None = None
    focus: str | None = None


class UiScreensView(Struct, frozen=True, omit_defaults=True):
    """The stack, bottom first, and the settings that all of its screens share."""

    stack: list[UiScreenView]
    registered: list[str]
    wanted_context: str
    active_context: str
    cursor: bool
    scale: float
    theme: str
    locale: str
    viewport: Annotated[tuple[int, int], Meta(description="in device pixels")]
    ratio: Annotated[float, Meta(description="device pixels to a logical one")]
    problems: Annotated[list[str], Meta(description="mistakes in the screens and stylesheets")]
    frame: int
    insets: Annotated[_Four, Meta(description="of the safe area, in logical pixels, clockwise from the top")] = (
        0,
        0,
        0,
        0,
    )


class UiSchemaView(Struct, frozen=True, rename="camel", kw_only=True):
    """All that the UI supports. A reader takes a missing table to mean that nothing of its kind is."""

    format: str
    version: int
    source: str
    properties: list[dict[str, Any]]
    selectors: list[str]
    pseudo_classes: list[str]
    roles: list[str]
    tokens: dict[str, str]
    bindings: dict[str, str]
    hit_modes: dict[str, str]
    shorthands: list[dict[str, Any]] = []
    keywords: list[str] = []
    units: list[str] = []
    functions: list[str] = []
    environment: list[str] = []
    parts: list[str] = []
    at_rules: list[str] = []
    media_features: list[str] = []
    easings: list[str] = []
    tags: list[dict[str, Any]] = []
    attributes: list[str] = []
    screen_flags: list[str] = []
    themes: list[str] = []
    locales: list[str] = []
    limits: dict[str, int] = {}
    refusals: list[str] = []
