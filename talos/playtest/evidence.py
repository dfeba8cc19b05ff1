"""Makes a finding of a fault, once the run is over, by playing its clip again for a replay and a picture."""

import io
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from talos.errors import TalosError
from talos.game.game import Game
from talos.game.history.recording import Recording
from talos.playtest.findings import Fault, Finding, Point
from talos.playtest.spec import RunSpec
from talos.playtest.tape import Clip, feed, open_game

_WIDTH = 640  # pixels


class Sighting(NamedTuple):
    """A fault as it was met. Its picture is taken `ago` ticks before the clip's end. With no clip, `problem` is why."""

    fault: Fault
    frame: int
    position: Point
    scene: str | None
    clip: Clip | None
    ago: int = 0
    problem: str = ""


def substantiate(spec: RunSpec, sighting: Sighting) -> Finding:
    """Return the finding. Each has a game of its own, as `talos replay` will."""
    fault, replay, picture = sighting.fault, None, sighting.fault.picture
    lacking = [] if spec.pictures or picture else ["no picture was asked for"]
    if (clip := sighting.clip) is None:
        lacking.append(f"no replay or picture: {sighting.problem}")
    else:
        try:
            with open_game(spec.path) as game:
                if game.snapshot() != clip.start:
                    game.restore(clip.start)
                recording, shown = Recording(game), max(len(clip.turns) - sighting.ago, 0)
                _play(game, clip, slice(shown))
                if spec.pictures and picture is None:
                    try:
                        picture = _photograph(game)
                    except TalosError as error:
                        lacking.append(f"no picture: {error}")
                _play(game, clip, slice(shown, None))
                replay = _file_of(recording)
        except TalosError as error:
            lacking.append(f"no replay: {error}")
    return Finding(
        code=fault.code,
        message=fault.message,
        key=fault.key,
        frame=sighting.frame,
        position=sighting.position,
        scene=sighting.scene,
        run=spec.run,
        replay=replay,
        picture=picture,
        lacking="; ".join(lacking),
    )


def _play(game: Game, clip: Clip, part: slice) -> None:
    with suppress(Exception):  # the crash that the clip is of, which the recording has taken down
        for _ in feed(game, clip.turns[part]):
            pass


def _photograph(game: Game) -> bytes:
    width, height = game.picture_size
    file, shrink = io.BytesIO(), min(_WIDTH / max(width, height), 1)
    game.capture(max(round(width * shrink), 1), max(round(height * shrink), 1)).save(file, "PNG")
    return file.getvalue()


def _file_of(recording: Recording) -> bytes:
    with tempfile.TemporaryDirectory(prefix="talos-clip-") as folder:
        recording.finish().save(path := Path(folder, "clip.replay"))
        return path.read_bytes()
