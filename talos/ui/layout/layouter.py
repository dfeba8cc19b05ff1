"""Keeps one screen's boxes up to date, doing again only what a change reaches."""

from functools import lru_cache

from msgspec.structs import replace

from talos.ui.css.style import INITIAL, Length, Style, Track
from talos.ui.layout.fonts import Fonts, shown_text
from talos.ui.layout.geometry import IDENTITY, Rect
from talos.ui.layout.placing import Frame, place_children, scrolls
from talos.ui.layout.rules import Areas, Size, Translation
from talos.ui.layout.slot import Slot
from talos.ui.layout.stacking import in_order, paint_order
from talos.ui.layout.taffy import Rules, Tree
from talos.ui.layout.text import Paragraphs, TextStyle
from talos.ui.node import CHILDREN, LAYOUT, Node
from talos.ui.tags import PHRASES

_MOST_STYLES = 1024  # that are remembered; a transition makes a new one each tick
_MOST_TEXTS = 256
_MOST_PASSES = 8  # each settles one level of calc() within calc(), or of grids that repeat their columns
_PLAIN = Translation(INITIAL, (), None)


class Layouter:
    """Lays out one screen. The boxes depend only on the nodes and the viewport, never on earlier layouts."""

    def __init__(self, fonts: Fonts | None = None) -> None:
        self.order: list[Node] = []  # the displayed nodes, from back to front
        self._fonts = fonts or Fonts()
        self._tree = Tree()
        self._handles: dict[int, Slot] = {}
        self._slots: dict[Node, Slot] = {}
        self._viewport = self._create(None, _PLAIN)
        self._root: Node | None = None
        self._view = 0.0, 0.0, 0.0
        self._styles: dict[int, tuple[Style, Translation, TextStyle]] = {}
        self._measured = lru_cache(_MOST_TEXTS)(Paragraphs)  # the rows of a list say much the same
        self.watched: dict[Node, Slot] = {}  # those that scroll or have a size of their own
        self._mixed: dict[Node, Slot] = {}

    def lay_out(self, root: Node, viewport: tuple[float, float], scale: float = 1.0) -> bool:
        """Set `box` on each styled node, for a viewport in device pixels. Return whether there was anything to do."""
        top = self._viewport
        width, height = viewport[0] / scale, viewport[1] / scale
        if (width, height, scale) != self._view:
            self._view = width, height, scale
            self._set_rules(top, _filling(width, height))
            top.touch(resized=False)
        relink = root is not self._root
        if (root.dirty | root.dirty_below) & LAYOUT:
            relink |= self._follow_marks(root)
        if relink:
            self._relink(root)
        for node, slot in list(self.watched.items()):
            if node.natural_size != slot.natural:
                self._update(node, slot)
            if node.scroll != slot.scroll:
                slot.scroll = node.scroll
                slot.touch(resized=False)
        if not top.unplaced:
            return False
        if top.unread:
            self._compute(width, height)
        top.unplaced = False
        place_children(top, 0.0, 0.0, Frame(IDENTITY, Rect(0.0, 0.0, width, height), None, scale))
        return True

    def _follow_marks(self, node: Node) -> bool:
        """Take in what changed at and below a node, and say whether the tree of slots must be made again."""
        relink = False
        if node.dirty & LAYOUT:
            slot = self._slots.get(node)
            if slot is None:
                shown = node.style.display != "none" or node.box is not None
                relink = shown and (node.parent is None or node.parent in self._slots)
            elif node.dirty & CHILDREN or slot.inlines or slot.structure != _structure(node):
                slot.structure, relink = None, True
            else:
                self._update(node, slot)
        if node.dirty_below & LAYOUT:
            for child in node.children:
                if (child.dirty | child.dirty_below) & LAYOUT:
                    relink |= self._follow_marks(child)
        node.dirty &= ~(LAYOUT | CHILDREN)
        node.dirty_below &= ~(LAYOUT | CHILDREN)
        return relink

    def _relink(self, root: Node) -> None:
        """Make Taffy's tree match the displayed nodes, keeping what it knows of those that stay."""
        wanted: dict[Slot, list[Slot]] = {self._viewport: []}
        self._root, self.order = root, []
        if root.style.display != "none":
            self._link(root, self._viewport, self._viewport, self._viewport, wanted)
            self.order = paint_order(root)
        changed = [(slot, children) for slot, children in wanted.items() if children != slot.children]
        # All leave before any joins, since Taffy forgets the parent of a node that leaves, whichever that is.
        for slot, children in changed:
            pairs = enumerate(zip(children, slot.children, strict=False))
            kept = next((index for index, (new, old) in pairs if new is not old), len(children))
            self._tree.truncate(slot.handle, len(slot.children), kept)
            del slot.children[kept:]
        for slot in [slot for slot in self._handles.values() if slot not in wanted]:
            self._drop(slot)
        for slot, children in changed:
            joining = children[len(slot.children) :]
            self._tree.append(slot.handle, [child.handle for child in joining])
            slot.children = children
            for child in joining:
                child.parent = slot
        for slot, _ in changed:
            slot.touch(resized=True)
        self._viewport.touch(resized=False)

    def _link(self, node: Node, parent: Slot, absolute: Slot, fixed: Slot, wanted: dict[Slot, list[Slot]]) -> None:
        """List a node as the child of its containing block: `parent`, `absolute` or `fixed`, as its position says."""
        style, slot = node.style, self._slots.get(node)
        if slot is None:
            slot = self._slots[node] = self._create(node, self._translate(node)[0])
        children = in_order(node) if node.children else []
        inlines = _inlines(node, children)
        if slot.structure is None or inlines or slot.inlines or _names_area(style):
            for inline in slot.inlines:
                inline.box = None
            slot.structure, slot.inlines = _structure(node), inlines
            self._update(node, slot)
        if node.part:  # a widget places its parts within itself, or on the screen
            absolute, fixed = parent, self._viewport
        holder = absolute if style.position == "absolute" else fixed if style.position == "fixed" else parent
        wanted[slot] = []
        if holder is parent or not _floats(style):
            slot.anchor = None
        else:
            point = Translation(Style(position="absolute", align_self=style.align_self), (), None)
            slot.anchor = slot.anchor or self._create(None, point)
            self._set_rules(slot.anchor, point.rules)
            wanted[parent].append(slot.anchor)
            wanted[slot.anchor] = []
        wanted[holder].append(slot)
        if style.position != "static" or style.transform or parent is self._viewport:
            absolute = slot
        for child in children:
            if not inlines or child.part not in ("", "text"):
                self._link(child, slot, absolute, slot if style.transform else fixed, wanted)
        if slot.run is not None:
            earlier = sum(each.style.order < 0 for each in wanted[slot]) if style.display != "block" else 0
            wanted[slot].insert(earlier, slot.run)
            wanted[slot.run] = []

    def _update(self, node: Node, slot: Slot) -> None:
        """Take in a node's style and text."""
        style = slot.style = node.style
        slot.natural, slot.reach, slot.setting = node.natural_size, None, None
        slot.translation, text_style = self._translate(node)
        self._set_rules(slot, slot.translation.rules)
        watched = scrolls(style) or node.tag == "img" or slot.natural
        self.watched.pop(node, None)
        self._mixed.pop(node, None)
        if watched:
            self.watched[node] = slot
        if slot.translation.mixed:
            self._mixed[node] = slot

        before = slot.paragraphs
        slot.paragraphs = self._paragraphs(node, slot, text_style) if slot.inlines or _has_text(node) else None
        slot.run = (slot.run or self._create(None, _PLAIN)) if slot.paragraphs and node.children else None
        holder = slot.run or slot
        measured = slot.paragraphs is not None or slot.natural is not None
        if slot.paragraphs is not before or holder.measured != measured:
            holder.measured = measured
            if slot.run is not None:
                slot.run.paragraphs = slot.paragraphs
            self._tree.set_measured(holder.handle, measured)
            holder.touch(resized=True)
        slot.touch(resized=False)

    def _paragraphs(self, node: Node, slot: Slot, style: TextStyle) -> Paragraphs:
        """Return a node's text, measured. It is the object that the slot holds, if nothing about it changed."""
        last = len(slot.inlines) - 1
        runs = tuple(
            # No run may be empty, as one of nothing but spaces would be at an end.
            (shown_text(each.text, each.style, first=not at, last=at == last) or "\u200b", self._translate(each)[1])
            for at, each in enumerate(slot.inlines)
        )
        text = "".join(text for text, _ in runs) if runs else shown_text(node.text, node.style)
        before = slot.paragraphs
        if before is not None and (before.text, before.style, before.runs) == (text, style, runs):
            return before
        return self._measured(text, style, runs)

    def _translate(self, node: Node) -> tuple[Translation, TextStyle]:
        style = node.style
        known = self._styles.get(id(style))
        if known is None:
            if len(self._styles) >= _MOST_STYLES:
                self._styles.clear()
            # It holds the style, so that no other can come to have the same id.
            known = self._styles[id(style)] = style, Translation(style, (), None), self._fonts.text_style(style)
        areas = _areas(node)
        return Translation(style, areas, node.natural_size) if areas or node.natural_size else known[1], known[2]

    def _compute(self, width: float, height: float) -> None:
        # Starting from the percentages each time keeps the last layout from affecting this one.
        for slot in self._mixed.values():
            self._set_rules(slot, slot.translation.rules)
        bounded: dict[Node, Style] = {}
        for _ in range(_MOST_PASSES):
            self._tree.compute(self._viewport.handle, width, height, self._measure)
            self._read(self._viewport)
            self._refine(bounded)
            if not self._viewport.unread:
                waiting = {node for node, slot in self._mixed.items() if slot.translation.unbounded} - bounded.keys()
                if not waiting:
                    break
                # Outermost first, since a grid's columns decide the width of one within it.
                bounded |= {n: _bounded(self._mixed[n]) for n in waiting if waiting.isdisjoint(n.ancestors())}
                self._refine(bounded)

    def _refine(self, bounded: dict[Node, Style]) -> None:
        """Give Taffy the lengths that could be worked out only from a layout."""
        for node, slot in self._mixed.items():
            holder, style = slot.parent or self._viewport, bounded.get(node, node.style)
            outer = holder.padding_size if style.position in ("absolute", "fixed") else holder.content_size
            column = holder.style.flex_direction.startswith("column")
            exact = Translation(style, _areas(node), slot.natural, outer, slot.content_size, column=column)
            self._set_rules(slot, exact.rules)

    def _measure(self, handle: int, room: float) -> Size:
        slot = self._handles[handle]
        paragraphs = slot.paragraphs
        if paragraphs is None:
            return slot.natural or (0.0, 0.0)
        if room >= paragraphs.widest:
            return paragraphs.widest, paragraphs.least_height
        width = max(room, paragraphs.narrowest)
        return width, paragraphs.height(room or width)

    def _read(self, slot: Slot) -> None:
        """Fetch Taffy's results, but not for the inside of a node that is unchanged and has kept its size."""
        placed, before = self._tree.placed(slot.handle), slot.placed
        slot.placed = placed
        same_size = placed[2:] == before[2:]
        if same_size and not slot.unread and not slot.translation.relative:
            return
        edges = self._tree.edges(slot.handle)
        if same_size and not slot.unread and edges == (slot.border, slot.padding, slot.margin):
            return
        slot.border, slot.padding, slot.margin = edges
        slot.unread, slot.unplaced, slot.reach, slot.setting = False, True, None, None
        for child in slot.children:
            self._read(child)

    def _set_rules(self, slot: Slot, rules: Rules) -> None:
        if rules is not slot.rules and rules != slot.rules:
            slot.rules = rules
            self._tree.restyle(slot.handle, rules)
            slot.touch(resized=True)

    def _create(self, node: Node | None, translation: Translation) -> Slot:
        slot = Slot(self._tree.create(translation.rules), node, translation)
        self._handles[slot.handle] = slot
        return slot

    def _drop(self, slot: Slot) -> None:
        self._tree.drop(slot.handle)
        del self._handles[slot.handle]
        for inline in slot.inlines:
            inline.box = None
        if slot.node is not None:
            slot.node.box = None
            for group in (self._slots, self.watched, self._mixed):
                group.pop(slot.node, None)


def _filling(width: float, height: float) -> Rules:
    """Return the viewport's rules: one cell, which a screen with no size of its own fills."""
    wide, tall = Length(width), Length(height)
    columns, rows = (Track(wide, wide),), (Track(tall, tall),)
    style = Style(display="grid", width=wide, height=tall, grid_template_columns=columns, grid_template_rows=rows)
    return Translation(style, (), None).rules


def _bounded(slot: Slot) -> Style:
    """Return a slot's style, with the width that it has come to as its greatest."""
    width = slot.content_size[0] if slot.style.box_sizing == "content-box" else slot.placed.width
    return replace(slot.style, max_width=Length(width))


def _structure(node: Node) -> object:
    style = node.style
    placing = style.display, style.position, bool(style.transform), _floats(style), style.align_self
    return placing, style.order, style.z_index, style.grid_template_areas, _has_text(node)


def _floats(style: Style) -> bool:
    """Say whether there is an axis along which no inset holds a node."""
    return (style.left is None and style.right is None) or (style.top is None and style.bottom is None)


def _has_text(node: Node) -> bool:
    """An empty field still has a line, for its caret."""
    return bool(node.text or (node.part and not node.children and node.style.white_space in ("pre", "pre-wrap")))


def _areas(node: Node) -> Areas:
    return node.parent.style.grid_template_areas if node.parent is not None and _names_area(node.style) else ()


def _names_area(style: Style) -> bool:
    return bool(style.grid_row_start.area or style.grid_column_start.area)


def _inlines(node: Node, children: list[Node]) -> list[Node]:
    """Return a block's children if they are words among phrases, such as `Press <b>E</b>`, which flow as one text."""
    if not children or node.style.display != "block" or node.text or node.part:
        return []
    own = [child for child in children if child.part in ("", "text")]
    flows = any(child.tag == "text" for child in own) and all(
        child.tag in PHRASES
        and child.style.display == "block"
        and child.style.position == "static"
        and not child.children
        for child in own
    )
    return own if flows else []
