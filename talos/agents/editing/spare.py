"""A copy of unsaved work on disk, kept up after every edit, so that a host that is killed or crashes loses none."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from talos.agents.editing.buffer import Json, JsonFile
from talos.agents.editing.checker import UNTITLED
from talos.agents.editing.layout import rewrite
from talos.core.files import write_atomically

RESCUED = ".talos/unsaved"
_FEW = 300  # objects, which are quickly laid out as their scene is


class Spare:
    """`path` is this host's file under `RESCUED`, while it has one."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self._held: Json | None = None

    def keep(self, root: Path, like: JsonFile | None, document: Json, last: bool = False) -> Path:
        """Write `document`, laid out as `like` is. A large one takes the time for that only when it is the `last`."""
        if self.path is None:
            stem = Path(like.name if like else UNTITLED).name.partition(".")[0]
            paths = (JsonFile(root, f"{RESCUED}/{stem}-{number}.scene.json").path for number in count(1))
            self.path = next(path for path in paths if not path.exists())
        if last or document is not self._held:
            if last or len(document.get("entities", ())) <= _FEW:
                content = rewrite(((like and like.known) or b"").decode(), document).encode()
            else:
                content = msgspec.json.encode(document)
            write_atomically(self.path, content)
            self._held = document
        return self.path

    def drop(self) -> None:
        """Remove the copy, of work that has been saved, undone or given up."""
        if self.path is not None:
            with suppress(OSError):
                self.path.unlink()
        self.path = self._held = None
