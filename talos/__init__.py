"""Talos: a game engine in plain Python, on a compiled entity-component system."""

from importlib import import_module
from typing import TYPE_CHECKING

from talos.version import VERSION

if TYPE_CHECKING:
    from talos.animation.components import Animator
    from talos.audio.components import Audio
    from talos.camera.components import Camera
    from talos.capture.photo import Photo
    from talos.core.collisions import Collisions
    from talos.core.identity import Spawn
    from talos.core.input import Input
    from talos.core.plugin import Plugin
    from talos.core.transform import Transform, Velocity
    from talos.ecs import (
        Array,
        Events,
        Handle,
        Lookup,
        Near,
        Runtime,
        Self,
        Shared,
        World,
        component,
        event,
        resource,
        system,
    )
    from talos.errors import CompileError, DeadEntityError, MissingComponentError, TalosError
    from talos.game import Behavior, Context, Entity, Game, Snapshot, load
    from talos.host.launch import run
    from talos.math import Quat, Vec2, Vec3
    from talos.nav.components import NavAgent, NavArea, NavLink
    from talos.particles.components import Particles, Spray
    from talos.physics.components import Collider, Controller, Goal, Joint, RigidBody, Trigger
    from talos.physics.vehicle import Drift, Vehicle, Wheel
    from talos.render.components import Light, Material, Mesh
    from talos.render.label import Label
    from talos.render.readout import Readout
    from talos.rigging.components import Attachment, LookAt, Reach
    from talos.sprites.components import Sprite, Tilemap

__version__ = VERSION
__all__ = [
    "Animator",
    "Array",
    "Attachment",
    "Audio",
    "Behavior",
    "Camera",
    "Collider",
    "Collisions",
    "CompileError",
    "Context",
    "Controller",
    "DeadEntityError",
    "Drift",
    "Entity",
    "Events",
    "Game",
    "Goal",
    "Handle",
    "Input",
    "Joint",
    "Label",
    "Light",
    "LookAt",
    "Lookup",
    "Material",
    "Mesh",
    "MissingComponentError",
    "NavAgent",
    "NavArea",
    "NavLink",
    "Near",
    "Particles",
    "Photo",
    "Plugin",
    "Quat",
    "Reach",
    "Readout",
    "RigidBody",
    "Runtime",
    "Self",
    "Shared",
    "Snapshot",
    "Spawn",
    "Spray",
    "Sprite",
    "TalosError",
    "Tilemap",
    "Transform",
    "Trigger",
    "Vec2",
    "Vec3",
    "Vehicle",
    "Velocity",
    "Wheel",
    "World",
    "component",
    "event",
    "load",
    "resource",
    "run",
    "system",
]

# Names load on first use, so that `import talos` costs no numba, OpenGL or physics.
_HOMES = {
    "talos.animation.components": "Animator",
    "talos.audio.components": "Audio",
    "talos.camera.components": "Camera",
    "talos.capture.photo": "Photo",
    "talos.core.collisions": "Collisions",
    "talos.core.identity": "Spawn",
    "talos.core.input": "Input",
    "talos.core.plugin": "Plugin",
    "talos.core.transform": "Transform Velocity",
    "talos.ecs": "Array Events Handle Lookup Near Runtime Self Shared World component event resource system",
    "talos.errors": "CompileError DeadEntityError MissingComponentError TalosError",
    "talos.game": "Behavior Context Entity Game Snapshot load",
    "talos.host.launch": "run",
    "talos.math": "Quat Vec2 Vec3",
    "talos.nav.components": "NavAgent NavArea NavLink",
    "talos.particles.components": "Particles Spray",
    "talos.physics.components": "Collider Controller Goal Joint RigidBody Trigger",
    "talos.physics.vehicle": "Drift Vehicle Wheel",
    "talos.render.components": "Light Material Mesh",
    "talos.render.label": "Label",
    "talos.render.readout": "Readout",
    "talos.rigging.components": "Attachment LookAt Reach",
    "talos.sprites.components": "Sprite Tilemap",
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = value = getattr(import_module(module), name)
                return value
        raise AttributeError(f"module 'talos' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
