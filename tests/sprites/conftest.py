"""A project with a sheet and a tileset, and short ways to write maps."""

import numpy as np
import pytest
from PIL import Image

# Every pixel differs, so a picture shows which texel went where. It is four by two pictures of 4 by 4.
_Y, _X = np.mgrid[:8, :16]
PIXELS = np.dstack([_X * 16 + 7, _Y * 32 + 3, (_X * 37 + _Y * 91) % 256, np.full_like(_X, 255)]).astype(np.uint8)
TILESET = {"name": "set", "image": "../art/all.png", "tilewidth": 4, "tileheight": 4, "columns": 4, "tilecount": 8}
ANIMATIONS = {
    "walk": {"frames": [1, 2, 3], "fps": 10},
    "wave": {"frames": [4, 5, 6], "fps": 10, "mode": "pingpong"},
    "fall": {"frames": [6, 7], "durations": [0.05, 0.2], "mode": "once"},
    "rise": {"frames": [7, 6], "fps": 10, "mode": "once", "next": "walk"},
}


class Studio:
    def __init__(self, project):
        self.project = project
        self.image("all", PIXELS)
        self.sheet()

    @staticmethod
    def picture(number):
        return PIXELS[number // 4 * 4 :, number % 4 * 4 :][:4, :4, :3]

    @staticmethod
    def marks(**properties):
        return [{"name": name, "value": value} for name, value in properties.items()]

    def image(self, name, pixels):
        (self.project.root / "art").mkdir(exist_ok=True)
        Image.fromarray(np.asarray(pixels, np.uint8)).save(self.project.root / "art" / f"{name}.png")

    def sheet(self, name="hero", **keys):
        usual = {"image": "all.png", "frameSize": [4, 4], "pixelsPerMeter": 4, "animations": ANIMATIONS}
        self.project.write(f"art/{name}.json", usual | keys)

    def tiles(self, rows, name="ground", **keys):
        """Return a tile layer, from rows of ids or of digits."""
        data = [0 if cell == "." else int(cell) for row in rows for cell in row]
        return {"type": "tilelayer", "name": name, "width": len(rows[0]), "height": len(rows), "data": data} | keys

    def objects(self, *objects, name="things", **keys):
        numbered = [{"id": id} | each for id, each in enumerate(objects, 1)]
        return {"type": "objectgroup", "name": name, "objects": numbered} | keys

    def map(self, *layers, tiles=(), name="level", **keys):
        tileset = TILESET | {"firstgid": 1, "tiles": tiles}
        usual = {"tilewidth": 4, "tileheight": 4, "orientation": "orthogonal", "tilesets": [tileset], "layers": layers}
        self.project.write(f"maps/{name}.tmj", usual | keys)
        return self.project.entity("level", tilemap={"asset": f"maps/{name}.tmj"})

    def start(self, *entities, physics="rapier-2d", **meta):
        self.project.scene(*entities, physics=physics, **meta)
        return self.project.load(strict=True)


@pytest.fixture
def studio(project):
    return Studio(project)
