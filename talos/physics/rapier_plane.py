"""The backend on Rapier, in two dimensions: a 3D world in which everything lies on z = 0."""

import numpy as np
import rapier3d as rp
from numpy.typing import NDArray

from talos.math import Vec3
from talos.physics.backend import BodySpec, Motion, Pose, Triple
from talos.physics.rapier import Rapier
from talos.physics.rapier_casts import guarded
from talos.physics.rapier_shapes import lamina, prism


def _flat(vector: Vec3 | Triple) -> Triple:
    return vector[0], vector[1], 0.0


def _about_z(vector: Vec3 | Triple) -> Triple:
    return 0.0, 0.0, vector[2]


class RapierPlane(Rapier):
    """Implements a planar `Backend`."""

    name = "rapier3d, planar"
    planar = True
    _shape = staticmethod(prism)
    _vector = staticmethod(_flat)
    _spin = staticmethod(_about_z)
    _turns = (False, False, True)
    _column: tuple[NDArray[np.int64], list[float]] | None = None  # the last motion's entities, and their depths

    @guarded
    def set_body(self, entity: int, spec: BodySpec) -> None:
        pinned = entity in self._specs and self._specs[entity].kind == "dynamic"
        super().set_body(entity, spec)
        joints, handle = self._world.impulse_joints, self._body_handles[entity]
        if spec.kind == "dynamic" and not pinned:
            # Locking the translation as well as the rotations would take away all friction.
            joints.insert(self._anchor(), handle, rp.GenericJoint(rp.JointAxesMask.LIN_Z), True)
        elif pinned and spec.kind != "dynamic":
            for pin in [pin for pin in joints.attached_joints(handle) if pin not in self._joints.values()]:
                joints.remove(pin, True)

    def place_body(self, entity: int, pose: Pose) -> None:
        self._keep_depth(entity, pose)
        super().place_body(entity, pose)

    def sweep_body(self, entity: int, pose: Pose) -> None:
        self._keep_depth(entity, pose)
        super().sweep_body(entity, pose)

    def _keep_depth(self, entity: int, pose: Pose) -> None:
        if self._depths.get(entity, 0.0) != pose.position[2]:
            self._depths[entity], self._column = pose.position[2], None

    def _spread(self, mass: float, solids: list[rp.Collider]) -> None:
        sections = [lamina(collider.shape) for collider in solids]
        density = mass / sum(area for area, _, _ in sections)
        for collider, (area, centre, moment) in zip(solids, sections, strict=True):
            share = density * area
            collider.mass_properties = rp.MassProperties(centre, share, (share * moment,) * 3)

    def motion(self) -> Motion:
        motion = super().motion()
        if self._column is None or self._column[0] is not motion.entities:
            self._column = motion.entities, [self._depths.get(entity, 0.0) for entity in motion.entities.tolist()]
        motion.position[:, 2], motion.linear[:, 2] = self._column[1], 0
        return motion
