"""Query parameters, read into typed values or refused by name."""

import math
import re

from falcon import Request
from msgspec.structs import replace

from talos.api.feed import EventFilter
from talos.api.source import EntitySelector, TreeQuery
from talos.wire import ENTITY_FIELDS, ApiError, StateStamp

_COUNT = re.compile(r"[0-9]{1,20}")
_TRANSFORM = ("position", "rotation", "scale")
# Each pattern is tried against every entity, so a request must not be able to bring thousands.
_MOST_PATTERNS = 64
_TREE_ROWS, _MOST_ROWS = 200, 1000


def entity_selector(request: Request) -> EntitySelector:
    return replace(entity_filters(request), fields=_fields(request))


def entity_filters(request: Request) -> EntitySelector:
    """Read which entities, and which page of them; not which fields."""
    ids = words(request, "id")
    if sum("*" in id or "?" in id for id in ids) > _MOST_PATTERNS:
        raise ApiError("bad_request", f"`id` takes at most {_MOST_PATTERNS} patterns; split the request")
    near = _numbers(request, "near", "x,y,z,radius")
    if near and near[3] < 0:
        raise ApiError("bad_request", "`near` takes x,y,z,radius, and its radius cannot be negative")
    return EntitySelector(
        ids=ids,
        name=_one(request, "name"),
        tags=tuple(_all(request, "tag")),
        components=tuple(_all(request, "component")),
        near=near,
        inside=box(request, "inside"),
        cursor=count(request, "cursor") or 0,
        limit=count(request, "limit"),
    )


def tree_query(request: Request) -> TreeQuery:
    opened, limit = tuple(_all(request, "open")), count(request, "limit")
    if max(len(opened), limit or 0) > _MOST_ROWS:
        raise ApiError("bad_request", f"`limit` and the number of `open` ids are at most {_MOST_ROWS:,}; ask for less")
    return TreeQuery(
        open=opened,
        reveal=_one(request, "reveal"),
        search=_one(request, "search") or "",
        tags=tuple(_all(request, "tag")),
        components=tuple(_all(request, "component")),
        cursor=count(request, "cursor") or 0,
        limit=_TREE_ROWS if limit is None else limit,
    )


def event_filter(request: Request) -> EventFilter:
    return EventFilter(
        after_seq=count(request, "after_seq"),
        since=count(request, "since"),
        kinds=frozenset(words(request, "filter")),
        limit=count(request, "limit"),
    )


def wanted_stamp(request: Request) -> StateStamp | None:
    text = _one(request, "at")
    if text is None:
        return None
    if stamp := StateStamp._parse(text):
        return stamp
    raise ApiError("bad_request", f'`at` takes a stamp such as 1.130.457.3, as x-argus-stamp gives it, not "{text}"')


def _all(request: Request, name: str) -> list[str]:
    value = request.params.get(name, [])
    return [value] if isinstance(value, str) else value


def _one(request: Request, name: str) -> str | None:
    values = _all(request, name)
    if len(values) > 1:
        raise ApiError("bad_request", f"`{name}` is given {len(values)} times; give it once")
    return values[0] if values else None


def words(request: Request, name: str) -> tuple[str, ...]:
    return tuple(word for value in _all(request, name) for word in value.split(",") if word)


def count(request: Request, name: str) -> int | None:
    text = _one(request, name)
    if text is None:
        return None
    if not _COUNT.fullmatch(text):
        raise ApiError("bad_request", f'`{name}` takes a whole number, 0 or more, not "{text}"')
    return int(text)


def box(request: Request, name: str) -> tuple[float, ...] | None:
    corners = _numbers(request, name, "minX,minY,minZ,maxX,maxY,maxZ")
    if corners and any(low > high for low, high in zip(corners[:3], corners[3:], strict=True)):
        raise ApiError("bad_request", f"`{name}` takes minX,minY,minZ,maxX,maxY,maxZ, with no min above its max")
    return corners


def switch(request: Request, name: str) -> bool:
    text = _one(request, name)
    if text not in (None, "1", "true", "yes", "0", "false", "no"):
        raise ApiError("bad_request", f'`{name}` takes 1 or 0, not "{text}"')
    return text in ("1", "true", "yes")


def _numbers(request: Request, name: str, shape: str) -> tuple[float, ...] | None:
    text = _one(request, name)
    if text is None:
        return None
    try:
        numbers = tuple(map(float, text.split(",")))
    except ValueError:
        numbers = ()
    if len(numbers) != len(shape.split(",")) or not all(map(math.isfinite, numbers)):
        raise ApiError("bad_request", f'`{name}` takes finite numbers as {shape}, not "{text}"')
    return numbers


def _fields(request: Request) -> frozenset[str]:
    asked = words(request, "fields")
    known = (*ENTITY_FIELDS, "transform")
    for field in asked:
        if field not in known:
            raise ApiError("bad_request", f'`fields` has no "{field}"; the fields are {", ".join(known)}')
    return frozenset((*asked, *_TRANSFORM) if "transform" in asked else asked or ENTITY_FIELDS)
