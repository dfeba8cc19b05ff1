"""Between the world and the screen. Screen positions run from (0, 0) at the top left to (1, 1) at the bottom right."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from talos.core.view import View

Floats = NDArray[np.float64]

_WIDEST = 2.4  # the aspect for which a spring arm leaves room


def near_radius(near: float, fov_y: float, aspect: float = _WIDEST) -> float:
    """Return how far the corners of a perspective view's near plane are from the eye."""
    return near * math.sqrt(1 + (1 + aspect * aspect) * math.tan(math.radians(fov_y) / 2) ** 2)


def axes(rotation: ArrayLike) -> Floats:
    """Return where a quaternion, or each of an array of them, takes +X, +Y and +Z: a row for each."""
    quaternion = np.asarray(rotation, np.float64)
    x, y, z, w = (quaternion / np.maximum(np.linalg.norm(quaternion, axis=-1, keepdims=True), 1e-12)).T
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
        [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
        [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


class Lens:
    """A view, and the shape of the picture taken through it.

    `jolt` shakes the picture: right and up by shares of its height, and anticlockwise by radians.
    """

    def __init__(self, view: View, aspect: float, jolt: tuple[float, float, float] = (0.0, 0.0, 0.0)) -> None:
        self.position = np.array(view.position, np.float64)
        self.right, self.up, back = axes(view.rotation)
        self.forward = -back
        self.near, self.far = view.near, view.far
        self.orthographic = view.ortho_height > 0 or view.ortho_width > 0
        # How far the picture reaches from its centre: in metres, or in perspective for each metre of depth.
        self.slope = math.tan(math.radians(view.fov_y) / 2)
        self.half_height = max(view.ortho_height, view.ortho_width / aspect) / 2 if self.orthographic else self.slope
        self.half_width = self.half_height * aspect
        self.aspect = aspect
        self.flat = self.orthographic and bool(self.forward[2] < -0.999)  # it faces the XY plane, as in a 2D game
        if self.orthographic and view.low != view.high:
            self._slide_between(np.array(view.low), np.array(view.high))
        if not self.orthographic and aspect > _WIDEST:  # a nearer plane fits in the same room
            self.near *= near_radius(1, view.fov_y) / near_radius(1, view.fov_y, aspect)
        if any(jolt):
            self._shake(*jolt)

    def matrix(self) -> Floats:
        """Return the matrix from world space to OpenGL's clip space."""
        rows = np.array([self.right / self.half_width, self.up / self.half_height, self.forward])
        x, y, depth = np.column_stack([rows, -rows @ self.position])
        one, near, far = np.array([0.0, 0, 0, 1]), self.near, self.far
        if self.orthographic:
            return np.array([x, y, (2 * depth - (far + near) * one) / (far - near), one])
        return np.array([x, y, ((far + near) * depth - 2 * far * near * one) / (far - near), depth])

    def ray(self, x: float, y: float) -> tuple[Floats, Floats]:
        """Return the origin and unit direction of the ray through a screen position."""
        offset = self.right * (2 * x - 1) * self.half_width + self.up * (1 - 2 * y) * self.half_height
        if self.orthographic:
            return self.position + offset, self.forward
        direction = self.forward + offset
        return self.position, direction / np.linalg.norm(direction)

    def project(self, point: ArrayLike) -> tuple[float, float] | None:
        """Return a point's screen position, which may be off the screen, or None if it is behind the camera."""
        offset = np.asarray(point, np.float64) - self.position
        if (depth := offset @ self.forward) <= 0:
            return None
        x, y = np.array([self.right / self.half_width, self.up / self.half_height]) @ offset
        scale = 2.0 if self.orthographic else 2.0 * depth
        return 0.5 + x / scale, 0.5 - y / scale

    def _slide_between(self, low: Floats, high: Floats) -> None:
        middle = (low + high) / 2
        play = np.maximum((high - low) / 2 - (self.half_width, self.half_height), 0)
        self.position[:2] = np.clip(self.position[:2], middle - play, middle + play)

    def _shake(self, right: float, up: float, roll: float) -> None:
        offset = (self.right * right + self.up * up) * 2 * self.half_height
        if self.orthographic:
            self.position += offset
        else:  # the eye turns and stays put, so that no shake can take it into a wall
            self.forward = (self.forward + offset) / np.linalg.norm(self.forward + offset)
        side = np.cross(self.forward, self.up * math.cos(roll) - self.right * math.sin(roll))
        self.right = side / np.linalg.norm(side)
        self.up = np.cross(self.right, self.forward)
