"""A node of a screen's tree, and the marks that say what must be worked out again for it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self, overload

from talos.ui.css.style import INITIAL, Style
from talos.ui.tags import role_of

if TYPE_CHECKING:
    from talos.ui.css.cascade import Computed
    from talos.ui.css.sheet import Stylesheet
    from talos.ui.css.transitions import Transition
    from talos.ui.layout.box import Box

# The bits of `Node.dirty` and `Node.dirty_below`. Whoever does the work clears its bit in both.
STYLE = 1  # selectors may match otherwise
LAYOUT = 2  # its size or place may differ
PAINT = 4  # it looks different
CHILDREN = 8  # it gained, lost or reordered children; comes with LAYOUT, and is cleared with it


class _State:
    """A flag of a node that a pseudo-class matches."""

    def __init__(self, pseudo_class: str) -> None:
        self.pseudo_class, self._name = pseudo_class, f":{pseudo_class}"

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: "Node", owner: type) -> bool: ...
    def __get__(self, node: "Node | None", owner: type) -> "bool | Self":
        return self if node is None else self._name in node.states

    def __set__(self, node: "Node", on: bool) -> None:
        if bool(on) != (self._name in node.states):
            node.states ^= {self._name}
            node.restyle(self._name)


class Node:
    """An element of a screen, a run of text among elements (tag "text"), or a widget's part.

    Change it through its flags, `text` and its methods, which leave the marks; only read the rest.
    """

    hovered = _State("hover")
    pressed = _State("active")
    focused = _State("focus")
    focus_visible = _State("focus-visible")
    focus_within = _State("focus-within")
    disabled = _State("disabled")
    checked = _State("checked")
    selected = _State("selected")
    open = _State("open")
    dragging = _State("dragging")
    drop_target = _State("drop-target")
    placeholder_shown = _State("placeholder-shown")

    def __init__(self, tag: str, attributes: Mapping[str, str] | None = None, text: str = "", *, id: str = "") -> None:
        self.tag = tag
        self.attributes = dict(attributes or {})
        self.role = role_of(tag, self.attributes)
        self.id = id or self.attributes.get("id", "")  # the author's, or else derived from its place in the tree
        self.screen = ""
        self.file, self.line = "", 0
        self.part = ""  # the name that `::name` selects, if a widget made this node
        self.classes = tuple(dict.fromkeys(self.attributes.get("class", "").split()))
        self.states = frozenset(f":{name}" for name in ("disabled", "checked", "selected") if name in self.attributes)
        self.parent: Node | None = None
        self.children: list[Node] = []
        self.elements: list[Node] = []  # the children that are neither parts nor bare text
        self.index = 0  # among its parent's elements
        self._text = text
        self.style: Style = INITIAL
        self.box: Box | None = None
        self.scroll = 0.0, 0.0  # as asked for; `box.scroll` is what its content allows
        self.natural_size: tuple[float, float] | None = None  # an image's own
        self.widget: Any = None
        self.dirty, self.dirty_below = STYLE | LAYOUT | PAINT | CHILDREN, 0
        # The styler's own.
        self.changed: set[str] = set()  # what selectors could tell apart since the last restyle
        self.sheets: list[Stylesheet] = []  # a root's, from <style>
        self.matched: tuple[int, ...] = ()
        self.computed: Computed | None = None
        self.handing = False  # its children show a value that is in transition
        self.transitions: dict[str, Transition] = {}

    def __repr__(self) -> str:
        return f"<{self.tag} {self.qualified}>"

    @property
    def qualified(self) -> str:
        """The id that is unique across the stack, such as "pause:resume"."""
        return f"{self.screen}:{self.id}"

    @property
    def key(self) -> str | None:
        """The key of the string that is its text."""
        return self.attributes.get("key")

    @property
    def text(self) -> str:
        """Plain text, never markup."""
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        if text != self._text:
            if not (text and self._text):
                self.restyle(":empty")
            self._text = text
            self.mark(LAYOUT | PAINT)

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it, in the order of the document."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def masked(self, value: Any) -> Any:
        """Return its value as an onlooker may see it: a password's characters are bullets."""
        return "\u2022" * len(value) if isinstance(value, str) and self.attributes.get("type") == "password" else value

    def ancestors(self) -> Iterator["Node"]:
        """Yield its parent, and so on up to the root."""
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def mark(self, bits: int) -> None:
        """Note work to be done for this node, where a walk from the root will find it."""
        self.dirty |= bits
        for node in self.ancestors():
            node.dirty_below |= bits

    def restyle(self, *features: str) -> None:
        """Note a change to what selectors test: a ".class", a ":state", an "[attribute" or ":children"."""
        self.changed.update(features)
        self.mark(STYLE)

    def set_attribute(self, name: str, value: str | None) -> None:
        """Set an attribute, `class` and `style` included, or with None remove it."""
        if self.attributes.get(name) == value:
            return
        if value is None:
            del self.attributes[name]
        else:
            self.attributes[name] = value
        if name == "class":
            before, self.classes = self.classes, tuple(dict.fromkeys((value or "").split()))
            self.restyle(*(f".{each}" for each in set(before) ^ set(self.classes)))
        elif name in ("disabled", "checked", "selected"):
            setattr(self, name, value is not None)
        elif name == "src":
            self.mark(LAYOUT | PAINT)
        self.restyle(f"[{name}")

    def set_class(self, name: str, on: bool) -> None:
        """Add or remove one class."""
        if on != (name in self.classes):
            names = [*self.classes, name] if on else [each for each in self.classes if each != name]
            self.set_attribute("class", " ".join(names) or None)

    def set_children(self, children: Iterable["Node"]) -> None:
        """Make these its children. Each must be new, or its child already, or taken from its parent first."""
        children = list(children)
        for child in self.children:
            child.parent = None
        self.children, self.elements = children, [child for child in children if not child.part]
        for index, child in enumerate(self.elements):
            child.index = index
        for child in children:
            child.parent = self
            self.dirty_below |= child.dirty | child.dirty_below
            if child.screen != self.screen:
                for node in child.walk():
                    node.screen = self.screen
        self.restyle(":children", ":empty")
        self.mark(LAYOUT | PAINT | CHILDREN)

    def append(self, child: "Node") -> "Node":
        """Add a last child, and return it."""
        self.set_children([*self.children, child])
        return child

    def add_part(self, name: str, text: str = "") -> "Node":
        """Add and return a widget's part, which `widget::name` styles. A part may hold parts."""
        part = Node(name, text=text, id=f"{self.id}::{name}")
        part.part, part.role, part.file, part.line = name, "part", self.file, self.line
        return self.append(part)


STATES = tuple(each.pseudo_class for each in vars(Node).values() if isinstance(each, _State))
