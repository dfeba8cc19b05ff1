"""The values of a grid: its tracks, its named areas and the lines that an item sits between."""

from talos.ui.css import values as v
from talos.ui.css.effects import is_none
from talos.ui.css.style import GridLine, Length, Repeat, Track
from talos.ui.css.values import Context, CssError, Token, Tokens

MOST_TRACKS = 1000
GRID_FUNCTIONS = ("repeat", "minmax")
_SIZES = {name: name for name in ("auto", "min-content", "max-content")}


def template(tokens: Tokens, at: Context) -> tuple[Track | Repeat, ...]:
    found: list[Track | Repeat] = []
    for token in () if is_none(tokens) else tokens:
        found += _repeat(token, at) if v.called(token) == "repeat" else [_track(token, at)]
        if len(found) > MOST_TRACKS:
            raise CssError(f"a grid has at most {MOST_TRACKS} tracks each way")
    repeats = [each for each in found if isinstance(each, Repeat)]
    every = [track for each in found for track in (each.tracks if isinstance(each, Repeat) else [each])]
    fixed = all(isinstance(track.least, Length) or isinstance(track.most, Length) for track in every)
    if len(repeats) > 1 or (repeats and not fixed):
        raise CssError("use auto-fill or auto-fit once, among tracks that have a length, such as minmax(80px, 1fr)")
    return tuple(found)


def _repeat(token: Token, at: Context) -> list[Track | Repeat]:
    runs = v.split(token.arguments)
    if len(runs) != 2:
        raise v.wrong(token, "like repeat(3, 1fr)")
    count, repeated = v.only(runs[0]), tuple(_track(each, at) for each in runs[1])
    if v.word(count) in ("auto-fill", "auto-fit"):
        return [Repeat(v.word(count), repeated)]
    if not 1 <= (times := v.integer(count, at)) <= MOST_TRACKS:
        raise v.wrong(count, f"a count from 1 to {MOST_TRACKS}")
    return [*repeated] * times


def tracks(tokens: Tokens, at: Context) -> tuple[Track, ...]:
    found = tuple(_track(token, at) for token in tokens)
    return () if found == (Track("auto", "auto"),) else found


def _track(token: Token, at: Context) -> Track:
    if v.called(token) != "minmax":
        most = _breadth(token, at)
        return Track("auto" if isinstance(most, float) else most, most)
    least, *rest = (_breadth(v.only(run), at) for run in v.split(token.arguments))
    if len(rest) != 1 or isinstance(least, float):
        raise v.wrong(token, "like minmax(100px, 1fr)")
    return Track(least, rest[0])


def _breadth(token: Token, at: Context) -> Length | float | str:
    if token.type == "dimension" and token.lower_unit == "fr":
        if not 0 <= token.value <= v.LARGEST:
            raise v.wrong(token, "a share such as 1fr")
        return float(token.value)
    return v.keyword(token, _SIZES) if v.word(token) else v.size(token, at)


def areas(tokens: Tokens, at: Context) -> tuple[tuple[str, ...], ...]:
    if is_none(tokens):
        return ()
    if any(token.type != "string" for token in tokens):
        raise CssError('give each row in quotes, such as "head head" "side main"')
    rows = tuple(tuple(name if name.strip(".") else "." for name in token.value.split()) for token in tokens)
    if len({len(row) for row in rows}) != 1 or not rows[0]:
        raise CssError("give every row the same number of names")
    cells: dict[str, list[tuple[int, int]]] = {}
    for y, row in enumerate(rows):
        for x, name in enumerate(row):
            cells.setdefault(name, []).append((x, y))
    for name, places in cells.items():
        xs, ys = zip(*places, strict=True)
        if name != "." and (max(xs) - min(xs) + 1) * (max(ys) - min(ys) + 1) != len(places):
            raise CssError(f'the area "{name}" is not a rectangle')
    return rows


def line(tokens: Tokens, at: Context) -> GridLine:
    spans = len(tokens) == 2 and v.word(tokens[0]) == "span"
    token = tokens[1] if spans else v.only(tokens)
    if not spans and v.word(token):
        return GridLine() if v.word(token) == "auto" else GridLine(area=token.value)
    count = v.integer(token, at)
    if not 1 <= (count if spans else abs(count)) <= MOST_TRACKS:
        raise v.wrong(token, f"from 1 to {MOST_TRACKS}")
    return GridLine(span=count) if spans else GridLine(line=count)


def flow(tokens: Tokens, at: Context) -> str:
    words = {v.keyword(token, {name: name for name in ("row", "column", "dense")}) for token in tokens}
    if {"row", "column"} <= words:
        raise CssError("give row or column, not both")
    return ("column" if "column" in words else "row") + " dense" * ("dense" in words)
