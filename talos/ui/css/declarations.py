"""Reads `name: value` pairs, checking each against the tables and dropping only those that are wrong."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import tinycss2

from talos.errors import suggest
from talos.ui.css import values as v
from talos.ui.css.properties import PROPERTIES
from talos.ui.css.shorthands import SHORTHANDS, longhands
from talos.ui.css.values import Context, CssError, Tokens
from talos.ui.css.variables import LONGEST, references

WIDE_KEYWORDS = ("inherit", "initial", "unset")
MOST_PROBLEMS = 100


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool
    variable: bool  # it holds a var() or an env(), so it can be judged only at a node
    file: str
    line: int


class Report:
    """One file's problems, each as "file:line: message"."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: list[str] = []

    @property
    def full(self) -> bool:
        return len(self.problems) > MOST_PROBLEMS

    def add(self, line: int, message: object) -> None:
        if len(self.problems) == MOST_PROBLEMS:
            message = f"there are over {MOST_PROBLEMS} problems; mend these to see the rest"
        if not self.full:
            self.problems.append(f"{self.file}:{line}: {message}")


@lru_cache(maxsize=4096)
def expand(name: str, value: str) -> dict[str, str]:
    """Return the text of each longhand that a declaration without variables sets."""
    if value.lower() in WIDE_KEYWORDS:
        return dict.fromkeys(longhands(name), value.lower())
    if not (tokens := v.tokenize(value)):
        raise CssError("a value is missing")
    if name not in SHORTHANDS:
        return {name: value}
    shares = zip(longhands(name), SHORTHANDS[name].share(tokens), strict=True)
    return {longhand: v.written(share) or "initial" for longhand, share in shares}


@lru_cache(maxsize=8192)
def evaluate(name: str, value: str, at: Context) -> object:
    """Return a longhand's computed value."""
    return PROPERTIES[name].syntax.parse(v.tokenize(value), at)


def meanings(name: str, value: str, file: str) -> dict[str, object]:
    """Return what a declaration without variables comes to at an ordinary node. Raises `CssError` if it is wrong."""
    shares = expand(name, value).items()
    return {each: evaluate(each, text, Context(file=file)) for each, text in shares if text not in WIDE_KEYWORDS}


def read_declarations(content: str | Tokens, report: Report, offset: int = 0) -> tuple[Declaration, ...]:
    """Return a block's usable declarations. `offset` is the number of the file's lines before the text."""
    found: list[Declaration] = []
    for item in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        line = item.source_line + offset
        if item.type == "declaration":
            name = item.name if item.name.startswith("--") else item.lower_name
            if name.startswith("--") or name in PROPERTIES or name in SHORTHANDS:
                found += _checked(name, item.value, item.important, report, line)
            elif not report.full:
                report.add(line, f'unknown property "{name[:60]}"{suggest(name[:60], [*PROPERTIES, *SHORTHANDS])}')
        elif item.type == "error":
            report.add(line, 'this is not a declaration; write "name: value;"')
        else:
            report.add(line, "a rule cannot be inside another; close the one above with }")
    return tuple(found)


def _checked(name: str, tokens: Tokens, important: bool, report: Report, line: int) -> Iterable[Declaration]:
    try:
        v.check_tokens(tokens)
        value = v.written(v.solid(tokens))
        if len(value) > LONGEST:
            raise CssError(f"the value is over {LONGEST} characters long")
        if ":" in tokens:
            raise CssError("a semicolon is missing after the value")
        variable = bool(list(references(tokens)))
        if not variable and not name.startswith("--"):
            meanings(name, value, report.file)
    except CssError as error:
        report.add(line, explain(name, error))
        return ()
    return [Declaration(name, value, important, variable, report.file, line)]


def explain(name: str, error: CssError) -> str:
    """Return the message for a wrong value, with the property's syntax unless it has a remedy already."""
    if ";" in str(error) or name.startswith("--"):
        return f"{name}: {error}"
    return (
        f"{name}: {error}; it takes {SHORTHANDS[name].syntax if name in SHORTHANDS else PROPERTIES[name].syntax.text}"
    )


@lru_cache(maxsize=1024)
def read_inline(text: str, file: str, line: int) -> tuple[tuple[Declaration, ...], tuple[str, ...]]:
    """Return the declarations and the problems of a `style` attribute."""
    report = Report(file)
    try:
        return read_declarations(text, report, line - 1), tuple(report.problems)
    except ValueError:  # Python's limit on the digits of an integer
        return (), (f"{file}:{line}: a number is too long; shorten it",)
