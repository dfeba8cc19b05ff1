"""Stand-ins for the art, sounds and screens that examples name and do not show."""

import json
import re
import shutil

from tests.manual.pages import ROOT

_PLATFORMER = ROOT / "talos/cli/templates/2d"
_ASSETS = {
    "hero": {"kind": "model", "path": "hero.glb"},
    **{
        name: {"kind": "sound", "path": "sounds/coin.ogg"}
        for name in ("theme", "jump", "fountain", "strings", "drums", "victory")
    },
}
_FILES = {
    ".glb": (ROOT / "games/courtyard/assets/hero.glb").read_bytes,
    ".png": (_PLATFORMER / "art/tiles.png").read_bytes,
    ".obj": lambda: b"v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n",
    ".hdr": lambda: b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + b"\x80" * 32,
    ".json": lambda: b"{}",
    ".ttf": lambda: _font().read_bytes(),
}
_NAMED = re.compile(rf'"([\w/-]+(?:{"|".join(map(re.escape, _FILES))}))"')


def supply(project, text):
    """Give a project each file that `text` names and it lacks. Return the assets that `text` names by id."""
    if '"art/' in text or '"maps/' in text:
        for folder in ("art", "maps"):
            shutil.copytree(_PLATFORMER / folder, project / folder, dirs_exist_ok=True)
    assets = {name: asset for name, asset in _ASSETS.items() if f'"{name}"' in text}
    for path in (project / name for name in _NAMED.findall(text + json.dumps(assets))):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_FILES[path.suffix]())
    return assets


def _font():
    import fontpkg

    return fontpkg.path("Noto Sans")
