"""Keeps one screen's boxes up to date, doing again only what a change reaches."""

from talos.ui.css.style import INITIAL, Length, Style, Track
from talos.ui.layout.fonts import Fonts, shown_text
from talos.ui.layout.geometry import IDENTITY, Rect
from talos.ui.layout.placing import SCROLLING, Frame, place_children
from talos.ui.layout.rules import Areas, Size, Translation
from talos.ui.layout.slot import Slot
from talos.ui.layout.stacking import in_order, paint_order
from talos.ui.layout.taffy import Rules, Tree
from talos.ui.layout.text import Paragraphs, TextStyle
from talos.ui.node import CHILDREN, LAYOUT, Node

_MOST_STYLES = 1024  # that are remembered; a transition makes a new one each tick
_MOST_PASSES = 8  # each settles one level of calc() within calc()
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
        self._watched: dict[Node, Slot] = {}  # those that scroll or have a size of their own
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
        for node, slot in list(self._watched.items()):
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
                relink = node.style.display != "none" and (node.parent is None or node.parent in self._slots)
            elif node.dirty & CHILDREN or slot.structure != _structure(node):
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
        if slot.structure is None or style.grid_row_start.area or style.grid_column_start.area:
            slot.structure = _structure(node)
            self._update(node, slot)
        if node.part:  # a widget places its parts within itself, or on the screen
            absolute, fixed = parent, self._viewport
        holder = absolute if style.position == "absolute" else fixed if style.position == "fixed" else parent
        wanted[slot] = []
        if holder is parent or not _floats(style):
            slot.anchor = None
        else:
            rules = Translation(Style(position="absolute", align_self=style.align_self), (), None)
            slot.anchor = slot.anchor or self._create(None, rules)
            self._set_rules(slot.anchor, rules.rules)
            wanted[parent].append(slot.anchor)
            wanted[slot.anchor] = []
        # In a block, Taffy finds an absolute node's static position from its place among its siblings.
        wanted[holder].append(slot)
        if slot.run is not None:
            wanted[slot.run] = []
        if not node.children:
            return
        if style.position != "static" or style.transform or parent is self._viewport:
            absolute = slot
        run = slot.run
        for child in in_order(node):
            if run is not None and (style.display == "block" or child.style.order >= 0):
                wanted[slot].append(run)
                run = None
            self._link(child, slot, absolute, slot if style.transform else fixed, wanted)
        if run is not None:
            wanted[slot].append(run)

    def _update(self, node: Node, slot: Slot) -> None:
        """Take in a node's style and text."""
        style = slot.style = node.style
        slot.natural, slot.reach = node.natural_size, None
        slot.translation, text_style = self._translate(node)
        self._set_rules(slot, slot.translation.rules)
        watched = style.overflow_x in SCROLLING or style.overflow_y in SCROLLING or node.tag == "img" or slot.natural
        for group, belongs in ((self._watched, watched), (self._mixed, slot.translation.mixed)):
            if belongs:
                group[node] = slot
            else:
                group.pop(node, None)

        before, text = slot.paragraphs, shown_text(node.text, style) if node.text else ""
        if not _has_text(node):
            slot.paragraphs = None
        elif before is None or before.text != text or before.style != text_style:
            slot.paragraphs = Paragraphs(text, text_style)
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
        for _ in range(_MOST_PASSES):
            self._tree.compute(self._viewport.handle, width, height, self._measure)
            self._read(self._viewport)
            for node, slot in self._mixed.items():
                holder = slot.parent or self._viewport
                outer = holder.padding_size if node.style.position in ("absolute", "fixed") else holder.content_size
                column = holder.style.flex_direction.startswith("column")
                exact = Translation(node.style, _areas(node), slot.natural, outer, slot.content_size, column=column)
                self._set_rules(slot, exact.rules)
            if not self._viewport.unread:
                break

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
        slot.unread, slot.unplaced, slot.reach = False, True, None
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
        if slot.node is not None:
            slot.node.box = None
            for group in (self._slots, self._watched, self._mixed):
                group.pop(slot.node, None)


def _filling(width: float, height: float) -> Rules:
    """Return the viewport's rules: one cell, which a screen with no size of its own fills."""
    wide, tall = Length(width), Length(height)
    columns, rows = (Track(wide, wide),), (Track(tall, tall),)
    style = Style(display="grid", width=wide, height=tall, grid_template_columns=columns, grid_template_rows=rows)
    return Translation(style, (), None).rules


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
    named = node.style.grid_row_start.area or node.style.grid_column_start.area
    return node.parent.style.grid_template_areas if named and node.parent is not None else ()
