"""An `<img>`, whose natural size is that of its file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from talos.assets.files import locate, read_bytes
from talos.assets.images import Image, read_image
from talos.errors import TalosError
from talos.ui.node import LAYOUT, Node
from talos.ui.widget import Widget
from talos.ui.widgets.values import as_text

if TYPE_CHECKING:
    from pathlib import Path

    from talos.ui.ui import Ui

_LARGEST_FILE = 256 << 20


def read_picture(folder: Path, path: str) -> Image:
    """Return the image at a path from a project's folder, or raise `TalosError`."""
    return read_image(path, read_bytes(locate(folder.resolve(), path), _LARGEST_FILE))


class Picture(Widget):
    """A file that cannot be read has no size, and is noted among the UI's problems."""

    focusable = False

    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        self._measure(node.attributes.get("src"))

    def set(self, name: str, value: Any) -> bool:
        if name == "src":
            self._measure(None if value is None else as_text(self.node, name, value))
        return False  # the screen keeps the attribute, and sets it again on a restore

    def _measure(self, path: str | None) -> None:
        node = self.node
        node.natural_size = None
        node.mark(LAYOUT)
        if path:
            try:
                image = read_picture(self.ui.folder, path)
            except TalosError as error:
                self.ui.library.note(f'{node.file}:{node.line}: src="{path}": {error}')
            else:
                node.natural_size = image.width, image.height
