"""The scripts that make the art of the games and templates. README.md says how to use them."""

from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Each is a module here with a `FOLDER`, from the repository's root, and `files()`, which returns contents by name.
SCRIPTS = ("courtyard", "people", "pinball", "platformer", "racer", "sounds", "swarm")


def made_by(name: str) -> dict[Path, bytes]:
    """Run one script, and return what belongs in each of its files."""
    script = import_module(f"art.{name}")
    return {ROOT / script.FOLDER / file: content for file, content in script.files().items()}
