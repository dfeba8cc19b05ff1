"""The cubes in Talos: moved by a system, and lit at each vertex. A frame includes tone mapping and reading it back."""

import json
import math
import tempfile
from pathlib import Path

import talos
from benchmarks.cubes import COLORS, FOV_Y, HEIGHT, PLACES, SIDE, SIZE, take_turns
from talos import Camera, Material, Mesh, Quat, Transform, Vec3


@talos.component
class Bob:
    phase: float = 0.0


@talos.system
def bob(t: Transform, b: Bob, dt: float) -> None:
    b.phase += dt
    t.position = Vec3(t.position.x, math.sin(b.phase), t.position.z)
    t.rotation = Quat.from_yaw(b.phase)


def plain_game() -> talos.Game:
    """Return an empty game with a flat sky, and no shadows or anti-aliasing."""
    meta = {"environment": {"sky": {"color": "#000"}}, "render": {"shadows": False, "antialias": "none"}}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cubes.scene.json")
        path.write_text(json.dumps({"format": 1, "meta": meta, "entities": []}), encoding="utf-8")
        return talos.load(path)


def main() -> None:
    with plain_game() as game:
        game.add_system(bob)
        game.spawn(Camera(fov_y=FOV_Y), position=(0, HEIGHT, 0), rotation=Quat.from_euler(-math.pi / 2, 0, 0))
        for n, (x, z) in enumerate(PLACES):
            mesh = Mesh("cube", Material(COLORS[n % 4], shading="vertex"))
            game.world.spawn(Transform((x, 0, z), scale=(SIDE,) * 3), mesh, Bob(n))

        def frame() -> object:
            game.step()
            return game.capture(*SIZE)

        take_turns(frame, frame)


if __name__ == "__main__":
    main()
