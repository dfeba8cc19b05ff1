"""Reads a screen's HTML into nodes. What is wrong is reported by line, and the rest of the screen still shows."""

import math
import re
from collections import Counter
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from talos.errors import TalosError, suggest
from talos.ui.bindings import check_name
from talos.ui.css.declarations import Report, read_inline
from talos.ui.css.sheet import Stylesheet, parse_stylesheet, read_source
from talos.ui.css.values import project_path
from talos.ui.node import Node
from talos.ui.tags import COMMON_ATTRIBUTES, INPUT_ROLES, NUMBER_ATTRIBUTES, OPEN_PREFIXES, PHRASES, ROLES, TAGS

MOST_NODES = 10_000
DEEPEST = 64

_SPACE = re.compile(r"[ \t\n\f]+")  # not \s, which takes in the no-break space
_BREAK = "\r"  # stands for a <br> until the space round it is collapsed; the file's own are gone by then
_ENDED_BY_NEXT = ("li", "option", "p")  # these need no end tag
_VERBATIM = ("pre", "textarea")
_FOREIGN_VOID = ("link", "meta", "source", "wbr")
_UNSHOWN = ("script", "title")


class Parsed(NamedTuple):
    root: Node
    problems: list[str]  # those of its styles too
    styles: list[Stylesheet]  # from <style>, for this screen alone


def parse_screen(text: str, name: str, file: str = "") -> Parsed:
    """Return a new tree for the screen `name`. `file` is what problems call it."""
    reader = _Reader(name, file or name)
    try:
        reader.feed(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
        if reader.rawdata.startswith("<"):
            raise TalosError("this tag or comment never ends; look for a missing >, --> or quote")
        reader.close()
    except TalosError as error:
        reader.complain(error)
    except (AssertionError, ValueError):  # how HTMLParser meets a broken <![ or an endless character number
        reader.complain("this is not HTML, and the rest is left out; mend or remove it")
    return reader.finish()


def read_screen(folder: Path, path: str, name: str, parse: Callable[[str, str, str], Parsed] = parse_screen) -> Parsed:
    """Return the screen at a path from a project's folder. One that cannot be read is empty, with a problem."""
    try:
        return parse(read_source(folder, path), name, path)
    except TalosError as error:
        return parse_screen("<screen></screen>", name, path)._replace(problems=[f"{path}: {error}"])


class _Open(NamedTuple):
    """An element whose end tag is yet to come."""

    tag: str  # as written
    node: Node
    content: list[Node | list[str]]  # elements, and the pieces of each run of text


class _Reader(HTMLParser):
    def __init__(self, name: str, file: str) -> None:
        super().__init__()
        self._name, self._report = name, Report(file)
        self._open = [_Open("", Node("screen"), [])]
        self._ids: dict[str, int] = {}
        self._count = 0
        self._styles: list[Stylesheet] = []

    def complain(self, message: object) -> None:
        self._report.add(self.getpos()[0], message)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self.handle_data(_BREAK)
            return
        if tag in _ENDED_BY_NEXT and self._open[-1].tag == tag:
            self._end()
        self._count += 1
        if self._count > MOST_NODES:
            raise TalosError(f"a screen has at most {MOST_NODES} elements, and the rest are left out; split it")
        if len(self._open) > DEEPEST:
            raise TalosError(f"elements are nested over {DEEPEST} deep, and the rest are left out; close some")
        known = tag in TAGS and (tag != "screen" or len(self._open) == 1)
        if not known and tag != "style" and not self._report.full:
            inside = "a <screen> cannot be inside an element; use a <div>"
            self.complain(inside if tag == "screen" else f"unknown tag <{tag[:60]}>{suggest(tag[:60], TAGS)}")
        node = Node(tag if known else "div", self._attributes(tag, attrs))
        node.file, node.line = self._report.file, self.getpos()[0]
        if tag not in ("style", *_UNSHOWN, *_FOREIGN_VOID):
            self._open[-1].content.append(node)
        if tag not in _FOREIGN_VOID and not (known and TAGS[tag].void):
            self._open.append(_Open(tag, node, []))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if self._open[-1].tag == tag:
            self._end()

    def handle_endtag(self, tag: str) -> None:
        if tag in TAGS and TAGS[tag].void:
            return
        if all(each.tag != tag for each in self._open):
            self.complain(f"</{tag[:60]}> closes nothing; remove it")
            return
        while self._open[-1].tag != tag:
            self._end(unclosed=True)
        self._end()

    def handle_data(self, data: str) -> None:
        tag, _, content = self._open[-1]
        if tag == "style":
            self._styles.append(parse_stylesheet(data, self._report.file, self.getpos()[0]))
        elif content and isinstance(content[-1], list):
            content[-1].append(data)
        else:
            content.append([data])

    def _attributes(self, tag: str, given: list[tuple[str, str | None]]) -> dict[str, str]:
        kept: dict[str, str] = {}
        known = (*COMMON_ATTRIBUTES, *TAGS[tag].attributes) if tag in TAGS else COMMON_ATTRIBUTES
        for name, value in given:
            if name in kept:
                self.complain(f'<{tag}> has "{name}" twice; remove one')
            elif name in known or name.startswith(OPEN_PREFIXES):
                try:
                    kept[name] = self._checked(tag, name, value or "")
                except TalosError as error:
                    self.complain(f"<{tag}> {name}: {error}")
            elif tag in TAGS and not self._report.full:
                self.complain(f'<{tag}> has no attribute "{name[:60]}"{suggest(name[:60], known)}')
        return kept

    def _checked(self, tag: str, name: str, value: str) -> str:
        line = self.getpos()[0]
        choices = ROLES if name == "role" else INPUT_ROLES if (tag, name) == ("input", "type") else None
        if choices and value not in choices:
            raise TalosError(f'unknown value "{value[:60]}"{suggest(value[:60], choices)}')
        if (name in NUMBER_ATTRIBUTES or (tag, name) == ("progress", "value")) and (name, value) != ("step", "any"):
            _check_number(name, value)
        if name.startswith("bind-"):
            check_name(name.removeprefix("bind-"))
        if name == "id":
            if not re.fullmatch(r"[^\s:/]+", value):
                raise TalosError(f'"{value[:60]}" is not an id; give a name with no space, colon or slash')
            if value in self._ids:
                raise TalosError(f'"{value}" is taken on line {self._ids[value]}; give each its own')
            self._ids[value] = line
        if name == "style":
            self._report.problems += () if self._report.full else read_inline(value, self._report.file, line)[1]
        return project_path(value, self._report.file) if name == "src" else value

    def _end(self, unclosed: bool = False) -> None:
        tag, node, content = self._open.pop()
        if unclosed and tag not in _ENDED_BY_NEXT:
            self._report.add(node.line, f"<{tag[:60]}> is never closed; add </{tag[:60]}>")
        _fill(node, content)

    def finish(self) -> Parsed:
        while len(self._open) > 1:
            self._end(unclosed=True)
        content = [each for each in self._open[0].content if isinstance(each, Node) or "".join(each).strip()]
        root = next((each for each in content if isinstance(each, Node) and each.tag == "screen"), None)
        if root is None:
            self._report.add(1, "there is no <screen>; put one round everything")
            root = self._open[0].node
            root.file, root.line = self._report.file, 1
            _fill(root, content)
        elif strays := [each for each in content if each is not root]:
            line = strays[0].line if isinstance(strays[0], Node) else root.line
            self._report.add(line, "what is outside the <screen> is left out; move it inside")
        root.id, root.sheets = root.id or ("root" if "root" not in self._ids else "/"), self._styles
        for node in root.walk():
            node.screen = self._name
            _name_children(node)
        for sheet in self._styles:
            sheet.problems += [
                f"{sheet.file}:{line}: @font-face has no effect here; move it to a file in meta.ui.styles"
                for line in sheet.font_lines
            ]
        problems = self._report.problems + [problem for sheet in self._styles for problem in sheet.problems]
        return Parsed(root, problems, self._styles)


def _check_number(name: str, value: str) -> None:
    whole = name in ("maxlength", "rows", "tabindex")
    try:
        usable = math.isfinite(int(value) if whole else float(value))
    except (ValueError, OverflowError):
        usable = False
    if not usable:
        raise TalosError(f'"{value[:60]}" is not a {"whole " * whole}number; give one such as 10')


def _fill(node: Node, content: list[Node | list[str]]) -> None:
    """Give a node its text if that is all it holds, and otherwise its children, with a node for each run of text."""
    children: list[Node] = []
    phrases = [False, *(isinstance(each, Node) and each.tag in PHRASES for each in content), False]
    worded = any(not isinstance(each, Node) and "".join(each).strip() for each in content)
    for each, before, after in zip(content, phrases, phrases[2:], strict=False):
        if isinstance(each, Node):
            children.append(each)
        elif len(content) == 1:
            node.text = _tidy("".join(each), node.tag)
        elif (text := _spaced("".join(each), node.tag, before, after)).strip("\n") and worded:
            run = Node("text", text=text)
            run.part, run.file, run.line = "text", node.file, node.line
            children.append(run)
    node.set_children(children)


def _spaced(text: str, tag: str, before: bool, after: bool) -> str:
    """Tidy a run, but keep the space that parts it from a phrase `before` or `after` it."""
    tidy = _tidy(text, tag)
    if tag in _VERBATIM:
        return tidy
    if not tidy:
        return " " * (before and after)
    return " " * (before and bool(_SPACE.match(text))) + tidy + " " * (after and bool(_SPACE.match(text[-1])))


def _tidy(text: str, tag: str) -> str:
    if tag in _VERBATIM:
        return text.removeprefix("\n").replace(_BREAK, "\n")
    return "\n".join(line.strip(" ") for line in _SPACE.sub(" ", text).split(_BREAK))


def _name_children(node: Node) -> None:
    """Give those with no id one such as "menu/button.1", which only a change among its own siblings alters."""
    seen: Counter[str] = Counter()
    for child in node.children:
        if not child.id:
            child.id = f"{node.id}/{child.tag}.{seen[child.tag]}"
            seen[child.tag] += 1
