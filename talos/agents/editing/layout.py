"""Writes JSON over an earlier version of itself, so that a diff shows what changed and nothing else."""

import json
import re
from collections.abc import Hashable
from typing import Any, NamedTuple

import msgspec

from talos.core.garbage import uncollected

_WIDTH = 120
_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\ufeff\s,:]*")
_INDENT = re.compile(r"[ \t]*")


class _Member(NamedTuple):
    """An item of a list or an object, and where its text is."""

    key: Hashable
    value: Any
    start: int  # of its key, if it has one
    value_start: int
    end: int


def same(one: Any, other: Any) -> bool:
    """Return whether two values are the same JSON. Python's `==` would take `true` for 1."""
    return one is other or (one == other and msgspec.json.encode(one) == msgspec.json.encode(other))


@uncollected()
def rewrite(text: str, value: Any) -> str:
    """Return `value` as JSON, keeping the spelling, spacing and line ends of all in `text` that still holds."""
    if not text:
        return _block(value, "", "\n") + "\n"
    start = _skip(text, 0)
    old, end = _DECODER.raw_decode(text, start)
    return text[:start] + _Rewriter(text).over(_Member(None, old, start, start, end), value) + text[end:]


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def over(self, old: _Member, new: Any) -> str:
        text = self._text
        if same(old.value, new):
            return text[old.value_start : old.end]
        if not (old.value and new and isinstance(new, dict | list) and type(old.value) is type(new)):
            return _fresh(new, self._indent(old.start), self._newline)
        members = self._members(old)
        head, tail = text[old.value_start : members[0].start], text[members[-1].end : old.end]
        if len(members) == 1 and "\n" not in head and _is_table(new) and len(new) > 1:
            return _fresh(new, self._indent(old.start), self._newline)  # it has outgrown its one line
        # What stands between two items is the best guide to what should stand before a new one.
        usual = text[members[-2].end : members[-1].start] if len(members) > 1 else "," + (head[1:] or " ")
        indent = usual.rpartition("\n")[2] if "\n" in usual else self._indent(old.start)
        items = list(new.items()) if isinstance(new, dict) else [(_key(each, n), each) for n, each in enumerate(new)]
        pieces = []
        for (key, value), place in zip(items, _places(members, items, isinstance(new, list)), strict=True):
            pieces.append(text[members[place - 1].end : members[place].start] if place else usual)
            if place is None:
                label = f"{_inline(key)}: " if isinstance(new, dict) else ""
                pieces.append(label + _fresh(value, indent.strip(","), self._newline))
            else:
                member = members[place]
                pieces.append(text[member.start : member.value_start] + self.over(member, value))
        return head + "".join(pieces[1:]) + tail

    def _members(self, container: _Member) -> list[_Member]:
        text, at = self._text, container.value_start + 1
        members = []
        for number in range(len(container.value)):
            start = value_start = _skip(text, at)
            if keyed := isinstance(container.value, dict):
                key, at = _DECODER.raw_decode(text, start)
                value_start = _skip(text, at)
            value, at = _DECODER.raw_decode(text, value_start)
            members.append(_Member(key if keyed else _key(value, number), value, start, value_start, at))
        return members

    def _indent(self, at: int) -> str:
        found = _INDENT.match(self._text, self._text.rfind("\n", 0, at) + 1)
        return found[0] if found else ""


def _skip(text: str, at: int) -> int:
    found = _BETWEEN.match(text, at)
    return found.end() if found else at


def _key(item: Any, number: int) -> Hashable:
    """Return what an item of a list is known by from one save to the next: an entity's id, or a component's type."""
    name = item.get("id", item.get("type")) if isinstance(item, dict) else None
    return name if isinstance(name, str) else number


def _places(members: list[_Member], items: list[tuple[Any, Any]], in_list: bool) -> list[int | None]:
    """Return which old member each new item is a version of."""
    waiting: dict[Hashable, list[int]] = {}
    for place in reversed(range(len(members))):
        waiting.setdefault(members[place].key, []).append(place)
    places = [waiting[key].pop() if waiting.get(key) else None for key, _ in items]
    if in_list:  # one that was renamed still follows the same neighbour
        spare = {place for left in waiting.values() for place in left}
        before = -1
        for number, found in enumerate(places):
            if found is not None:
                before = found
            elif before + 1 in spare:
                spare.remove(before := before + 1)
                places[number] = before
    return places


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _has_table(value: Any) -> bool:
    return _is_table(value) or (isinstance(value, dict) and any(map(_has_table, value.values())))


def _inline(value: Any) -> str:
    if isinstance(value, dict) and value:
        return "{ " + ", ".join(f"{_inline(key)}: {_inline(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _fresh(value: Any, indent: str, newline: str) -> str:
    """Lay out a new value: an entity on a line, each of its components on another, and the rest as it fits."""
    if isinstance(value, dict) and "id" in value and _is_table(value.get("components")):
        *others, last = value
        if last == "components" and not any(_has_table(value[key]) for key in others):
            head = _inline({key: value[key] for key in others}).removesuffix(" }")
            rows = ",".join(f"{newline}{indent}  {_fresh(row, indent + '  ', newline)}" for row in value[last])
            return f'{head}, "components": [{rows} ] }}'
    line = _inline(value)
    nested = isinstance(value, dict) and any(isinstance(item, dict) for item in value.values())
    if _has_table(value) or (nested and len(indent + line) > _WIDTH):
        return _block(value, indent, newline)
    return line


def _block(value: Any, indent: str, newline: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict):
        ends, rows = "{}", [f"{_inline(key)}: {_fresh(item, inner, newline)}" for key, item in value.items()]
    else:
        ends, rows = "[]", [_fresh(item, inner, newline) for item in value]
    return ends[0] + ",".join(f"{newline}{inner}{row}" for row in rows) + f"{newline}{indent}{ends[1]}"
