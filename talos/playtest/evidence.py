"""Makes a finding of a fault, once the run is over, by playing its clip again for a replay and a picture."""

import io
import math
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from talos.core.view import View
from talos.errors import TalosError
from talos.game.entity import Entity
from talos.game.game import Game
from talos.game.history.recording import Recording
from talos.game.snapshot import Snapshot
from talos.math import Quat, Vec3
from talos.physics.steering import Space
from talos.playtest.findings import Fault, Finding, Point
from talos.playtest.spec import RunSpec
from talos.playtest.tape import Clip, feed, open_game

_WIDTH = 640  # pixels
_CLOSE, _CHEST = 4.0, 0.9  # metres: from a subject to the eye, and above its origin


class Sighting(NamedTuple):
    """A fault as it was met, pictured `ago` ticks before the clip's end. If that has no start, `problem` is why."""

    fault: Fault
    frame: int
    position: Point
    scene: str | None
    clip: Clip
    ago: int = 0
    problem: str = ""


def substantiate(spec: RunSpec, sighting: Sighting) -> Finding:
    """Return the finding. Each has a game of its own, as `talos replay` will."""
    fault, clip, replay, picture = sighting.fault, sighting.clip, None, sighting.fault.picture
    lacking = [] if spec.pictures or picture else ["no picture was asked for"]
    try:
        with open_game(spec.path) as game:
            recording = None
            if clip.start is None:
                lacking.append(f"no replay: {sighting.problem}")
            else:
                _begin(game, clip.start)
                recording = Recording(game)
            shown = max(len(clip.turns) - sighting.ago, 0)
            _play(game, clip, slice(shown))
            if spec.pictures and picture is None:
                try:
                    picture = photograph(game, fault.subject)
                except Exception as error:  # drawing runs game code, and shows state, either of which may be broken
                    lacking.append(f"no picture: {error}")
            if recording is not None:
                _play(game, clip, slice(shown, None))
                replay = _file_of(recording)
                lacking += [recording.problem] if recording.problem else []
    except TalosError as error:
        lacking.append(f"no replay: {error}")
    return replace(bare(spec, sighting), replay=replay, picture=picture, lacking="; ".join(lacking))


def bare(spec: RunSpec, sighting: Sighting) -> Finding:
    """Return the finding with no evidence."""
    fault = sighting.fault
    return Finding(
        code=fault.code,
        message=fault.message,
        key=fault.key,
        frame=sighting.frame,
        position=sighting.position,
        scene=sighting.scene,
        run=spec.run,
        lacking="an earlier run has its evidence",
    )


def _begin(game: Game, start: Snapshot) -> None:
    with suppress(TalosError):  # it may be only at its first frame that the game cannot be saved
        if game.snapshot() == start:
            return
    game.restore(start)


def _play(game: Game, clip: Clip, part: slice) -> None:
    with suppress(Exception):  # the crash that the clip is of, which the recording has taken down
        for _ in feed(game, clip.turns[part]):
            pass


def photograph(game: Game, subject: str | None = None) -> bytes:
    """Return a PNG of what the player sees, or of an entity from close by."""
    width, height = game.picture_size
    file, shrink = io.BytesIO(), min(_WIDTH / max(width, height), 1)
    width, height = max(round(width * shrink), 1), max(round(height * shrink), 1)
    if subject is not None and subject in game:
        image = game.photos.at(*_close_to(game, game[subject]), hud=False, width=width, height=height).image
    else:
        image = game.capture(width, height)
    image.save(file, "PNG")
    return file.getvalue()


def _close_to(game: Game, subject: Entity) -> tuple[Vec3, Vec3]:
    """Return an eye and what it looks at: facing as the game's camera does, or from whichever side has most room."""
    target, back = subject.world_position + Vec3(0, _CHEST, 0), -game.world.resource(View).rotation.forward()
    if Space.of(game.meta) is not Space.SOLID:
        return target + back * abs(game.camera.position.z - target.z), target

    def room(way: Vec3) -> float:
        hit = game.raycast(target, way, _CLOSE, [subject, *filter(None, [subject.parent])])
        return _CLOSE if hit is None else max(0.9 * hit.distance, 0.1)

    way = max((Quat.from_yaw(turn * math.pi / 2).rotate(back) for turn in range(4)), key=room)
    return target + way * room(way), target


def _file_of(recording: Recording) -> bytes:
    with tempfile.TemporaryDirectory(prefix="talos-clip-") as folder:
        recording.finish().save(path := Path(folder, "clip.replay"))
        return path.read_bytes()
