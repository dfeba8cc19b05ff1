"""Which of a project's files go to its players, and what those import."""

import ast
import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from talos.errors import TalosError
from talos.scene.project import PROJECT_FILE, Project, project_files
from talos.scene.reading import read_toml

_WORKSHOP = ("/tests", "/dist", "/build", "/out", "test_*.py", "*_test.py", "conftest.py", "*.pyc", "*.egg-info")
_SECRETS = (
    *("*.env", "*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.token"),
    *("id_rsa*", "id_ecdsa*", "id_ed25519*", "secrets.*", "credentials.*"),
)


@dataclass(frozen=True)
class Contents:
    """`files` are packed. `withheld` says why, for each file that its author might have expected among them."""

    files: list[str]
    withheld: dict[str, str]


def choose(project: Project, out: Path) -> Contents:
    """Sort a project's files. `out` is where exports go, resolved."""
    root, rules = project.root, project.export
    files, withheld = [], {}
    for name in project_files(root):
        path = root / name
        if name != PROJECT_FILE and (_matches(name, rules.exclude) or (out != root and out in path.parents)):
            continue
        wanted = _matches(name, rules.include)
        if not wanted and (_matches(name, _WORKSHOP) or _is_archive_of_an_export(path)):
            continue
        if not path.is_file():
            withheld[name] = "it is not a plain file"
        elif not path.resolve().is_relative_to(root):
            withheld[name] = "it is a link to a file outside the project"
        elif not wanted and _looks_secret(name, path.resolve().relative_to(root)):
            withheld[name] = (
                f"it looks like a secret; if players need it, list it in [export] include of {PROJECT_FILE}"
            )
        else:
            files.append(name)
    return Contents(files, withheld)


def _looks_secret(name: str, target: Path) -> bool:
    """A link is judged by what it leads to as well."""
    return _matches(name, _SECRETS) or _matches(target.as_posix(), (".*", *_SECRETS))


def _is_archive_of_an_export(path: Path) -> bool:
    return any(fnmatchcase(path.name, f"*-{kind}") for kind in ("linux-*.tar.gz", "macos-*.tar.gz", "windows-*.zip"))


def _matches(name: str, patterns: Iterable[str]) -> bool:
    """As in .gitignore: a pattern with a slash starts at the root, and a folder's match takes all that is in it."""
    path = PurePosixPath(name.lower())
    places = [f"/{each}" for each in (path, *path.parents[:-1])]
    for pattern in (each.lower().removeprefix("./").rstrip("/") for each in patterns):
        rooted = "/" in pattern
        wanted = f"/{pattern.lstrip('/')}" if rooted else pattern
        if any(fnmatchcase(each, wanted) for each in (places if rooted else path.parts)):
            return True
    return False


def copy(project: Project, files: Iterable[str], into: Path) -> None:
    """Write the players' copy of a project."""
    for name in files:
        (into / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(project.root / name, into / name)
    settings = into / PROJECT_FILE
    if not read_toml(settings).get("name"):  # it went by its folder, and its saves go by its name
        lines = settings.read_text("utf-8-sig").splitlines()
        others = [line for line in lines if line.partition("=")[0].strip() != "name"]
        settings.write_text("\n".join([f"name = {json.dumps(project.name, ensure_ascii=False)}", *others, ""]), "utf-8")


def imports_of(root: Path, files: Iterable[str]) -> set[str]:
    """Return what Python files import from outside their project. `from a import b` gives both `a` and `a.b`."""
    found = set()
    for name in (name for name in files if name.endswith(".py")):
        try:
            tree = ast.parse((root / name).read_bytes(), name)
        except (SyntaxError, ValueError, RecursionError) as error:
            place = f"{name}:{getattr(error, 'lineno', None) or 1}"
            cause = getattr(error, "msg", error)
            raise TalosError(f"{place}: {cause}; mend it, or list it in [export] exclude of {PROJECT_FILE}") from None
        found |= {module for module in _imported(tree) if not _is_local(module, (root, (root / name).parent))}
    return found


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name != "*")


def _is_local(module: str, folders: Iterable[Path]) -> bool:
    top = module.partition(".")[0]
    if top == "talos" or top in sys.stdlib_module_names:
        return False
    return any((folder / f"{top}.py").is_file() or any((folder / top).glob("*.py")) for folder in folders)
