"""Changes of scene that game code asks for: the fade, the reading ahead, and the way back from a mistake."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import msgspec

from talos.ecs import schema_of
from talos.errors import TalosError
from talos.game.library import Level
from talos.game.notices import report
from talos.game.snapshot import Snapshot
from talos.scene.reading import Problems
from talos.scene.scene import Scene

if TYPE_CHECKING:
    from talos.game.game import Game

_ROUNDING = 1e-9


class Fade(msgspec.Struct, frozen=True, array_like=True):
    """A picture on its way to black and then to `scene` (None to restart), or back while `rate` is negative."""

    darkness: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0
    rate: Annotated[float, msgspec.Meta(ge=-1, le=1)] = 0.0  # a tick
    scene: str | None = None


class Scenes:
    """The change comes at a tick that the fade alone decides: a slow disk holds that tick up, and never moves it."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._fade = Fade()
        self._blank = game.world.save()
        self._opening: Snapshot | TalosError | None = None
        self._reading: tuple[str, Future[tuple[Scene, Problems]]] | None = None

    @property
    def fade(self) -> Fade:
        """The fade's state. Setting it darkens the picture, and starts to read the scene that it leads to."""
        return self._fade

    @fade.setter
    def fade(self, fade: Fade) -> None:
        self._fade, self._game._darkness = fade, fade.darkness
        if fade.scene is None:
            self._reading = None
        elif self._reading is None or self._reading[0] != fade.scene:
            reader = ThreadPoolExecutor(1, "talos-scene")
            self._reading = fade.scene, reader.submit(self._game._library.files_of, fade.scene)
            reader.shutdown(wait=False)

    def note_opening(self) -> None:
        """Keep this moment to restart from, in a game that a function has just set up and no file describes."""
        try:
            self._opening = self._game.snapshot()
        except TalosError as error:
            self._opening = error

    def ask(self, scene: str | None, ticks: float) -> None:
        """Go to a scene, or with None to the start of this one, once the picture has faded for `ticks`."""
        game = self._game
        if scene is None and game.scene_path is None and not isinstance(self._opening, Snapshot):
            cause = self._opening or "it has no scene; build it in a function, and start it with talos.load(setup)"
            raise TalosError(f"cannot restart this game: {cause}")
        if game._owner is game._level:
            raise TalosError("the project's entry runs for every scene, so it cannot load one; do it in a behaviour")
        if ticks:
            self.fade = Fade(self._fade.darkness, 1 / max(ticks, 1.0), scene)
        elif game.history._busy:
            game.between_ticks(lambda: self._arrive(scene, Fade()))
        else:
            self._change(scene)

    def advance(self) -> None:
        """Move the fade on by a tick."""
        if not self._fade.rate:
            return
        darkness, rate, scene = msgspec.structs.astuple(self._fade)
        darkness += rate
        self.fade = Fade() if darkness < _ROUNDING else Fade(min(darkness, 1.0), rate, scene)
        if rate > 0 and darkness > 1 - _ROUNDING:
            asked = self._fade
            # Something else that was asked for in this tick, such as a slot, may have come first.
            self._game.between_ticks(lambda: self._arrive(scene, Fade(1.0, -rate)) if self._fade == asked else None)

    def _arrive(self, scene: str | None, afterwards: Fade) -> None:
        try:
            self._change(scene)
        except TalosError as error:
            report(self._game, "scene-failed", {"scene": scene or self._game.scene_path}, error)
            if self._game.strict:
                raise
        finally:
            self.fade = afterwards

    def _change(self, scene: str | None) -> None:
        """Raises `TalosError`, with the game as it was."""
        game = self._game
        game._require_idle("change the scene")
        files = self._reading[1].result() if self._reading and self._reading[0] == scene else None
        self.enter(None if scene is None else game._library.level(scene, files))

    def enter(self, level: Level | None) -> None:
        """Start a scene that has been read, or with None this one again. A `TalosError` leaves the game as it was."""
        game = self._game
        was, way_back, keys, left = game._level, None, game.input._save(), game.scene_path
        with suppress(TalosError):  # the project's entry can still fail, once this scene has gone
            way_back = game.snapshot()
        try:
            if level is None:
                self._restart()
                return
            game._enter(level)
        except TalosError:
            if way_back is not None:
                game._restore(was, way_back)
            raise
        game.input._carry(keys)
        game.events._post("scene-loaded", {"scene": game.scene_path, "from": left})

    def _restart(self) -> None:
        game, world = self._game, self._game.world
        game._scripts.detach_all()
        tuned = game.cvars.declared
        if isinstance(self._opening, Snapshot) and self._opening.scene == game.scene_path:
            game.restore(self._opening)
            game.cvars._keep(tuned)
            return
        kinds = [s.cls for s in world._schemas() if s.role == "resource" and not s.cls.__module__.startswith("talos.")]
        carried = [_copy(world.resource(cls), cls) for cls in kinds if world.has_resource(cls)]
        # Despawning would leave other handles to be given out, and the solver takes bodies in their order.
        world.load(self._blank)
        game.cvars._keep(tuned)
        game._enter(game._level)
        for value in carried:
            if not world.has_resource(type(value)):
                world.set_resource(value)


def _copy(view: object, cls: type) -> object:
    return cls(**{field.name: getattr(view, field.name) for field in schema_of(cls).fields})
