"""The cubes in Panda3D: a node each, moved by one call from a loop, and lit at each vertex."""

import math

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d import core

from benchmarks.cubes import COLORS, FOV_Y, HEIGHT, PLACES, SIDE, SIZE, take_turns
from talos.assets.shapes import built_in


def configure() -> None:
    core.loadPrcFileData("", f"win-size {SIZE[0]} {SIZE[1]}\nsync-video 0\naudio-library-name null")


def screenshot(base: ShowBase) -> np.ndarray:
    texture = base.win.getScreenshot()
    return np.frombuffer(texture.getRamImageAs("RGB"), np.uint8).reshape(texture.getYSize(), texture.getXSize(), 3)


def cube() -> core.NodePath:
    geometry = built_in("cube")
    vertices = core.GeomVertexData("cube", core.GeomVertexFormat.getV3n3(), core.Geom.UHStatic)
    vertices.modifyArrayHandle(0).copyDataFrom(geometry.vertices)
    triangles = core.GeomTriangles(core.Geom.UHStatic)
    for corners in geometry.triangles.tolist():
        triangles.addVertices(*corners)
    geom, node = core.Geom(vertices), core.GeomNode("cube")
    geom.addPrimitive(triangles)
    node.addGeom(geom)
    return core.NodePath(node)


def main() -> None:
    configure()
    base = ShowBase(windowType="offscreen")
    base.disableMouse()
    base.camera.setPosHpr(0, 0, HEIGHT, 0, -90, 0)
    base.camLens.setMinFov(FOV_Y)
    sun = base.render.attachNewNode(core.DirectionalLight("sun"))
    sun.setHpr(30, -60, 0)
    base.render.setLight(sun)
    shape, nodes = cube(), []
    for n, (x, y) in enumerate(PLACES):
        node = shape.copyTo(base.render)
        node.setScale(SIDE)
        node.setColor(*COLORS[n % 4], 1)
        nodes.append((node, x, y))
    time = 0.0

    def frame() -> None:
        nonlocal time
        time += 1 / 60
        for n, (node, x, y) in enumerate(nodes):
            node.setPosHpr(x, y, math.sin(time + n), math.degrees(time + n), 0, 0)
        base.taskMgr.step()

    take_turns(frame, lambda: screenshot(base))


if __name__ == "__main__":
    main()
