"""A document that is open: the file that it came from, and its undo history."""

from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

from talos.agents.editing.layout import rewrite, same
from talos.agents.jail import inside
from talos.assets.files import at, locate, read_bytes
from talos.assets.reading import MAX_BYTES, read_json, versioned
from talos.core.files import write_atomically
from talos.errors import TalosError

Json = dict[str, Any]  # never changed in place, so that the steps of a history share all that they have in common
UNDO_STEPS = 200


class JsonFile:
    """A JSON file of the project, which may not exist yet, and what it held when it was last read or written."""

    def __init__(self, root: Path, relative: str, example: str = "scenes/level.scene.json") -> None:
        self.root, self.path = root, inside(root, relative)
        self.name = self.path.relative_to(root).as_posix()
        if self.path.suffix != ".json" or self.path.is_dir():
            raise TalosError(f'"{relative}" is not a .json file; give a path such as "{example}"')
        self.known: bytes | None = None

    def read(self) -> tuple[Any, bytes | None]:
        """Return its JSON and its bytes, which the caller makes `known` if it takes them up."""
        path = locate(self.root, self.name)
        content = self._content()  # first, so that a write between the two counts as a change
        with at(self.name):
            return versioned(read_json(path)), content

    @property
    def changed(self) -> bool:
        """Whether something else has written it since."""
        return self._content() not in (None, self.known)

    def save(self, value: Json, force: bool, like: "JsonFile | None" = None) -> None:
        """Write `value` atomically, laid out as the file was, or as `like` was."""
        inside(self.root, self.name)  # a folder on the way may have become a link
        if not force and self.changed:
            cause = "exists already" if self.known is None else "has changed on disk since it was opened"
            raise TalosError(
                f"{self.name} {cause}, and was left as it is; pass force=true to overwrite it, "
                "or save under another path"
            )
        content = rewrite(((like or self).known or b"").decode(), value).encode()
        if len(content) > MAX_BYTES:
            raise TalosError(f"{self.name} would be over {MAX_BYTES >> 20} MiB, and could not be loaded; split it")
        if content != self._content():
            write_atomically(self.path, content, mode=self.path.stat().st_mode & 0o777 if self.path.exists() else 0o666)
        self.known = content

    def _content(self) -> bytes | None:
        with at(self.name):
            return read_bytes(self.path, MAX_BYTES) if self.path.exists() else None


class _Step(NamedTuple):
    label: str
    document: Json


class Buffer:
    """A document, the version of it that was last saved, and the steps that led to it."""

    def __init__(self, document: Json) -> None:
        self.document = self.saved = document
        self.past: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self.future: list[_Step] = []

    @property
    def dirty(self) -> bool:
        """Whether it differs from what was saved. Undoing back to that makes it clean again."""
        return not same(self.document, self.saved)

    def commit(self, label: str, document: Json) -> None:
        """Make `document` the current one, as one step. An edit that changes nothing is no step."""
        if not same(document, self.document):
            self.past.append(_Step(label, self.document))
            self.document, self.future = document, []

    def undo(self) -> str:
        """Take back the last step, and return its label."""
        if not self.past:
            raise TalosError("there is nothing to undo; a history starts when its file is opened or changes on disk")
        label, document = self.past.pop()
        self.future.append(_Step(label, self.document))
        self.document = document
        return label

    def redo(self) -> str:
        """Make the step that was last taken back again, and return its label."""
        if not self.future:
            raise TalosError("there is nothing to redo; only the steps undone since the last edit can be")
        label, document = self.future.pop()
        self.past.append(_Step(label, self.document))
        self.document = document
        return label
