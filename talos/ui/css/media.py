"""Media queries, compiled to tests of the view."""

import operator
from collections.abc import Callable

from talos.errors import suggest
from talos.ui.css import values as v
from talos.ui.css.properties import ratio
from talos.ui.css.style import Media
from talos.ui.css.values import Context, CssError, Parser, Token, Tokens

Query = Callable[[Media], bool]

RESOLUTION_UNITS = {"x": 1.0, "dppx": 1.0, "dpi": 1 / 96}
_TYPES = {"all": True, "screen": True, "print": False}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def _pixels(tokens: Tokens, at: Context) -> float:
    return v.pixels(v.only(tokens), at)


def _resolution(tokens: Tokens, at: Context) -> float:
    token = v.only(tokens)
    if token.type != "dimension" or token.lower_unit not in RESOLUTION_UNITS:
        raise v.wrong(token, "a resolution such as 2x")
    return float(token.value * RESOLUTION_UNITS[token.lower_unit])


_RANGES: dict[str, tuple[Parser[float], Callable[[Media], float]]] = {
    "width": (_pixels, lambda media: media.width),
    "height": (_pixels, lambda media: media.height),
    "aspect-ratio": (lambda tokens, at: ratio(tokens, at) or 0.0, lambda media: media.width / (media.height or 1)),
    "resolution": (_resolution, lambda media: media.scale),
}
MEDIA_FEATURES = (*(prefix + name for name in _RANGES for prefix in ("", "min-", "max-")), "orientation")


def compile_query(tokens: Tokens) -> Query:
    """Return the test for the text between `@media` and its block."""
    queries = [_condition(run) for run in v.split(tokens)]
    return lambda media: any(query(media) for query in queries)


def _condition(tokens: Tokens) -> Query:
    if len(tokens) > 1 and v.word(tokens[0]) in ("not", "only"):
        inner = _condition(v.solid(tokens[1:])) if v.word(tokens[1]) not in ("not", "only") else _term(tokens[1])
        return inner if v.word(tokens[0]) == "only" else lambda media: not inner(media)
    joins = {v.word(token) for token in tokens[1::2]}
    if len(tokens) % 2 == 0 or joins not in (set(), {"and"}, {"or"}):
        raise CssError(f'"{v.written(tokens)[:60]}" is not a query such as (min-width: 800px) and (max-height: 600px)')
    terms, join = [_term(token) for token in tokens[::2]], any if "or" in joins else all
    return lambda media: join(term(media) for term in terms)


def _term(token: Token) -> Query:
    if token.type != "() block":
        holds = v.keyword(token, _TYPES)
        return lambda media: holds
    inner = v.solid(token.content)
    if not inner or inner[0].type == "() block" or v.word(inner[0]) == "not":
        return _condition(inner)
    if len(inner) < 3 or inner[1] != ":":
        return _range(inner)
    name = v.word(inner[0])
    if name not in MEDIA_FEATURES:
        raise CssError(f'unknown media feature "{name}"{suggest(name, MEDIA_FEATURES)}')
    if name == "orientation":
        wide = v.keyword(v.only(inner[2:]), {"landscape": True, "portrait": False})
        return lambda media: (media.width > media.height) == wide
    sign = {"min-": ">=", "max-": "<="}.get(name[:4], "=")
    return _range(v.tokenize(f"{name if sign == '=' else name[4:]} {sign} {v.written(inner[2:])}"))


def _range(tokens: Tokens) -> Query:
    """Compile a comparison such as `400px <= width < 800px`."""
    sides: list[list[Token]] = [[]]
    signs: list[str] = []
    for token in tokens:
        if token not in ("<", ">", "="):
            sides[-1].append(token)
        elif signs and not sides[-1]:
            signs[-1] += token.value
        else:
            signs.append(token.value)
            sides.append([])
    names = [v.written(side).lower() for side in sides]
    features = [name for name in names if name in _RANGES]
    if len(features) != 1 or not signs or any(sign not in _COMPARISONS for sign in signs):
        raise CssError(f'"{v.written(tokens)[:60]}" is not a comparison of one of {", ".join(_RANGES)}')
    read, measure = _RANGES[features[0]]
    bounds = [None if name in _RANGES else read(side, Context()) for name, side in zip(names, sides, strict=True)]

    def query(media: Media) -> bool:
        numbers = [measure(media) if bound is None else bound for bound in bounds]
        return all(_COMPARISONS[sign](numbers[index], numbers[index + 1]) for index, sign in enumerate(signs))

    return query
