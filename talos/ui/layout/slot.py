"""What layout remembers of a node from one time to the next."""

from talos.ui.css.style import INITIAL, Style
from talos.ui.layout.box import Box
from talos.ui.layout.geometry import Edges
from talos.ui.layout.rules import Size, Translation
from talos.ui.layout.taffy import Placed, Rules
from talos.ui.layout.text import Paragraphs, TextBlock
from talos.ui.node import Node


class Slot:
    """A node of Taffy's tree. That differs from the screen's: an absolute node is a child of its containing block.

    A slot with no node is the viewport, a `run` or an `anchor`.
    """

    def __init__(self, handle: int, node: Node | None, translation: Translation) -> None:
        self.handle, self.node = handle, node
        self.translation = translation
        self.rules: Rules = translation.rules  # what Taffy holds
        self.style: Style = INITIAL
        self.structure: object = None  # if this changes, so may the tree of slots or the paint order
        self.natural: Size | None = None
        self.parent: Slot | None = None
        self.children: list[Slot] = []
        self.run: Slot | None = None  # the room for its text, if it has children too
        self.anchor: Slot | None = None  # where an absolute node would have been in its parent
        self.paragraphs: Paragraphs | None = None
        self.inlines: list[Node] = []  # the children that flow in its text, and have no slots
        self.measured = False

        self.placed = Placed(0.0, 0.0, -1.0, -1.0)
        self.border = self.padding = self.margin = Edges()
        self.reach: Size | None = None  # of its content, from its corner, once asked for
        self.block: TextBlock | None = None
        self.setting: Size | None = None  # the corner of `block` from its own, once asked for
        self.box: Box | None = None
        self.scroll = 0.0, 0.0  # the node's, when it was placed
        self.where: object = None  # all that its box took from its ancestors

        self.unread = True  # Taffy may have new results for it or its children
        self.unplaced = True  # its box, or one below, must be made again

    def touch(self, *, resized: bool) -> None:
        """Note a change, where a walk from the viewport will find it."""
        slot: Slot | None = self
        while slot is not None:
            slot.unplaced = True
            slot.unread |= resized
            slot = slot.parent

    @property
    def padding_size(self) -> Size:
        top, right, bottom, left = self.border
        return self.placed.width - left - right, self.placed.height - top - bottom

    @property
    def content_size(self) -> Size:
        (width, height), (top, right, bottom, left) = self.padding_size, self.padding
        return max(0.0, width - left - right), max(0.0, height - top - bottom)
