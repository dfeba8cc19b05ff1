"""Tools that list a project's assets, and bring new ones in."""

import os
from pathlib import Path

from msgspec import Struct

from talos.agents.companions import KINDS, kind_of, with_companions
from talos.agents.file_tools import entries, project_folder
from talos.agents.host import Host
from talos.agents.jail import inside
from talos.agents.paging import Limit, Offset, page
from talos.agents.tool import tool
from talos.core.files import write_atomically
from talos.errors import TalosError, suggest

_READ_FIRST = ("model", "texture", "envmap", "sound", "tilemap")


class Listed(Struct, omit_defaults=True):
    paths: list[str]
    kinds: list[str]
    count: int
    next_offset: int | None = None


class Imported(Struct, omit_defaults=True, rename="camel"):
    path: str
    asset_id: str
    kind: str
    companions: list[str] = []
    clips: list[str] = []
    warnings: list[str] = []


@tool(read_only=True)
def list_assets(host: Host, kind: str | None = None, dir: str = "", offset: Offset = 0, limit: Limit = 200) -> Listed:
    """List the project's assets, as the parallel lists `paths` and `kinds`. A component names an asset by its path.

    Args:
        kind: Only these: scene, prefab, material, model, texture, envmap, sound, font, shader, tilemap, screen, style,
            script or data.
        dir: Only under this folder.
    """
    if kind is not None and kind not in KINDS:
        raise TalosError(f'there is no kind of asset "{kind}"{suggest(kind, KINDS)}')
    project = host.editor.require_project()
    found = [
        (project.relative(path), its_kind)
        for path in entries(project.root, project_folder(project.root, dir), deep=True)
        if (its_kind := kind_of(path)) and kind in (None, its_kind) and path.is_file()
    ]
    shown, rest = page(sorted(found), offset, limit)
    return Listed([path for path, _ in shown], [its_kind for _, its_kind in shown], len(found), rest)


@tool(camel=True)
def import_asset(host: Host, source_path: str, target_dir: str = "assets", force: bool = False) -> Imported:
    """Copy a model, image, sound, font or map into the project, with the files that it refers to.

    One that the engine cannot read is refused. `assetId` is what a component names it by.

    Args:
        source_path: A file anywhere on the host's machine.
        target_dir: A folder of the project, made if need be.
        force: Replace files that are there already and differ.
    """
    project = host.editor.require_project()
    inside(project.root, target_dir)
    source = Path(os.path.abspath(os.path.expanduser(source_path)))  # noqa: PTH100, PTH111
    if not os.path.isfile(source):  # noqa: PTH113
        raise TalosError(f'there is no file "{source}"; give the whole path of one on the machine that runs the host')
    if (kind := kind_of(source)) is None:
        raise TalosError(
            f'"{source.name}" is not a kind of file that Talos reads; export models as .glb, images as .png, '
            "sounds as .ogg or .wav, and maps as .tmj"
        )
    files = with_companions(source)
    clips, warnings = _try_out(source, kind, list(files))
    copies = {
        inside(project.root, os.path.join(target_dir, os.path.relpath(path, source.parent))): data  # noqa: PTH118
        for path, data in files.items()
    }
    paths = [project.relative(path) for path in copies]
    for name, (path, data) in zip(paths, copies.items(), strict=True):
        if path.exists() and not (path.is_file() and (force or path.read_bytes() == data)):
            raise TalosError(
                f'the project has another "{name}" already; give another targetDir, or force to replace it'
            )
    _write_all(copies)
    return Imported(paths[0], paths[0], kind, paths[1:], clips, warnings)


def _try_out(source: Path, kind: str, files: list[Path]) -> tuple[list[str], list[str]]:
    """Read an asset where it lies, as a game would. Return its animations' names, and what is amiss but bearable."""
    from talos.assets.store import Assets

    if kind not in _READ_FIRST:
        return [], []
    assets = Assets(Path(os.path.commonpath([path.resolve().parent for path in files])))
    loaded = assets._load(assets._relative(source.resolve()), kind)
    flaws = assets._flaws()
    if kind == "texture" and flaws:
        raise TalosError(f"{flaws[0].removesuffix('; drawing without it')}; nothing was imported")
    return [clip.name for clip in loaded.clips] if kind == "model" else [], flaws


def _write_all(copies: dict[Path, bytes]) -> None:
    """Write the asset itself last, and take back the new files if one cannot be written."""
    new = [path for path in copies if not path.exists()]
    try:
        for path, data in reversed(copies.items()):
            write_atomically(path, data)
    except TalosError:
        for path in filter(Path.is_file, new):
            path.unlink()
        raise
