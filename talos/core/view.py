"""The point of view: cameras write it; characters, audio and the renderer read it."""

from talos.ecs import Handle, resource
from talos.math import Quat, Vec2, Vec3


@resource(name="talos.view")
class View:
    """An eye that looks along its own -Z."""

    position: Vec3 = Vec3(0, 5, 10)
    rotation: Quat = Quat.from_axis_angle(Vec3(1, 0, 0), -0.4)
    fov_y: float = 60.0  # degrees
    near: float = 0.1
    far: float = 500.0
    ortho_height: float = 0.0  # metres from bottom to top; 0 is a perspective view
    ortho_width: float = 0.0  # an orthographic view grows until this much fits across it too
    low: Vec2 = Vec2(0, 0)  # unless these two are equal, an orthographic picture is slid to lie between them
    high: Vec2 = Vec2(0, 0)
    inside: Handle = 0  # the entity through whose eyes it looks
    capture_cursor: bool = False  # the camera is steered by the mouse, and asks a window to hold the cursor
