"""Tools that read, write and list the project's own files."""

import ast
import os
import stat
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from talos.agents.host import Host
from talos.agents.jail import inside
from talos.agents.paging import Limit, Offset, page
from talos.agents.results import MOST_INLINE
from talos.agents.tool import Answer, Picture, tool
from talos.assets.files import at, read_bytes
from talos.assets.reading import read_json, read_text, read_toml
from talos.core.files import write_atomically
from talos.errors import TalosError

_PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif"}
_CLUTTER = ("__pycache__", "node_modules")

ProjectPath = Annotated[str, Meta(min_length=1, description="From the project's root, such as behaviors/door.py.")]


class Text(Struct, omit_defaults=True):
    path: str
    content: str
    length: int
    truncated: bool = False
    next_offset: int | None = None


class Written(Struct, omit_defaults=True):
    path: str
    bytes: int
    problem: str | None = None


class Files(Struct, omit_defaults=True):
    names: list[str]
    paths: list[str]
    types: list[str]
    count: int
    next_offset: int | None = None


@tool(read_only=True)
def read_project_file(
    host: Host, path: ProjectPath, offset: Offset = 0, limit: Annotated[int, Meta(ge=1, le=4_000_000)] = 50_000
) -> Text | Answer:
    """Read a text file of the project, or look at a PNG, JPEG or GIF. If `truncated`, read on from `next_offset`.

    Args:
        limit: The most characters to answer with.
    """
    project = host.editor.require_project()
    file = inside(project.root, path)
    if file.is_dir():
        raise TalosError(f'"{path}" is a folder; see what is in it with list_project_files')
    name = project.relative(project.file(path))
    with at(name):
        if media_type := _PICTURES.get(file.suffix.lower()):
            data = read_bytes(file, MOST_INLINE, "a picture that large cannot be shown")
            return Answer({"path": name, "bytes": len(data)}, [Picture(data, media_type)])
        text = _with_line_feeds(read_text(file))
    shown, rest = page(text, offset, limit)
    return Text(name, str(shown), len(text), rest is not None, rest)


@tool
def write_project_file(host: Host, path: ProjectPath, content: str) -> Written:
    """Write a text file in the project, whole and atomically, making its folders. It cannot be undone.

    Line ends become LF. A Python, JSON or TOML file that does not parse is still written, and `problem` says where.

    Args:
        content: All of the file's text.
    """
    project = host.editor.require_project()
    file = inside(project.root, path)
    if path.endswith(("/", "\\")) or (file.exists() and not file.is_file()):
        raise TalosError(f'"{path}" is a folder or a device; give the name of a file')
    if blocker := next((above for above in file.parents if above.is_file()), None):
        raise TalosError(f'"{project.relative(blocker)}" is a file, so "{path}" cannot be in it; choose another folder')
    mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else 0o666
    if not mode & stat.S_IWUSR:
        raise TalosError(f'"{path}" is read-only; make it writable, or write another file')
    data = _with_line_feeds(content).encode()
    write_atomically(file, data, mode=mode)
    name, clash = project.relative(file), None
    if host.editor.dirty and name == host.editor.scene:
        clash = (
            "the open scene has unsaved changes, and the tools go on using those; call open_scene with force=true "
            "to take this file, or save_scene with force=true to replace it"
        )
    return Written(name, len(data), _problem(file, data) or clash)


@tool(read_only=True)
def list_project_files(
    host: Host, dir: str = "", glob: str = "*", recursive: bool = False, offset: Offset = 0, limit: Limit = 200
) -> Files:
    """List a folder of the project, as the parallel lists `names`, `paths` and `types` ("file" or "dir").

    Args:
        dir: From the project's root; the root, if left out.
        glob: Such as "*.py". "**/*.py" and "scenes/*.json" look in the folders below. Hidden names need a leading dot.
        recursive: Look in the folders below too.
    """
    project = host.editor.require_project()
    folder = project_folder(project.root, dir)
    pattern = glob.replace("\\", "/") or "*"
    patterns = {pattern, pattern.replace("**/", "")}
    found = [
        each
        for each in entries(project.root, folder, recursive or "/" in pattern, hidden=pattern.startswith("."))
        for name in [each.relative_to(folder).as_posix() if "/" in pattern else each.name]
        if any(fnmatchcase(name, one) for one in patterns)
    ]
    shown, rest = page(found, offset, limit)
    types = ["dir" if each.is_dir() else "file" for each in shown]
    return Files([each.name for each in shown], [project.relative(each) for each in shown], types, len(found), rest)


def project_folder(root: Path, relative: str) -> Path:
    """Return a folder that the project has."""
    folder = inside(root, relative)
    if not folder.is_dir():
        raise TalosError(f'there is no folder "{relative}" in the project; list_project_files shows what there is')
    return folder


def entries(root: Path, folder: Path, deep: bool, hidden: bool = False) -> Iterator[Path]:
    """Yield what is in a folder, in order. Links out of the project are left out, and no link is walked."""
    for above, folders, files in os.walk(folder):
        names = [name for name in sorted(folders + files) if _listed(name, hidden)]
        found = [Path(above, name) for name in names]
        yield from (each for each in found if not each.is_symlink() or _stays_in(root, each))
        walked = set(folders) if deep else set()
        folders[:] = [each.name for each in found if each.name in walked and not (each / "pyvenv.cfg").exists()]


def _listed(name: str, hidden: bool) -> bool:
    # A name that is not Unicode could be neither sent nor asked for.
    return (
        name not in _CLUTTER and (hidden or not name.startswith(".")) and name == name.encode(errors="replace").decode()
    )


def _stays_in(root: Path, link: Path) -> bool:
    return Path(os.path.realpath(link)).is_relative_to(root) and link.exists()


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _problem(file: Path, data: bytes) -> str | None:
    try:
        if file.suffix == ".py":
            ast.parse(data)
        elif file.suffix in (".json", ".toml"):
            (read_json if file.suffix == ".json" else read_toml)(file)
    except SyntaxError as error:
        return f"line {error.lineno or 1}: {error.msg}"
    except (TalosError, ValueError, RecursionError, MemoryError) as error:
        return str(error)
    return None
