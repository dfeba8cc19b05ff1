"""Levels of boxes, and plain numpy answers about the meshes that are baked from them."""

from itertools import product

import numpy as np
import pytest

from talos.nav.bake import Volume, bake
from talos.scene.navigation import NavSettings

CUBE = np.array([*product((-0.5, 0.5), repeat=3)])
SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
FACES = np.concatenate([SIDES[:, :3], SIDES[:, (0, 2, 3)]])


def placed(centre, size, yaw=0.0, tilt=0.0):
    (c, k), (s, t) = np.cos(np.radians([yaw, tilt])), np.sin(np.radians([yaw, tilt]))
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]]) @ [[k, -t, 0], [t, k, 0], [0, 0, 1]] * size
    matrix[:3, 3] = centre
    return matrix


class Level:
    def __init__(self):
        self.boxes, self.volumes = [], []

    def box(self, *place, **turns):
        self.boxes.append(placed(*place, **turns))
        return self

    def floor(self, side=12, y=0.0):
        return self.box((0, y - 0.1, 0), (side, 0.2, side))

    def area(self, area, *place, **turns):
        self.volumes.append(Volume(placed(*place, **turns), area))
        return self

    def bake(self, filled=True, cached=False, **settings):
        corners = np.array([(CUBE @ box[:3, :3].T + box[:3, 3])[FACES] for box in self.boxes]).reshape(-1, 3)
        solids = np.arange(len(corners) // 3) // len(FACES) if filled else None
        return Survey(bake(corners, np.arange(len(corners)), self.volumes, NavSettings(**settings), solids, cached))


class Survey:
    def __init__(self, mesh):
        self.mesh = mesh
        self.owners = np.repeat(np.arange(len(mesh.sizes)), np.diff(mesh.detail_starts))
        a, b, c = mesh.detail.transpose(1, 0, 2)
        self.spreads = np.cross(b - a, c - a)[:, 1] / 2  # each triangle's area, seen from above
        self.islands = np.arange(len(mesh.sizes))
        for _ in self.islands:
            beside = np.where(mesh.neighbours >= 0, self.islands[mesh.neighbours], self.islands[:, None]).min(axis=1)
            if (beside >= self.islands).all():
                break
            self.islands = np.minimum(self.islands, beside)

    def under(self, x, z):
        """The height and the polygon of each storey at a point, from the lowest up."""
        offsets = self.mesh.detail - (x + 1.3e-6, 0, z + 0.7e-6)
        weights = np.cross(np.roll(offsets, -1, 1), np.roll(offsets, -2, 1))[..., 1] / (2 * self.spreads[:, None])
        hits = np.flatnonzero((weights >= 0).all(axis=1))
        return sorted((weights[hit] @ offsets[hit, :, 1], self.owners[hit]) for hit in hits)

    def heights(self, x, z):
        return [round(height, 3) for height, _ in self.under(x, z)]

    def area_at(self, x, z, storey=0):
        return self.mesh.areas[self.under(x, z)[storey][1]]

    def joins(self, start, goal):
        """Whether the top storeys at two points are on one island."""
        return self.islands[self.under(*start)[-1][1]] == self.islands[self.under(*goal)[-1][1]]


@pytest.fixture
def level():
    return Level()
