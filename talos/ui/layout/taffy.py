"""Taffy, which does flexbox, grid and block layout. Only this module calls it.

stretchable's own classes are 200 times slower than the extension beneath them, so this wraps the extension.
"""

import ctypes
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple

from talos.errors import TalosError
from talos.ui.layout.geometry import Edges

# The kinds of length, as the extension numbers them.
AUTO, POINTS, PERCENT, MIN_CONTENT, MAX_CONTENT, FRACTION = 0, 1, 2, 3, 4, 7

Rules = Mapping[str, object]  # a style, in the shape that the extension reads
Measure = Callable[[int, float], tuple[float, float]]


def _extension() -> Any:
    """Load the extension alone: its package takes a tenth of a second to import, and configures the root logger."""
    name = "stretchable.taffylib"
    if name not in sys.modules:
        package = find_spec("stretchable")
        spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
        if spec is None or spec.loader is None:
            raise TalosError("the UI needs the package stretchable, which is not installed; reinstall talos-engine")
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


_lib = _extension()
_release = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_DecRef", ctypes.pythonapi))


def _free(lent: list[object]) -> None:
    """Drop the reference that the extension forgets to each dict that it has passed to a callback.

    Otherwise a screen leaks 600 bytes each time a node is measured. The counts are compared with that of a dict that
    only the list holds, so a build without the fault is left alone.
    """
    lent.append({})
    counts = list(map(sys.getrefcount, lent))
    for each, count in zip(lent, counts, strict=True):
        if count == counts[-1] + 1:
            _release(each)


class Placed(NamedTuple):
    """A border box, from the corner of its parent's."""

    x: float
    y: float
    width: float
    height: float


class Tree:
    """Nodes by number. Taffy keeps each one's results, and works out again only what a change reaches."""

    def __init__(self) -> None:
        self._tree = _lib.init()
        self._read = _lib.PyLayout()
        _lib.disable_rounding(self._tree)
        weakref.finalize(self, _lib.free, self._tree)

    def create(self, rules: Rules) -> int:
        node: int = _lib.node_create(self._tree, rules)
        return node

    def drop(self, node: int) -> None:
        _lib.node_drop(self._tree, node)

    def restyle(self, node: int, rules: Rules) -> None:
        _lib.node_set_style(self._tree, node, rules)

    def set_measured(self, node: int, measured: bool) -> None:
        """Say whether a node with no children has content of its own, or that the content changed."""
        _lib.node_set_measure(self._tree, node, measured)

    def append(self, parent: int, children: Sequence[int]) -> None:
        for child in children:
            _lib.node_add_child(self._tree, parent, child)

    def truncate(self, parent: int, count: int, kept: int) -> None:
        """Of a node's `count` children, keep the first `kept`."""
        for index in range(count - 1, kept - 1, -1):
            _lib.node_remove_child_at_index(self._tree, parent, index)

    def compute(self, root: int, width: float, height: float, measure: Measure) -> None:
        """Lay out. `measure` takes a node and the width it may have: 0 asks for the least, and infinity the most."""
        lent: list[object] = []

        def ask(_width: float, _height: float, room: dict[str, Any], tall: object, node: int) -> tuple[float, float]:
            kind = room["dim"]
            most = room["value"] if kind == POINTS else 0.0 if kind == MIN_CONTENT else float("inf")
            size = measure(node, most) if node else (0.0, 0.0)
            lent.extend((room, tall))  # last, since a traceback would hold them too
            return size

        space = {"width": {"dim": POINTS, "value": width}, "height": {"dim": POINTS, "value": height}}
        _lib.node_compute_layout_with_measure(self._tree, root, space, ask)
        _free(lent)

    def placed(self, node: int) -> Placed:
        read = self._read
        _lib.node_get_layout(self._tree, node, read)
        return Placed(read.x, read.y, read.width, read.height)

    def edges(self, node: int) -> tuple[Edges, Edges, Edges]:
        """Return a node's border, padding and margin."""
        read = self._read
        _lib.node_get_layout(self._tree, node, read)
        return (
            Edges(read.border_top, read.border_right, read.border_bottom, read.border_left),
            Edges(read.padding_top, read.padding_right, read.padding_bottom, read.padding_left),
            Edges(read.margin_top, read.margin_right, read.margin_bottom, read.margin_left),
        )
