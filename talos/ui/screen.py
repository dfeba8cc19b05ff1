"""A screen on the stack: its tree, its flags, and all that has been written to it since it was pushed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from talos.errors import TalosError
from talos.ui import bindings
from talos.ui.hit import lineage
from talos.ui.layout.layouter import Layouter
from talos.ui.node import Node
from talos.ui.strings import fill
from talos.ui.widgets import attach

if TYPE_CHECKING:
    from talos.ui.ui import Ui

MOST_NODES = 20_000
_MISSING = object()


class Screen:
    """`writes` and `seen` are its state, with that of its widgets; its text follows from them and from the HUD."""

    def __init__(self, ui: Ui, name: str, markup: Node, props: dict[str, Any]) -> None:
        root = _copy(markup, "")
        root.sheets = markup.sheets
        self._ui, self.name, self.root, self.props = ui, name, root, props
        flags = root.attributes
        self.modal, self.dismissible = _flag(root, "modal"), _flag(root, "dismissible")
        self.click_through = _flag(root, "click-through") and not self.modal
        self.pauses = _flag(root, "pauses-world")
        self.context = flags.get("context") or None
        self.cursor = _flag(root, "cursor", not self.click_through)
        self.focus: Node | None = None  # what has the focus, or gets it back when the screens above have gone
        self.writes: dict[str, dict[str, Any]] = {}  # by id and property
        self.seen: dict[str, dict[str, Any]] = {}  # likewise: the value that each binding last took
        self.layouter = Layouter(ui.library.fonts)
        self._markup = markup
        self._by_id: dict[str, Node] = {}
        self._authored: dict[Node, str] = {}  # the markup's text
        self._templates: dict[Node, Node] = {}
        self._items: dict[Node, tuple[int, Any]] = {}  # by the root of each copy of a template
        self._speaking: dict[Node, None] = {}  # those whose text may change
        self._quoting: dict[Node, None] = {}  # those among them that show a field
        self._bound: dict[Node, list[tuple[str, str]]] = {}
        self._ordered: list[Node] | None = None  # the paint order that `_parted` was picked from
        self._parted: dict[Node, None] = {}
        self._adopt(root)

    @property
    def nodes(self) -> list[Node]:
        """Every node, widgets' parts too, in the order of the document."""
        return list(self.root.walk())

    @property
    def order(self) -> list[Node]:
        """The nodes that are laid out, from the back to the front."""
        return self.layouter.order

    def holds(self, node: Node) -> bool:
        """Say whether a node is in this tree."""
        return lineage(node)[-1] is self.root

    def find(self, id: str) -> Node | None:
        """Return the node that has this id within the screen."""
        node = self._by_id.get(id)
        if node is None or not self.holds(node):
            self._by_id = {node.id: node for node in reversed(self.nodes)}
        return self._by_id.get(id)

    def item_of(self, node: Node) -> tuple[int, Any] | None:
        """Return the index and the item for which a node, or an ancestor, was made."""
        return next((self._items[each] for each in lineage(node) if each in self._items), None)

    def write(self, node: Node, name: str, value: Any) -> None:
        """Set a property, or raise `TalosError` and change nothing."""
        bindings.check(name, value)
        self._ui.repaint()
        if node.widget is not None and node.widget.set(name, value):
            return  # it saves its own state
        if name == "items":
            self._repeat(node, value)
        elif name != "text":
            bindings.assign(node, name, value)
        writes = self.writes.setdefault(node.id, {})
        writes.pop(name, None)  # a restore makes them again in the order in which they were last made
        writes[name] = value
        if name == "key":
            writes.pop("text", None)
        if name in ("text", "key"):
            self._speaking[node] = None
            self._say(node)

    def read(self, node: Node, name: str) -> Any:
        """Return a property."""
        bindings.check_name(name)
        value = bindings.read(node, name)
        return self.writes.get(node.id, {}).get(name, []) if name == "items" and value is None else value

    def arrange(self) -> bool:
        """Let each widget place its parts, and say whether any moved."""
        before = self._parted  # one that has just been hidden gives up its parts, as a restore would not make them
        if self._ordered is not self.order:  # which is made anew whenever a node comes or goes
            self._ordered = self.order
            self._parted = {node: None for node in self.order for child in node.children if child.role == "part"}
        nodes = before | self._parted | dict.fromkeys(self.layouter.watched)  # one of those may be due its first bar
        return sum(node.widget.arranged() for node in nodes if node.widget is not None) > 0

    def speak(self, everywhere: bool = False) -> None:
        """Bring up to date the text that shows fields; or all of it, for another locale."""
        for node in tuple(self._speaking if everywhere else self._quoting):
            self._say(node)

    def follow(self) -> None:
        """Set each bound property whose field has changed."""
        for node, pairs in tuple(self._bound.items()):
            for name, field in pairs if node in self._bound else ():
                value = self._look_up(node, field.removeprefix("!"))
                if name in bindings.FLAGS or name.startswith("class."):
                    value = (value is not _MISSING and bool(value)) != field.startswith("!")
                if value is _MISSING or self.seen.get(node.id, {}).get(name, _MISSING) == value:
                    continue
                self.seen.setdefault(node.id, {})[name] = value
                try:
                    self.write(node, name, value)
                except TalosError as error:
                    self._ui.complain(f'{node.file}:{node.line}: the value of "{field}" will not do: {error}')

    def _adopt(self, top: Node) -> None:
        nodes = list(top.walk())
        for node in nodes:
            self._authored[node] = node.text
            if (first := next((child for child in node.children if not child.part), None)) is not None:
                self._templates[node] = first
            worded = node.key or "{" in node.text
            if worded or (bindings.speaks(node) and not {"bind", "prop"}.isdisjoint(node.attributes)):
                self._speaking[node] = None
            if pairs := bindings.bound(node):
                self._bound[node] = pairs
        for node in nodes:
            if node in self._speaking:
                self._say(node)
        attach(top, self._ui)

    def _repeat(self, node: Node, items: list[Any]) -> None:
        if node not in self._templates:
            raise TalosError(f'"{node.qualified}" has no child to repeat for each item; give it one in {node.file}')
        # Widgets and writes have changed the live one, so the copies are of the markup's.
        source = self._templates[node].id.partition("#")[0]
        template = next(each for each in self._markup.walk() if each.id == source)
        old = [child for child in node.children if child.part in ("", "text")]
        gone = [each for child in old for each in child.walk()]
        if len(self.nodes) - len(gone) + len(items) * len(list(template.walk())) > MOST_NODES:
            raise TalosError(f"{len(items):,} items would give the screen over {MOST_NODES:,} nodes; show a page")
        tables: tuple[dict[Node, Any], ...] = self._authored, self._templates, self._items, self._speaking, self._bound
        for each in gone:
            self.writes.pop(each.id, None)
            self.seen.pop(each.id, None)
            for table in (*tables, self._quoting):
                table.pop(each, None)
        suffix = "".join(node.id.partition("#")[1:])
        copies = [_copy(template, f"{suffix}#{index}") for index in range(len(items))]
        node.set_children([*copies, *(child for child in node.children if child not in old)])
        for index, copy in enumerate(copies):
            self._items[copy] = index, items[index]
            self._adopt(copy)
        if self.focus in gone:  # the same row of the new list, if there is one
            self.focus = self.find(self.focus.id)

    def _say(self, node: Node) -> None:
        text = self.writes.get(node.id, {}).get("text")
        field = node.attributes.get("bind") or node.attributes.get("prop")
        if text is not None:
            node.text = bindings.as_text(text)
        elif field and bindings.speaks(node) and not node.key and (value := self._blank(node, field)) is not None:
            node.text = value
        else:
            wording = self._ui.text(node.key) if node.key else self._authored.get(node, "")
            node.text = fill(wording, lambda name: self._blank(node, name)) if "{" in wording else wording

    def _blank(self, node: Node, name: str) -> str | None:
        self._quoting[node] = None
        value = self._look_up(node, name)
        return None if value is _MISSING else bindings.as_text(value)

    def _look_up(self, node: Node, name: str) -> Any:
        """Return a field of the node's item, or else a prop, or else a HUD field."""
        if self._items and (found := self.item_of(node)) is not None:
            index, item = found
            if name in (fields := {"index": index, **(item if isinstance(item, dict) else {"item": item})}):
                return fields[name]
        return self.props[name] if name in self.props else self._ui.fields.get(name, _MISSING)


def _flag(root: Node, name: str, default: bool = False) -> bool:
    return root.attributes[name] != "false" if name in root.attributes else default


def _copy(node: Node, suffix: str) -> Node:
    attributes = {name: value + suffix if name == "for" else value for name, value in node.attributes.items()}
    copy = Node(node.tag, attributes, node.text, id=node.id + suffix)
    copy.screen, copy.file, copy.line = node.screen, node.file, node.line
    copy.part, copy.role = node.part, node.role
    if node.children:
        copy.set_children(_copy(child, suffix) for child in node.children)
    return copy
