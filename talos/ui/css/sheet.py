"""Reads a stylesheet into rules and fonts. What is wrong is reported by line and left out; the rest applies."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

import tinycss2

from talos.assets.files import locate, read_bytes
from talos.errors import TalosError, suggest
from talos.ui.css import values as v
from talos.ui.css.declarations import Declaration, Report, read_declarations
from talos.ui.css.media import Query, compile_query
from talos.ui.css.properties import families, weight
from talos.ui.css.selectors import Selector, compile_selectors
from talos.ui.css.style import FontFace
from talos.ui.css.values import Context, CssError, Token, Tokens

LARGEST_FILE = 1 << 20
AT_RULES = ("media", "font-face")
_DESCRIPTORS = ("font-family", "src", "font-weight", "font-style")


@dataclass(frozen=True, eq=False)
class Rule:
    selector: Selector
    declarations: tuple[Declaration, ...]
    queries: tuple[Query, ...]  # all must hold


@dataclass(eq=False)
class Stylesheet:
    file: str
    rules: list[Rule] = field(default_factory=list)
    fonts: list[FontFace] = field(default_factory=list)
    font_lines: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def themes(self) -> list[str]:
        """The names that its `[data-theme="..."]` selectors ask for."""
        return sorted({name for rule in self.rules for name in rule.selector.themes})


def read_source(folder: Path, path: str) -> str:
    """Return the text of one of a project's screens or stylesheets."""
    data = read_bytes(locate(folder.resolve(), path), LARGEST_FILE, "split it")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TalosError(f"line {line} is not UTF-8; save the file as UTF-8") from None


def read_stylesheet(folder: Path, path: str) -> Stylesheet:
    """Return the sheet at a path from a project's folder. One that cannot be read is empty, with a problem."""
    try:
        return parse_stylesheet(read_source(folder, path), path)
    except TalosError as error:
        return Stylesheet(path, problems=[f"{path}: {error}"])


@cache
def default_theme() -> Stylesheet:
    """Return the engine's own sheet, which any rule of a project's overrides."""
    return parse_stylesheet(files("talos.ui").joinpath("theme.css").read_text("utf-8"), "talos/ui/theme.css")


def parse_stylesheet(text: str, file: str = "", first_line: int = 1) -> Stylesheet:
    """Return the sheet in `text`, which starts on `first_line` of `file`."""
    report = Report(file)
    sheet = Stylesheet(file, problems=report.problems)
    try:
        items = tinycss2.parse_stylesheet(text.removeprefix("\ufeff"), True, True)
    except ValueError:  # Python's limit on the digits of an integer
        report.add(first_line, "a number in this stylesheet is too long; shorten it")
    else:
        _read_rules(items, (), sheet, report, first_line - 1)
    return sheet


def _read_rules(items: Tokens, queries: tuple[Query, ...], sheet: Stylesheet, report: Report, offset: int) -> None:
    for item in items:
        try:
            if item.type == "qualified-rule":
                selectors = compile_selectors(item.prelude)
                declarations = read_declarations(item.content, report, offset)
                sheet.rules += [Rule(selector, declarations, queries) for selector in selectors]
            elif item.type == "at-rule":
                _read_at_rule(item, queries, sheet, report, offset)
            else:
                raise CssError("this is not a rule; write a selector and then { declarations }")
        except CssError as error:
            report.add(item.source_line + offset, error)


def _read_at_rule(item: Token, queries: tuple[Query, ...], sheet: Stylesheet, report: Report, offset: int) -> None:
    name = item.lower_at_keyword
    if name == "charset":
        return
    if name == "import":
        raise CssError("@import is not supported; list the file in the scene's meta.ui.styles")
    if name not in AT_RULES:
        raise CssError(f'unknown rule "@{name}"{suggest(name, AT_RULES)}')
    if item.content is None:
        raise CssError(f"@{name} has no block; add {{ }}")
    if name == "font-face":
        sheet.fonts.append(_font_face(item.content, Context(file=sheet.file)))
        sheet.font_lines.append(item.source_line + offset)
        return
    if len(queries) >= v.DEEPEST:
        raise CssError(f"@media is nested over {v.DEEPEST} deep; join the queries with and")
    v.check_tokens(item.prelude)
    inner = tinycss2.parse_rule_list(item.content, skip_comments=True, skip_whitespace=True)
    _read_rules(inner, (*queries, compile_query(item.prelude)), sheet, report, offset)


def _font_face(content: Tokens, at: Context) -> FontFace:
    v.check_tokens(content)
    given = {}
    for item in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        name = getattr(item, "lower_name", "")
        if name not in _DESCRIPTORS:
            raise CssError(f'@font-face: unknown descriptor "{name}"{suggest(name, _DESCRIPTORS)}')
        given[name] = v.solid(item.value)
    if not given.get("font-family") or not given.get("src"):
        raise CssError('@font-face needs a font-family and a src such as url("fonts/title.ttf")')
    weights = [weight(token, at) for token in given.get("font-weight", ())] or [400]
    slant = v.keyword(v.only(given.get("font-style", v.tokenize("normal"))), {"normal": "normal", "italic": "italic"})
    return FontFace(
        families(given["font-family"], at)[0], v.url(given["src"][0], at), (min(weights), max(weights)), slant
    )
