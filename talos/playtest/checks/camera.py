"""`camera-clip`: the picture shows the inside of something solid."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from talos.core.hierarchy import ancestors, generations
from talos.core.view import View
from talos.feel.sight import cut_by_the_view
from talos.playtest.checks.naming import original
from talos.playtest.findings import Check, Fault
from talos.render.components import Mesh

if TYPE_CHECKING:
    from talos.camera.plugin import CameraPlugin
    from talos.game.game import Game


class CameraClips(Check):
    """The fault is the camera's, whichever walls it enters. It must show in two looks running: a graze is none."""

    every = 6

    def __init__(self) -> None:
        self._inside = False

    def look(self, game: "Game") -> Iterator[Fault]:
        solid = next((handle for handle in cut_by_the_view(game) if _drawn(game, handle)), 0)
        before, self._inside = self._inside, bool(solid)
        if not (before and solid):
            return
        camera = cast("CameraPlugin", game._plugins["camera"])
        eye, settings = camera.brief
        name = f'the camera "{game._ids.id_of(eye)}"' if eye else f"the {camera.handle.kind} camera"
        if camera.arm() is None:
            remedy = "move it or keep it clear, or use a third-person rig, whose arm does that"
        else:
            remedy = "leave it more room there" if settings.collide else 'take "collide": false off it'
        message = f'{name} is inside "{game._ids.id_of(solid)}", so the picture shows through it; {remedy}'
        x, y, z = game.world.resource(View).position
        yield Fault("camera-clip", message, f"{game.scene_path}:{original(name)}", (x, y, z))

    def reset(self, game: "Game") -> None:
        self._inside = False


def _drawn(game: "Game", handle: int) -> bool:
    """Say whether a collider stands for something that shows. Nobody can tell that an eye is in an unseen wall."""
    world = game.world
    family = [handle, *ancestors(world, handle), *(each for level in generations(world, handle) for each in level)]
    return any(world.has(each, Mesh) for each in family)
