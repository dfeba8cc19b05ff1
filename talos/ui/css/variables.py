"""Puts the values of `var()` and `env()` in their places."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from talos.errors import suggest
from talos.ui.css import values as v
from talos.ui.css.style import Media
from talos.ui.css.values import CssError, Token, Tokens

LONGEST = 8192  # characters of a value, before and after
LONGEST_CHAIN = 16
ENVIRONMENT = tuple(f"safe-area-inset-{side}" for side in ("top", "right", "bottom", "left"))

Lookup = Callable[[str], str | None]


def references(tokens: Tokens) -> Iterator[tuple[str, bool]]:
    """Yield the name in each `var()` and `env()`, and whether it has a fallback."""
    for token in tokens:
        inner = getattr(token, "arguments", None) or getattr(token, "content", None) or ()
        if v.called(token) in ("var", "env"):
            name, *rest = v.solid(inner) or [token]
            if name.type != "ident" or (rest and rest[0] != ","):
                raise v.wrong(token, "like var(--name) or var(--name, fallback)")
            if v.called(token) == "var" and not name.value.startswith("--"):
                raise CssError(f'a variable\'s name starts with two dashes: "--{name.value}"')
            if v.called(token) == "env" and name.value not in ENVIRONMENT and not rest:
                raise CssError(f'unknown env() "{name.value}"{suggest(name.value, ENVIRONMENT)}')
            yield name.value, bool(rest)
        yield from references(inner)


def substitute(text: str, lookup: Lookup, media: Media) -> str:
    """Return a value with no `var()` or `env()` left in it."""
    return _substitute(v.tokenize(text), lookup, media) if "(" in text else text


def _substitute(tokens: Tokens, lookup: Lookup, media: Media) -> str:
    text = ""
    for token in v.solid(tokens):
        text += f" {_replace(token, lookup, media)}"
        if len(text) > LONGEST:
            raise CssError(f"its variables make it over {LONGEST} characters long; shorten them")
    return text.strip()


def _replace(token: Token, lookup: Lookup, media: Media) -> str:
    if token.type == "() block":
        return f"({_substitute(token.content, lookup, media)})"
    if token.type != "function" or v.called(token) == "url":
        return str(token.serialize())
    if v.called(token) not in ("var", "env"):
        return f"{token.name}({_substitute(token.arguments, lookup, media)})"
    first, *rest = v.solid(token.arguments)
    name = first.value
    found = f"{media.safe_area[ENVIRONMENT.index(name)]}px" if name in ENVIRONMENT else lookup(name)
    if found is None and not rest:
        raise CssError(f'the variable "{name}" has no value here; define it, or write var({name}, fallback)')
    return _substitute(rest[1:], lookup, media) if found is None else found


def resolve(declared: Mapping[str, str], inherited: Mapping[str, str], media: Media) -> dict[str, str]:
    """Return a node's variables. One that leads back to itself, or to one with no value, has none."""
    found = {name: text for name, text in inherited.items() if name not in declared}
    visited: set[str] = set()

    def lookup(name: str, depth: int = 0) -> str | None:
        if name in declared and name not in visited and depth < LONGEST_CHAIN:
            visited.add(name)
            with suppress(CssError, RecursionError):
                found[name] = substitute(declared[name], lambda other: lookup(other, depth + 1), media)
        return found.get(name)

    for name in declared:
        lookup(name)
    return found
