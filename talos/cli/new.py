"""`talos new`: copies a starter project."""

import json
import shlex
import shutil
from pathlib import Path

import click

from talos.errors import TalosError

_TEMPLATES = Path(__file__).with_name("templates")
# Packaging leaves dotfiles out, so a template keeps this one under another name.
_RENAMED = {"gitignore": ".gitignore"}
_MAY_BE_THERE = {".git", ".venv", ".DS_Store"}


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--template",
    type=click.Choice(["3d", "2d"], case_sensitive=False),
    default="3d",
    show_default=True,
    help="An island to explore, or a side-on platformer.",
)
def new(folder: Path, template: str) -> None:
    """Make a small playable project, with a test.

    DIR must be new or empty: nothing is ever overwritten.
    """
    try:
        _create(folder, _TEMPLATES / template)
    except OSError as error:
        raise TalosError(f"{folder}: cannot make a project here ({error.strerror}); choose another folder") from None
    quoted = shlex.quote(str(folder))
    click.echo(f"Made a game in {folder}.\n\n  play it:  talos run {quoted}\n  test it:  python -m pytest {quoted}")


def _create(folder: Path, template: Path) -> None:
    if folder.exists() and (not folder.is_dir() or {each.name for each in folder.iterdir()} - _MAY_BE_THERE):
        raise TalosError(f"{folder} is there already, and is not an empty folder; give the project another name")
    folder.mkdir(parents=True, exist_ok=True)
    parts = {part: folder / _RENAMED.get(part.name, part.name) for part in template.iterdir()}
    try:
        for source, target in parts.items():
            _copy(source, target)
        settings = folder / "talos.toml"
        # A JSON string is a TOML string too, whatever quotes the folder's name has.
        name = json.dumps(click.format_filename(folder.resolve().name), ensure_ascii=False)
        settings.write_text(settings.read_text("utf-8").replace('"starter"', name, 1), "utf-8")
    except BaseException:  # half a project would block the next attempt
        for target in parts.values():
            shutil.rmtree(target, ignore_errors=True)
            target.unlink(missing_ok=True)
        raise


def _copy(source: Path, target: Path) -> None:
    """Copy contents alone: an installed package may be read-only, and a project must not be."""
    if source.is_file():
        shutil.copyfile(source, target)
    elif source.name != "__pycache__":
        target.mkdir()
        for part in source.iterdir():
            _copy(part, target / part.name)
