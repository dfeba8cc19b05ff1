"""Where evidence is written: inside the project, and never over a file of another kind."""

from collections.abc import Sequence
from pathlib import Path

from talos.agents.host import Host
from talos.agents.jail import inside
from talos.agents.tool import Answer, Picture
from talos.core.files import write_atomically
from talos.errors import TalosError

FOLDER = ".talos/evidence"


def output(host: Host, path: str, suffix: str) -> Path:
    """Return the file that a tool's `path` names, or refuse before any work is done."""
    file = inside(host.editor.require_project().root, path)
    if file.suffix.lower() != suffix or file.is_dir():
        raise TalosError(f'"{path}" is not the name of a {suffix} file; give one such as out/first{suffix}')
    return file


class Album:
    """The files of one call's pictures. With no `path` they are named for the tool, and the next call replaces them."""

    def __init__(self, host: Host, tool: str, path: str | None, inline: bool) -> None:
        self._inline = inline
        self._path = f"{FOLDER}/{tool}.png" if path is None else path
        self._host = host
        self._kept = path is not None or host.editor.project is not None  # a game can be attached to with no project
        if self._kept:
            output(host, self._path, ".png")

    def answer(self, value: dict[str, object], pictures: Sequence[bytes]) -> Answer:
        """Write the pictures, numbering them if they are several, and return them with `value`."""
        if self._kept:
            stem, suffix = self._path[:-4], self._path[-4:]
            paths = [self._path] if len(pictures) == 1 else [f"{stem}-{n + 1}{suffix}" for n in range(len(pictures))]
            for path, picture in zip(paths, pictures, strict=True):
                write_atomically(output(self._host, path, ".png"), picture)
            value = {"path": paths[0], **({"paths": paths} if len(paths) > 1 else {}), **value}
        return Answer(value, [Picture(picture) for picture in pictures] if self._inline else [])
