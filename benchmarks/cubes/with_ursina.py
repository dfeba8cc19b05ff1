"""The cubes in Ursina: an entity each, moved from one `update` loop, under its cheapest lit shader."""

import math

import ursina
from ursina.shaders import basic_lighting_shader

from benchmarks.cubes import COLORS, FOV_Y, HEIGHT, PLACES, SIDE, SIZE, take_turns
from benchmarks.cubes.with_panda3d import configure, screenshot


def main() -> None:
    configure()
    app = ursina.Ursina(window_type="offscreen", size=SIZE, vsync=False, development_mode=False, fullscreen=False)
    ursina.camera.position, ursina.camera.rotation_x = (0, HEIGHT, 0), 90
    app.cam.node().getLens().setMinFov(FOV_Y)
    cubes = [
        ursina.Entity(
            model="cube",
            scale=SIDE,
            position=(x, 0, z),
            color=ursina.Color(*COLORS[n % 4], 1),
            shader=basic_lighting_shader,
        )
        for n, (x, z) in enumerate(PLACES)
    ]
    time = 0.0

    def frame() -> None:
        nonlocal time
        time += 1 / 60
        for n, cube in enumerate(cubes):
            cube.y, cube.rotation_y = math.sin(time + n), math.degrees(time + n)
        app.step()

    take_turns(frame, lambda: screenshot(app))


if __name__ == "__main__":
    main()
