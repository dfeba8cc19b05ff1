"""Reading a document into typed structs, with each mistake put in a user's words."""

import json
import re
import tomllib
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from talos.errors import TalosError, suggest

T = TypeVar("T")
MAX_BYTES = 64 * 2**20
DEEPEST = 200  # lists and objects within each other; each level of `children` takes two
FORMAT = 1
_TOO_DEEP = f"is nested too deeply, over {DEEPEST} levels; flatten it"
_AT = " - at `$"  # in msgspec's messages, before the path
_STEP = re.compile(r"\.(\w+)|\[([^\]]*)\]")


def read_text(path: Path) -> str:
    """Return a UTF-8 file's content."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise TalosError(f"is over {MAX_BYTES >> 20} MiB; split it, or spawn large crowds from code")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise TalosError(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise TalosError(f"is not UTF-8 at byte {error.start}; save it as UTF-8") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise TalosError(f'one object has the key "{key}" twice; remove one')
        found[key] = value
    return found


def _refuse_constant(word: str) -> None:
    raise TalosError(f"{word} is not a number that JSON has; use a finite one")


def _slip(error: json.JSONDecodeError) -> str:
    """Return the remedy for the slips that people make most, which the parser's own words do not name."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not before and not after:
        return "the file is empty"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments; remove this one"
    if (before.endswith(",") and after.startswith(("]", "}"))) or "trailing comma" in error.msg:
        return "JSON allows no comma after the last item; remove it"
    if after.startswith(("'", "\u201c")):
        return 'text goes in straight double quotes, "like this"'
    if after.startswith(("True", "False", "None")):
        return "write true, false and null in lower case"
    return f"{error.msg[0].lower()}{error.msg[1:]}, at {after[:12]!r}" if after else "it ends early; close its brackets"


def read_json(path: Path) -> Any:
    """Return a JSON file's content."""
    try:
        data = json.loads(read_text(path), object_pairs_hook=_unique, parse_constant=_refuse_constant)
        msgspec.msgpack.encode(data)  # what could not be saved later is refused now
    except json.JSONDecodeError as error:
        raise TalosError(f"line {error.lineno}, column {error.colno}: not JSON: {_slip(error)}") from None
    except RecursionError:
        raise TalosError(_TOO_DEEP) from None
    except (ValueError, OverflowError):
        raise TalosError("holds an integer too large for 64 bits, or half of a surrogate pair; remove it") from None
    _check_depth(data)
    return data


def _check_depth(data: object) -> None:
    """Refuse what the parser has room for, and the code that later copies or saves it has not."""
    level: list[Any] = [[data]]
    for _ in range(DEEPEST + 1):
        items = chain.from_iterable(each.values() if type(each) is dict else each for each in level)
        level = [item for item in items if type(item) is dict or type(item) is list]
    if level:
        raise TalosError(_TOO_DEEP)


def read_toml(path: Path) -> Any:
    """Return a TOML file's content."""
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise TalosError(f"not TOML: {error}") from None


def versioned(data: Any) -> Any:
    """Return a document, unless its "format" is one that this version does not read."""
    # Asked first, since a newer format would otherwise be reported as a heap of unknown keys.
    format = data.get("format", FORMAT) if isinstance(data, dict) else FORMAT
    if type(format) is not int or format < FORMAT:
        raise TalosError(f'has the format {json.dumps(format)}; write "format": {FORMAT}')
    if format > FORMAT:
        raise TalosError(f"has format {format}, and this Talos reads format {FORMAT}; upgrade Talos")
    return data


def convert(data: object, kind: type[T], decode: Callable[[type, Any], object] | None = None) -> T:
    """Return `data` as a `kind`, or raise a `TalosError` that names the key and the nearest right word."""
    try:
        return msgspec.convert(data, kind, dec_hook=decode)
    except msgspec.ValidationError as error:
        message = str(error)

    def fails_alike(candidate: object) -> bool:
        try:
            msgspec.convert(candidate, kind, dec_hook=decode)
        except msgspec.ValidationError as error:
            return str(error) == message
        return False

    explained = _explain(message, kind)
    for key in _keys_at_fault(data, _STEP.findall(message.partition(_AT)[2]), fails_alike):
        explained = explained.replace("[...]", f'["{key}"]', 1)
    raise TalosError(explained)


def _keys_at_fault(data: Any, steps: list[tuple[str, str]], fails: Callable[[object], bool]) -> list[str]:
    """Return the dict keys that msgspec's path gives as `[...]`, found by trying each alone."""
    if not steps:
        return []
    (name, index), rest = steps[0], steps[1:]
    if isinstance(data, list | tuple) and index.isdigit():
        at = int(index)
        return _keys_at_fault(data[at], rest, lambda item: fails([*data[:at], item, *data[at + 1 :]]))
    if isinstance(data, dict) and name in data:
        return _keys_at_fault(data[name], rest, lambda item: fails({**data, name: item}))
    if isinstance(data, dict) and index == "...":
        key = next((key for key, item in data.items() if fails({key: item})), None)
        if key is not None:
            return [str(key), *_keys_at_fault(data[key], rest, lambda item: fails({key: item}))]
    return []


def _explain(message: str, kind: type) -> str:
    cause, _, at = message.partition(_AT)
    path = at.rstrip("`")
    candidates = _types_at(inspect.type_info(kind), [name for name, _ in _STEP.findall(path)])
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        keys = [field.encode_name for found in candidates for field in getattr(found, "fields", ())]
        cause = f'unknown key "{unknown[1]}"{suggest(unknown[1], keys)}'
    elif invalid := re.fullmatch(r"Invalid enum value '(.*)'", cause, re.DOTALL):
        values = [str(value) for found in candidates for value in getattr(found, "values", ())]
        cause = f'unknown value "{invalid[1]}"{suggest(invalid[1], values)}'
    elif missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
        cause = f'the key "{missing[1]}" is missing; add it'
    else:
        cause = cause[0].lower() + cause[1:].replace("`", "")
    return f"{path.lstrip('.')}: {cause}" if path else cause


def _types_at(info: inspect.Type, path: list[str]) -> list[inspect.Type]:
    """Return the types that a value may have at `path`, where "" stands for any item of a list or a dict."""
    if isinstance(info, inspect.Metadata):
        return _types_at(info.type, path)
    if isinstance(info, inspect.UnionType):
        return [found for option in info.types for found in _types_at(option, path)]
    if not path:
        return [info]
    inner = [field.type for field in getattr(info, "fields", ()) if field.encode_name == path[0]]
    inner += [getattr(info, name) for name in ("item_type", "value_type") if not path[0] and hasattr(info, name)]
    return [found for option in inner for found in _types_at(option, path[1:])]
