"""The table of shorthands, each of which shares its tokens out among longhands."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from talos.ui.css import effects
from talos.ui.css import values as v
from talos.ui.css.properties import CORNERS, PROPERTIES, SIDES, four
from talos.ui.css.values import CssError, Token, Tokens

Shares = list[Tokens]  # one for each longhand; an empty one stands for its initial value


class Shorthand(NamedTuple):
    syntax: str
    longhands: tuple[str, ...]
    share: Callable[[Tokens], Shares]


def _takes(name: str, token: Token) -> bool:
    return v.fits(lambda each, at: PROPERTIES[name].syntax.parse([each], at), token)


def _any_order(names: Iterable[str], tokens: Tokens) -> Shares:
    shares: dict[str, Tokens] = dict.fromkeys(names, ())
    for token in tokens:
        taker = next((name for name, share in shares.items() if not share and _takes(name, token)), None)
        if taker is None:
            raise CssError(f'"{token.serialize()[:60]}" does not belong here')
        shares[taker] = [token]
    return list(shares.values())


def _unordered(*names: str) -> Shorthand:
    return Shorthand(" || ".join(f"<{name}>" for name in names), names, lambda tokens: _any_order(names, tokens))


def _around(pattern: str, places: Iterable[str] = SIDES) -> Shorthand:
    names = tuple(pattern.format(place) for place in places)
    return Shorthand(f"<{names[0]}>{{1,4}}", names, lambda tokens: [[token] for token in four(tokens)])


def _pair(first: str, second: str) -> Shorthand:
    return Shorthand(f"<{first}> <{second}>?", (first, second), lambda tokens: [tokens[:1], tokens[1:] or tokens])


def _lines(*names: str) -> Shorthand:
    def share(tokens: Tokens) -> Shares:
        runs: Shares = [*v.split(tokens, "/")]
        if len(runs) > len(names):
            raise CssError(f"give at most {len(names)} lines")
        while len(runs) < len(names):
            opposite = runs[max(0, len(runs) - len(names) // 2)]
            runs.append(opposite if len(opposite) == 1 and v.word(opposite[0]) else ())
        return runs

    return Shorthand(f"<line> [/ <line>]{{0,{len(names) - 1}}}", names, share)


def _flex(tokens: Tokens) -> Shares:
    if effects.is_none(tokens):
        tokens = v.tokenize("0 0 auto")
    factors = [token for token in tokens if v.fits(v.number, token)][:2]
    basis = [token for token in tokens if all(token is not factor for factor in factors)]
    return [factors[:1] or v.tokenize("1"), factors[1:], basis or v.tokenize("0%")]


_BACKGROUND = ("background-color", "background-image", "background-size")


def _background(tokens: Tokens) -> Shares:
    # An image is always centred and never repeated, so saying so is allowed.
    colors = [token for token in tokens if v.fits(v.color, token)]
    rest = [token for token in tokens if v.word(token) not in ("no-repeat", "center") and not v.fits(v.color, token)]
    image, *sizes = v.split(rest, "/") if rest else [[]]
    if len(sizes) > 1 or any(v.word(token) not in ("", "none") or token.type == "hash" for token in image):
        raise CssError(f'"{v.written(rest)[:60]}" is not a colour or an image')
    return [colors, image, sizes[0] if sizes else ()]


def _border_image(tokens: Tokens) -> Shares:
    first, *rest = v.split([token for token in tokens if v.word(token) != "stretch"], "/")
    if len(rest) > 1:
        raise CssError("an outset is not supported")
    return [first[:1], first[1:], rest[0] if rest else ()]


def _font(tokens: Tokens) -> Shares:
    start = next((index for index, token in enumerate(tokens) if _takes("font-size", token)), len(tokens))
    rest = tokens[start + 1 :]
    height, family = (rest[1:2], rest[2:]) if rest and rest[0] == "/" else ((), rest)
    if not family:
        raise CssError("give a size and then a family")
    manner = [token for token in tokens[:start] if v.word(token) != "normal"]
    return [*_any_order(("font-style", "font-weight"), manner), [tokens[start]], height, family]


_TRANSITION = ("transition-duration", "transition-delay", "transition-timing-function", "transition-property")


def _transition(tokens: Tokens) -> Shares:
    rows = [_any_order(_TRANSITION, run) for run in v.split(tokens)]
    return [
        v.tokenize(", ".join(v.written(row[column]) or PROPERTIES[name].initial for row in rows))
        for column, name in enumerate(_TRANSITION)
    ]


def _stroke(prefix: str) -> tuple[str, ...]:
    return tuple(f"{prefix}-{aspect}" for aspect in ("width", "style", "color"))


SHORTHANDS: dict[str, Shorthand] = {
    "margin": _around("margin-{}"),
    "padding": _around("padding-{}"),
    "inset": _around("{}"),
    **{f"{box}-inline": _pair(f"{box}-left", f"{box}-right") for box in ("margin", "padding")},
    **{f"{box}-block": _pair(f"{box}-top", f"{box}-bottom") for box in ("margin", "padding")},
    "overflow": _pair("overflow-x", "overflow-y"),
    "gap": _pair("row-gap", "column-gap"),
    **{f"place-{what}": _pair(f"align-{what}", f"justify-{what}") for what in ("content", "items", "self")},
    "flex": Shorthand("none | [<grow> <shrink>?] || <basis>", ("flex-grow", "flex-shrink", "flex-basis"), _flex),
    "flex-flow": _unordered("flex-direction", "flex-wrap"),
    "grid-row": _lines("grid-row-start", "grid-row-end"),
    "grid-column": _lines("grid-column-start", "grid-column-end"),
    "grid-area": _lines("grid-row-start", "grid-column-start", "grid-row-end", "grid-column-end"),
    "border": Shorthand(
        "<width> || [none | solid] || <color>",
        tuple(name for side in SIDES for name in _stroke(f"border-{side}")),
        lambda tokens: _any_order(_stroke("border-top"), tokens) * 4,
    ),
    **{f"border-{side}": _unordered(*_stroke(f"border-{side}")) for side in SIDES},
    **{f"border-{aspect}": _around(f"border-{{}}-{aspect}") for aspect in ("width", "style", "color")},
    "border-radius": _around("border-{}-radius", CORNERS),
    "border-image": Shorthand(
        "<url> <slice>{1,4} fill? [/ <width>{1,4}]?",
        ("border-image-source", "border-image-slice", "border-image-width"),
        _border_image,
    ),
    "outline": _unordered(*_stroke("outline")),
    "background": Shorthand("<color> || <image> [center / <size>]?", _BACKGROUND, _background),
    "font": Shorthand(
        "[<style> || <weight>]? <size> [/ <line-height>]? <family>#",
        ("font-style", "font-weight", "font-size", "line-height", "font-family"),
        _font,
    ),
    "transition": Shorthand("[<property> || <duration> || <easing> || <delay>]#", _TRANSITION, _transition),
}


def longhands(name: str) -> tuple[str, ...]:
    """Return the properties that a name sets."""
    return SHORTHANDS[name].longhands if name in SHORTHANDS else (name,)
