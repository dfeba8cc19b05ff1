"""The table of properties: how each is read, and whether it inherits, animates and moves boxes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from talos.errors import suggest
from talos.ui.css import effects, grids
from talos.ui.css import values as v
from talos.ui.css.style import Length
from talos.ui.css.values import Context, CssError, Parser, Reader, Token, Tokens

T = TypeVar("T")

SIDES = ("top", "right", "bottom", "left")
CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")
WEIGHTS = {"normal": 400, "bold": 700}
LARGEST_FONT = 1024.0


class Syntax(NamedTuple):
    text: str
    parse: Parser[object]


class Property(NamedTuple):
    syntax: Syntax
    initial: str
    inherits: bool = False
    animates: bool = False
    moves: bool = True  # a change calls for layout, and not only for paint


def _one(text: str, read: Reader[object] | None, words: Mapping[str, object] | None = None) -> Syntax:
    """Return the syntax of a single value: one of `words`, or what `read` takes."""
    known = words or {}

    def parse(tokens: Tokens, at: Context) -> object:
        token = v.only(tokens)
        if read is None or v.word(token) in known or (known and v.word(token) and not v.fits(read, token)):
            return v.keyword(token, known)
        return read(token, at)

    return Syntax(" | ".join(filter(None, [text, *known])), parse)


def _words(names: str, **aliases: str) -> Syntax:
    return _one("", None, {name: name for name in names.split()} | aliases)


def _list(text: str, read: Reader[object]) -> Syntax:
    return Syntax(f"{text}#", lambda tokens, at: tuple(read(v.only(run), at) for run in v.split(tokens)))


def four(given: Sequence[T]) -> tuple[T, ...]:
    """Spread one to four values round a box, from the top."""
    if not 1 <= len(given) <= 4:
        raise CssError("give from one to four values")
    return tuple(given[index] for index in ((0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3))[len(given) - 1])


def ratio(tokens: Tokens, at: Context) -> float | None:
    if [v.word(token) for token in tokens] == ["auto"]:
        return None
    numbers = [v.number(v.only(run), at) for run in v.split(tokens, "/")]
    if len(numbers) > 2 or min(numbers) < 1 / v.LARGEST:
        raise CssError("give a ratio above 0, such as 16 / 9")
    return numbers[0] / [*numbers, 1.0][1]


def families(tokens: Tokens, at: Context) -> tuple[str, ...]:
    runs = v.split(tokens)
    if any(token.type not in ("ident", "string") for run in runs for token in run):
        raise CssError('give names such as "Noto Sans", sans-serif')
    return tuple(" ".join(token.value for token in run) for run in runs)


def weight(token: Token, at: Context) -> int:
    found = v.keyword(token, WEIGHTS) if v.word(token) else v.integer(token, at)
    if not 1 <= found <= 1000:
        raise v.wrong(token, "a weight from 1 to 1000")
    return found


def _font_size(token: Token, at: Context) -> float:
    return min(LARGEST_FONT, max(0.0, v.size(token, at).of(at.em)))


def _line_height(token: Token, at: Context) -> Length:
    # A plain number is inherited as a factor; any other form as pixels.
    if v.fits(v.number, token):
        return Length(0.0, v.unsigned(v.number)(token, at) * 100)
    return Length(max(0.0, v.size(token, at).of(at.em)))


def _slices(tokens: Tokens, at: Context) -> tuple[Length, ...]:
    given = [token for token in tokens if v.word(token) != "fill"]
    return four([Length(v.unsigned(v.number)(t, at)) if t.type == "number" else v.size(t, at) for t in given])


def _slice_widths(tokens: Tokens, at: Context) -> tuple[Length, ...] | None:
    return None if [v.word(token) for token in tokens] == ["auto"] else four([v.size(token, at) for token in tokens])


def _background_size(tokens: Tokens, at: Context) -> str:
    if v.written(tokens) == "100% 100%":
        return "fill"
    return v.keyword(v.only(tokens), {"cover": "cover", "contain": "contain"})


def _transitioned(token: Token, at: Context) -> str:
    from talos.ui.css.shorthands import SHORTHANDS  # which is built on this table

    known = ["all", "none", *PROPERTIES, *SHORTHANDS]
    if v.word(token) not in known:
        raise CssError(f'unknown property "{token.serialize()[:60]}"{suggest(v.word(token), known)}')
    return v.word(token)


_LENGTH = "<length> | <percentage>"
_OFFSET, _SIZE = _one(_LENGTH, v.length, {"auto": None}), _one(_LENGTH, v.size, {"auto": None})
_LIMIT, _SPACE = _one(_LENGTH, v.size, {"none": None}), _one(_LENGTH, v.size)
_COLOR, _FACTOR = _one("<color>", v.color), _one("<number>", v.unsigned(v.number))
_THICKNESS = _one("<length>", v.unsigned(v.pixels), {"thin": 1.0, "medium": 3.0, "thick": 5.0})
_STROKE, _OVERFLOW = _words("none solid"), _words("visible hidden clip scroll auto")
_ALIGN = "normal start end flex-start flex-end center stretch"
_CONTENT, _ITEMS = _words(f"{_ALIGN} space-between space-around space-evenly"), _words(f"{_ALIGN} baseline")
_SELF, _GAP = _words(f"auto {_ALIGN} baseline"), _one(_LENGTH, v.size, {"normal": Length()})
_TRACK = "<length> | <percentage> | <number>fr | auto | min-content | max-content | minmax()"
_TEMPLATE, _TRACKS = Syntax(f"none | [{_TRACK} | repeat()]+", grids.template), Syntax(f"[{_TRACK}]+", grids.tracks)
_LINE = Syntax("auto | <integer> | span <integer> | <area>", grids.line)
_CURSORS = "auto default pointer text crosshair move grab grabbing not-allowed ew-resize ns-resize none"


def _moving(syntax: Syntax, initial: str) -> Property:
    return Property(syntax, initial, animates=True)


def _look(syntax: Syntax, initial: str, *, animates: bool = True, inherits: bool = False) -> Property:
    return Property(syntax, initial, inherits, animates, moves=False)


def _text(syntax: Syntax, initial: str, *, animates: bool = False) -> Property:
    return Property(syntax, initial, inherits=True, animates=animates)


PROPERTIES: dict[str, Property] = {
    "display": Property(_words("block flex grid none"), "block"),
    "position": Property(_words("static relative absolute fixed"), "static"),
    "box-sizing": Property(_words("content-box border-box"), "content-box"),
    **dict.fromkeys(("overflow-x", "overflow-y"), Property(_OVERFLOW, "visible")),
    "z-index": Property(_one("<integer>", v.integer, {"auto": None}), "auto"),
    **dict.fromkeys(SIDES, _moving(_OFFSET, "auto")),
    **dict.fromkeys(("width", "height", "min-width", "min-height", "flex-basis"), _moving(_SIZE, "auto")),
    **dict.fromkeys(("max-width", "max-height"), _moving(_LIMIT, "none")),
    "aspect-ratio": Property(Syntax("auto | <number> [/ <number>]?", ratio), "auto"),
    **{f"margin-{side}": _moving(_OFFSET, "0") for side in SIDES},
    **{f"padding-{side}": _moving(_SPACE, "0") for side in SIDES},
    "flex-direction": Property(_words("row column row-reverse column-reverse"), "row"),
    "flex-wrap": Property(_words("nowrap wrap wrap-reverse"), "nowrap"),
    "flex-grow": _moving(_FACTOR, "0"),
    "flex-shrink": _moving(_FACTOR, "1"),
    "order": Property(_one("<integer>", v.integer), "0"),
    **dict.fromkeys(("justify-content", "align-content"), Property(_CONTENT, "normal")),
    **dict.fromkeys(("justify-items", "align-items"), Property(_ITEMS, "normal")),
    **dict.fromkeys(("justify-self", "align-self"), Property(_SELF, "auto")),
    **dict.fromkeys(("row-gap", "column-gap"), _moving(_GAP, "0")),
    **dict.fromkeys(("grid-template-columns", "grid-template-rows"), Property(_TEMPLATE, "none")),
    "grid-template-areas": Property(Syntax("none | <string>+", grids.areas), "none"),
    **dict.fromkeys(("grid-auto-columns", "grid-auto-rows"), Property(_TRACKS, "auto")),
    "grid-auto-flow": Property(Syntax("[row | column] || dense", grids.flow), "row"),
    **{f"grid-{axis}-{edge}": Property(_LINE, "auto") for axis in ("row", "column") for edge in ("start", "end")},
    **{f"border-{side}-width": _moving(_THICKNESS, "medium") for side in SIDES},
    **{f"border-{side}-style": Property(_STROKE, "none") for side in SIDES},
    **{f"border-{side}-color": _look(_COLOR, "currentcolor") for side in SIDES},
    **{f"border-{corner}-radius": _moving(_SPACE, "0") for corner in CORNERS},
    "border-image-source": _look(_one("<url>", v.url, {"none": None}), "none", animates=False),
    "border-image-slice": _look(Syntax("[<number> | <percentage>]{1,4} fill?", _slices), "100%", animates=False),
    "border-image-width": _look(Syntax(f"auto | [{_LENGTH}]{{1,4}}", _slice_widths), "auto", animates=False),
    "outline-width": _look(_THICKNESS, "medium"),
    "outline-style": _look(_STROKE, "none", animates=False),
    "outline-color": _look(_COLOR, "currentcolor"),
    "outline-offset": _look(_one("<length>", v.pixels), "0"),
    "background-color": _look(_COLOR, "transparent"),
    "background-image": _look(_one("none | <url> | <gradient>", effects.image), "none", animates=False),
    "background-size": _look(Syntax("100% 100% | contain | cover", _background_size), "100% 100%", animates=False),
    "object-fit": _look(_words("fill contain cover none"), "fill", animates=False),
    "image-rendering": _look(_words("auto pixelated"), "auto", animates=False, inherits=True),
    "box-shadow": _look(Syntax("none | [inset? <length>{2,4} <color>?]#", effects.box_shadows), "none"),
    "opacity": _moving(_one("<number> | <percentage>", lambda t, at: min(1.0, max(0.0, v.fraction(t, at)))), "1"),
    "visibility": _text(_words("visible hidden"), "visible", animates=True),
    "transform": _moving(Syntax("none | <transform>+", effects.transform), "none"),
    "transform-origin": _moving(Syntax("<position>", effects.point), "50% 50%"),
    "pointer-events": _look(_words("auto none all"), "auto", animates=False, inherits=True),
    "cursor": _look(_words(_CURSORS), "auto", animates=False, inherits=True),
    "color": _look(_COLOR, "white", inherits=True),
    "caret-color": _look(_COLOR, "currentcolor", inherits=True),
    "font-family": _text(Syntax("<name>#", families), "sans-serif"),
    "font-size": _text(_one(_LENGTH, _font_size), "16px", animates=True),
    "font-weight": _text(_one("<integer> | normal | bold", weight), "normal"),
    "font-style": _text(_words("normal italic", oblique="italic"), "normal"),
    "line-height": _text(_one(f"<number> | {_LENGTH}", _line_height, {"normal": None}), "normal", animates=True),
    "letter-spacing": _text(_one("<length>", v.pixels, {"normal": 0.0}), "normal", animates=True),
    "text-align": _text(_words("left center right", start="left", end="right"), "left"),
    "text-transform": _text(_words("none uppercase lowercase capitalize"), "none"),
    "text-decoration": _look(_words("none underline line-through"), "none", animates=False, inherits=True),
    "text-overflow": Property(_words("clip ellipsis"), "clip"),
    "text-shadow": _look(Syntax("none | [<length>{2,3} <color>?]#", effects.text_shadows), "none", inherits=True),
    "white-space": _text(_words("normal nowrap pre pre-wrap pre-line"), "normal"),
    "overflow-wrap": _text(_words("normal break-word anywhere"), "normal"),
    "transition-property": _look(_list("[all | none | <property>]", _transitioned), "all", animates=False),
    "transition-duration": _look(_list("<time>", v.unsigned(v.seconds)), "0s", animates=False),
    "transition-delay": _look(_list("<time>", v.seconds), "0s", animates=False),
    "transition-timing-function": _look(_list("<easing>", effects.easing), "ease", animates=False),
}
FIELDS = {name: name.replace("-", "_") for name in PROPERTIES}  # each property's field of `Style`
