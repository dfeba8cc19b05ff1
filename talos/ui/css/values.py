"""The plain values of CSS: keywords, numbers, lengths with `calc()`, times, angles, colours and paths."""

import math
import posixpath
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import tinycss2
from tinycss2 import color4

from talos.errors import TalosError, suggest
from talos.ui.css.style import WHITE, Color, Length, Media

T = TypeVar("T")
Token = Any  # one of tinycss2's component values
Tokens = Sequence[Token]

DEEPEST = 16  # brackets within brackets
LARGEST = 1e6  # layout is in single precision


class CssError(TalosError):
    """A value, a selector or a rule cannot be used. Whoever catches this knows the file and the line."""


class Context(NamedTuple):
    """What relative values are measured against."""

    media: Media = Media(1280, 720)
    em: float = 16.0
    rem: float = 16.0
    color: Color = WHITE
    file: str = ""


Reader = Callable[[Token, Context], T]
Parser = Callable[[Tokens, Context], T]

LENGTH_UNITS: dict[str, Callable[[Context], float]] = {
    "px": lambda at: 1.0,
    "pt": lambda at: 4 / 3,
    "em": lambda at: at.em,
    "rem": lambda at: at.rem,
    "vw": lambda at: at.media.width / 100,
    "vh": lambda at: at.media.height / 100,
    "vmin": lambda at: min(at.media.width, at.media.height) / 100,
    "vmax": lambda at: max(at.media.width, at.media.height) / 100,
}
TIME_UNITS = {"s": 1.0, "ms": 0.001}
ANGLE_UNITS = {"deg": 1.0, "turn": 360.0, "rad": 180 / math.pi, "grad": 0.9}
MATH_FUNCTIONS = ("calc", "min", "max", "clamp")
COLOR_FUNCTIONS = ("rgb", "rgba", "hsl", "hsla", "hwb", "color-mix")


@lru_cache(maxsize=4096)
def tokenize(text: str) -> Tokens:
    """Return a value's tokens without the space between them."""
    tokens = tinycss2.parse_component_value_list(text, skip_comments=True)
    check_tokens(tokens)
    return tuple(solid(tokens))


def check_tokens(tokens: Tokens, depth: int = 0) -> None:
    """Refuse what is malformed, or too deep to be read by recursion."""
    if depth > DEEPEST:
        raise CssError(f"brackets are nested over {DEEPEST} deep; simplify it")
    for token in tokens:
        if token.type == "error":
            raise CssError(f"{token.message.lower()}; check the brackets and quotes")
        if inner := getattr(token, "arguments", None) or getattr(token, "content", None):
            check_tokens(inner, depth + 1)


def solid(tokens: Tokens) -> list[Token]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def written(tokens: Tokens) -> str:
    """Return tokens as text, with a space between each two."""
    return " ".join(token.serialize() for token in tokens)


def split(tokens: Tokens, at: str = ",") -> list[list[Token]]:
    """Return the runs of tokens between separators, none of which may be empty."""
    runs: list[list[Token]] = [[]]
    for token in solid(tokens):
        if token == at:
            runs.append([])
        else:
            runs[-1].append(token)
    if not all(runs):
        raise CssError("a value is missing")
    return runs


def word(token: Token) -> str:
    """Return a keyword in lower case, or "" for any other token."""
    return str(token.lower_value) if token.type == "ident" else ""


def called(token: Token) -> str:
    """Return a function's name, or "" for any other token."""
    return str(token.lower_name) if token.type == "function" else ""


def wrong(token: Token, wanted: str) -> CssError:
    return CssError(f'"{token.serialize()[:60]}" is not {wanted}')


def only(tokens: Tokens) -> Token:
    if len(tokens) != 1:
        raise CssError(f'"{written(tokens)[:60]}" is not a single value')
    return tokens[0]


def fits(read: Reader[object], token: Token) -> bool:
    try:
        read(token, Context())
    except CssError:
        return False
    return True


def keyword(token: Token, names: Mapping[str, T]) -> T:
    if word(token) not in names:
        text = token.serialize()[:60]
        raise CssError(f'unknown value "{text}"{suggest(text, names)}')
    return names[word(token)]


class _Amount(NamedTuple):
    kind: str  # number, length, time, angle
    size: float
    percent: float = 0.0


def _amount(token: Token, at: Context) -> _Amount:
    if token.type in ("number", "percentage", "dimension") and not abs(token.value) <= LARGEST:
        raise wrong(token, "within a million of 0")
    if token.type == "number":
        return _Amount("number", token.value)
    if token.type == "percentage":
        return _Amount("length", 0.0, token.value)
    if token.type == "dimension":
        unit = token.lower_unit
        if unit in LENGTH_UNITS:
            return _Amount("length", token.value * LENGTH_UNITS[unit](at))
        for kind, units in (("time", TIME_UNITS), ("angle", ANGLE_UNITS)):
            if unit in units:
                return _Amount(kind, token.value * units[unit])
        raise CssError(f'unknown unit "{unit}"{suggest(unit, [*LENGTH_UNITS, *TIME_UNITS, *ANGLE_UNITS])}')
    return _calculate(token, at) if called(token) in MATH_FUNCTIONS else _Amount("", 0.0)


def _calculate(token: Token, at: Context) -> _Amount:
    name, terms = called(token), [_sum(run, at) for run in split(token.arguments)]
    if len(terms) != {"calc": 1, "clamp": 3}.get(name, len(terms)) or len({term.kind for term in terms}) > 1:
        raise wrong(token, f"a {name}() with the right number of values of one kind")
    if name == "calc":
        return terms[0]
    if any(term.percent for term in terms):
        raise CssError(f"{name}() cannot compare percentages; use vw or vh, or min-width and max-width")
    return min(terms) if name == "min" else max(terms) if name == "max" else max(terms[0], min(terms[1:]))


def _sum(tokens: Tokens, at: Context) -> _Amount:
    if len(tokens) % 2 == 0 or any(sign not in ("+", "-", "*", "/") for sign in tokens[1::2]):
        raise CssError(f'"{written(tokens)[:60]}" is not a sum; put spaces around + and -')
    values = [_sum(solid(each.content), at) if each.type == "() block" else _amount(each, at) for each in tokens[::2]]
    terms = values[:1]
    for sign, value in zip(tokens[1::2], values[1:], strict=True):
        if sign in ("+", "-"):
            terms.append(_times(value, -1 if sign == "-" else 1))
        elif value.kind == "number" and (sign == "*" or value.size):
            terms[-1] = _times(terms[-1], value.size if sign == "*" else 1 / value.size)
        elif sign == "*" and terms[-1].kind == "number":
            terms[-1] = _times(value, terms[-1].size)
        else:
            raise CssError("multiply or divide only by a plain number, and never divide by 0")
    if len({term.kind for term in terms}) > 1 or not all(value.kind for value in values):
        raise CssError(f'"{written(tokens)[:60]}" adds values of different kinds')
    return _Amount(terms[0].kind, sum(term.size for term in terms), sum(term.percent for term in terms))


def _times(amount: _Amount, factor: float) -> _Amount:
    factor = _bounded(factor)
    return _Amount(amount.kind, _bounded(amount.size * factor), _bounded(amount.percent * factor))


def _bounded(value: float) -> float:
    return float(max(-LARGEST, min(LARGEST, value)))


def _measure(token: Token, at: Context, kind: str, wanted: str) -> _Amount:
    amount = _amount(token, at)
    if amount.kind != kind and amount != ("number", 0, 0):
        raise wrong(token, wanted)
    return _times(amount, 1)


def number(token: Token, at: Context) -> float:
    return _measure(token, at, "number", "a number").size


def fraction(token: Token, at: Context) -> float:
    """Read a number, or a percentage of 1."""
    return _amount(token, at).percent / 100 if token.type == "percentage" else number(token, at)


def integer(token: Token, at: Context) -> int:
    if token.type == "number" and not token.is_integer:
        raise wrong(token, "a whole number")
    return round(number(token, at))


def seconds(token: Token, at: Context) -> float:
    return _measure(token, at, "time", "a time such as 0.2s").size


def degrees(token: Token, at: Context) -> float:
    return _measure(token, at, "angle", "an angle such as 90deg").size


def length(token: Token, at: Context) -> Length:
    return Length(*_measure(token, at, "length", "a length such as 10px or 50%")[1:])


def pixels(token: Token, at: Context) -> float:
    amount = _measure(token, at, "length", "a length such as 10px")
    if amount.percent:
        raise wrong(token, "a length such as 10px")
    return amount.size


def unsigned(read: Reader[float]) -> Reader[float]:
    """Return a reader that refuses a negative value, and takes a `calc()` that comes out negative as 0."""

    def reader(token: Token, at: Context) -> float:
        value = read(token, at)
        if value < 0 and not called(token):
            raise wrong(token, "0 or more")
        return max(0.0, value)

    return reader


def size(token: Token, at: Context) -> Length:
    """Read a length that is not negative."""
    value = length(token, at)
    if min(value) < 0 and not called(token):
        raise wrong(token, "0 or more")
    return value if max(value) > 0 else Length()


def color(token: Token, at: Context) -> Color:
    if word(token) == "currentcolor":
        return at.color
    if called(token) == "color-mix":
        return _color_mix(token, at)
    found = None
    if token.type != "function" or called(token) in COLOR_FUNCTIONS:
        try:
            found = color4.parse_color(token)
            channels = [*found.to("srgb").coordinates, found.alpha] if found else []
        except (ArithmeticError, ValueError, IndexError, TypeError):  # as it does on `rgb()` and `hsl(1e999 0 0)`
            found = None
    if found is None:
        raise wrong(token, "a colour such as #3060d0, rgb(48 96 208 / 50%) or white")
    return Color(*(min(1.0, max(0.0, float(each or 0))) for each in channels))


def _color_mix(token: Token, at: Context) -> Color:
    space, *runs = split(token.arguments)
    if [word(each) for each in space] != ["in", "srgb"] or len(runs) != 2 or any(len(run) > 2 for run in runs):
        raise wrong(token, "like color-mix(in srgb, red 30%, white)")
    first, second = (unsigned(fraction)(run[1], at) if run[1:] else None for run in runs)
    first = first if first is not None else 0.5 if second is None else max(0.0, 1 - second)
    second = second if second is not None else max(0.0, 1 - first)
    mixed = mix(color(runs[0][0], at), color(runs[1][0], at), second / (first + second or 1))
    return mixed._replace(a=mixed.a * min(1.0, first + second))


def mix(start: Color, end: Color, share: float) -> Color:
    """Blend with premultiplied alpha, so that a fade from `transparent` does not pass through grey."""
    first, second = start.a * (1 - share), end.a * share
    alpha = first + second
    if alpha <= 0:
        return end._replace(a=0.0)
    channels = [(a * first + b * second) / alpha for a, b in zip(start[:3], end[:3], strict=True)]
    return Color(*(min(1.0, max(0.0, each)) for each in (*channels, alpha)))


def url(token: Token, at: Context) -> str:
    if called(token) == "url" and (inner := only(solid(token.arguments))).type == "string":
        return project_path(inner.value, at.file)
    if token.type != "url":
        raise wrong(token, 'a file such as url("ui/panel.png")')
    return project_path(token.value, at.file)


def project_path(path: str, file: str) -> str:
    """Return a path from the project's folder. One that starts with ./ or ../ is from the `file` that names it."""
    found = posixpath.normpath(posixpath.join(posixpath.dirname(file), path) if path[:2] in ("./", "..") else path)
    if not path or ":" in path or found.startswith(("/", "../")):
        raise CssError(f'"{path[:60]}" is not a path inside the project; give one such as ui/panel.png')
    return found
