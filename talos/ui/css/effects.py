"""The compound values that decorate a box: shadows, gradients, transforms and easings."""

from itertools import pairwise

from talos.errors import suggest
from talos.ui.css import values as v
from talos.ui.css.style import HALF, ZERO, Color, Easing, Gradient, Length, Shadow, Step, Stop
from talos.ui.css.values import Context, CssError, Token, Tokens

MOST_STOPS = 16
EASINGS = {
    "linear": Easing(0.0, 0.0, 1.0, 1.0),
    "ease": Easing(0.25, 0.1, 0.25, 1.0),
    "ease-in": Easing(0.42, 0.0, 1.0, 1.0),
    "ease-out": Easing(0.0, 0.0, 0.58, 1.0),
    "ease-in-out": Easing(0.42, 0.0, 0.58, 1.0),
    "step-start": Easing(1.0, 0.0, 0.0, 0.0, 1),
    "step-end": Easing(0.0, 0.0, 0.0, 0.0, 1),
}
EASING_FUNCTIONS = ("cubic-bezier", "steps")
GRADIENTS = ("linear-gradient", "radial-gradient")
# How many values each takes.
TRANSFORMS = {
    **dict.fromkeys(("translate", "scale", "skew"), (1, 2)),
    **dict.fromkeys(("translatex", "translatey", "scalex", "scaley", "skewx", "skewy", "rotate"), (1,)),
    "matrix": (6,),
}
PLACES = {"left": ZERO, "top": ZERO, "center": HALF, "right": Length(0, 100), "bottom": Length(0, 100)}
_DIRECTIONS = {
    "top": 0.0,
    "right": 90.0,
    "bottom": 180.0,
    "left": 270.0,
    "right top": 45.0,
    "bottom right": 135.0,
    "bottom left": 225.0,
    "left top": 315.0,
}


def is_none(tokens: Tokens) -> bool:
    return len(tokens) == 1 and v.word(tokens[0]) == "none"


def box_shadows(tokens: Tokens, at: Context) -> tuple[Shadow, ...]:
    return () if is_none(tokens) else tuple(_shadow(run, at) for run in v.split(tokens))


def text_shadows(tokens: Tokens, at: Context) -> tuple[Shadow, ...]:
    shadows = box_shadows(tokens, at)
    if any(shadow.inset or shadow.spread for shadow in shadows):
        raise CssError("a text's shadow has no spread and cannot be inset")
    return shadows


def _shadow(tokens: Tokens, at: Context) -> Shadow:
    sizes = [v.pixels(token, at) for token in tokens if v.fits(v.pixels, token)]
    colors = [v.color(token, at) for token in tokens if v.word(token) != "inset" and not v.fits(v.pixels, token)]
    if not 2 <= len(sizes) <= 4 or len(colors) > 1 or min(sizes[2:3], default=0) < 0:
        raise CssError(f'"{v.written(tokens)[:60]}" is not a shadow such as 0 2px 8px black')
    x, y, blur, spread = [*sizes, 0.0, 0.0][:4]
    return Shadow(x, y, blur, spread, colors[0] if colors else at.color, "inset" in map(v.word, tokens))


def point(tokens: Tokens, at: Context) -> tuple[Length, Length]:
    """Read a place in a box, such as `top left` or `50% 10px`."""
    if not 1 <= len(tokens) <= 2:
        raise CssError("a place is one or two values, such as 50% 50% or top left")
    x, y = [*(PLACES[v.word(each)] if v.word(each) in PLACES else v.length(each, at) for each in tokens), HALF][:2]
    swapped = v.word(tokens[0]) in ("top", "bottom") or (len(tokens) == 2 and v.word(tokens[1]) in ("left", "right"))
    return (y, x) if swapped else (x, y)


def image(token: Token, at: Context) -> Gradient | str | None:
    if v.word(token) == "none":
        return None
    if v.called(token) not in GRADIENTS:
        return v.url(token, at)
    runs = v.split(token.arguments)
    head = [] if v.fits(v.color, runs[0][0]) else runs.pop(0)
    return (_linear if v.called(token) == "linear-gradient" else _radial)(head, _stops(runs, at), at)


def _linear(head: Tokens, stops: tuple[Stop, ...], at: Context) -> Gradient:
    if not head or v.word(head[0]) != "to":
        return Gradient("linear", stops, v.degrees(v.only(head), at) if head else 180.0)
    direction = " ".join(sorted(map(v.word, head[1:])))
    if direction not in _DIRECTIONS:
        raise CssError(f'"{v.written(head)[:60]}" is not a direction such as "to top right"')
    return Gradient("linear", stops, _DIRECTIONS[direction], corner=len(head) == 3)


def _radial(head: Tokens, stops: tuple[Stop, ...], at: Context) -> Gradient:
    words = [v.word(token) for token in head]
    shape = head[: words.index("at")] if "at" in words else head
    kind = v.keyword(v.only(shape), {"ellipse": "radial", "circle": "circle"}) if shape else "radial"
    return Gradient(kind, stops, center=point(head[len(shape) + 1 :], at) if "at" in words else (HALF, HALF))


def _stops(runs: list[list[Token]], at: Context) -> tuple[Stop, ...]:
    colors: list[Color] = []
    places: dict[int, Length] = {0: ZERO}
    for first, *rest in runs:
        places.update({len(colors) + index: v.length(token, at) for index, token in enumerate(rest)})
        colors += [v.color(first, at)] * max(1, len(rest))
    if not 2 <= len(colors) <= MOST_STOPS:
        raise CssError(f"a gradient has from 2 to {MOST_STOPS} colours")
    places.setdefault(len(colors) - 1, Length(0, 100))
    for before, after in pairwise(sorted(places)):
        for index in range(before + 1, after):
            share = (index - before) / (after - before)
            places[index] = Length(*(a + (b - a) * share for a, b in zip(places[before], places[after], strict=True)))
    return tuple(Stop(color, places[index]) for index, color in enumerate(colors))


def transform(tokens: Tokens, at: Context) -> tuple[Step, ...]:
    return () if is_none(tokens) else tuple(_step(token, at) for token in tokens)


def _step(token: Token, at: Context) -> Step:
    name = v.called(token)
    if name not in TRANSFORMS:
        raise CssError(f'unknown transform "{token.serialize()[:60]}"{suggest(name, TRANSFORMS)}')
    given = [v.only(run) for run in v.split(token.arguments)]
    if len(given) not in TRANSFORMS[name]:
        raise CssError(f"{name}() takes {' or '.join(map(str, TRANSFORMS[name]))} values")
    if name in ("rotate", "matrix"):
        return Step(name, tuple((v.degrees if name == "rotate" else v.number)(each, at) for each in given))
    kind, order = name.rstrip("xy"), -1 if name.endswith("y") else 1
    if kind == "translate":
        x, y = [*(v.length(each, at) for each in given), ZERO][:2][::order]
        return Step(kind, (x.px, y.px, x.percent, y.percent))
    numbers = [(v.fraction if kind == "scale" else v.degrees)(each, at) for each in given]
    other = numbers[0] if name == "scale" else 1.0 if kind == "scale" else 0.0
    return Step(kind, tuple([*numbers, other][:2][::order]))


def easing(token: Token, at: Context) -> Easing:
    if v.called(token) not in EASING_FUNCTIONS:
        return v.keyword(token, EASINGS)
    given = [v.only(run) for run in v.split(token.arguments)]
    if v.called(token) == "steps":
        jumps = {"start": 1.0, "jump-start": 1.0, "end": 0.0, "jump-end": 0.0}
        if (count := v.integer(given[0], at)) < 1:
            raise v.wrong(token, "like steps(4, end)")
        return Easing(v.keyword(v.only(given[1:]), jumps) if given[1:] else 0.0, 0.0, 0.0, 0.0, count)
    numbers = [v.number(each, at) for each in given]
    if len(numbers) != 4 or not all(0 <= x <= 1 for x in numbers[::2]):
        raise v.wrong(token, "a cubic-bezier(x1, y1, x2, y2) with each x from 0 to 1")
    return Easing(numbers[0], numbers[1], numbers[2], numbers[3])
