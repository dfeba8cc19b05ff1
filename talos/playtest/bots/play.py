"""`Play`: what the bots of one run share. It steps the game, has it watched, and keeps moments to branch from."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import NamedTuple

from talos.core.events import TriggerRecord
from talos.errors import TalosError
from talos.game.blame import users_mistake
from talos.game.entity import Entity
from talos.game.game import Game
from talos.math import Vec3
from talos.physics.components import RigidBody
from talos.playtest.bots.falls import Falls
from talos.playtest.bots.volumes import having
from talos.playtest.checks.scripts import code_of
from talos.playtest.evidence import Sighting
from talos.playtest.findings import Check, Code, Fault, Point
from talos.playtest.spec import Stretch
from talos.playtest.tape import Leg, Moment, Tape

Controls = Mapping[str, float | tuple[float, float]]
Cell = tuple[str | None, int, int, int]
CELL = 2.0  # metres
_GLANCE, _MARK, _LEAD = 0.25, 2.0, 2.0  # seconds: between points of the trail; between moments; of a clip, at least
_MOST_MOMENTS, _MOST_OF_A_CODE, _MOST_CRASHES, _MOST_TRACKED = 48, 20, 10, 32


class OverError(Exception):
    """The run's time is spent, or it cannot go on."""


class UpsetError(Exception):
    """What a bot was doing no longer makes sense. If `lost`, nor does playing on from here."""

    def __init__(self, lost: bool = False) -> None:
        self.lost = lost


class Haunt(NamedTuple):
    """A moment at which the player stood somewhere."""

    moment: Moment
    cell: Cell
    place: Vec3


class Play:
    """`hold` raises `OverError` or `UpsetError`, so that a bot is written as if nothing ever interrupted it."""

    def __init__(
        self,
        game: Game,
        seconds: float,
        rng: Random,
        checks_for: Callable[[Game], list[Check]],
        progress: Callable[[float], object],
    ) -> None:
        self.game, self.rng, self.budget, self.tape = game, rng, seconds, Tape(game)
        self.ticks, self.seconds = 0, 0.0
        self.sightings: dict[tuple[Code, str], Sighting] = {}
        self.trail: list[Stretch] = []
        self.visits: Counter[Cell] = Counter()
        self.haunts: dict[Cell, Haunt] = {}
        self.footholds: dict[Cell, Vec3] = {}  # where the player has stood
        self.tracks: dict[tuple[str | None, str], dict[Point, None]] = {}  # where each kinematic body has been
        self.reached: set[tuple[str | None, str]] = set()  # goals, on any branch
        self.touched: set[tuple[str | None, str]] = set()  # triggers, likewise
        self.entered: set[str] = set()  # triggers, since a bot last emptied this
        self.furthest: Leg | None = self.tape.start.leg if self.tape.start else None
        self.upsets: Counter[str] = Counter()  # how often each button was down when a bot was interrupted
        self.in_menu = False
        self.harmless: set[str] = set()  # screens that stay up in play
        self.falls = Falls(game)
        self._checks_for, self._progress, self._checks = checks_for, progress, list[Check]()
        self._scenes: list[str | None] = []
        self._bot, self._scene, self._crashes = "", game.scene_path, 0
        self._seq, self._loads, self._moved = game.events.seq, game.input._loads, False
        self._glance = self._mark = self._told = 0.0
        game._when_teleported(self._teleported)
        self.player: Entity | None = None
        self._stand_in: Entity | None = None
        self._lifts: tuple[int, list[Entity]] = -1, []  # kinematic bodies, as of that structure of the world
        self._find_player()
        self.origin: Point = (self.place.x, self.place.y, self.place.z)
        self._enter()

    @property
    def place(self) -> Vec3:
        """Where the player is, or in a game without one, what stands in for it."""
        who = self.player or self._stand_in
        place = who.world_position if who and who.alive else self.game.camera.position
        return place if math.isfinite(sum(place)) else Vec3(0, 0, 0)

    @property
    def menu(self) -> str | None:
        """The screen that stands between the player and the game."""
        if "ui" not in self.game._plugins:
            return None
        for screen in reversed(self.game.ui._live.screens):
            if screen.modal or screen.pauses or not (screen.click_through or screen.name in self.harmless):
                return screen.name
        return None

    def cell(self, place: Iterable[float]) -> Cell:
        """Return the part of this scene that a place is counted in."""
        x, y, z = (math.floor(part / CELL + 0.25) for part in place)  # off the round heights that floors have
        return self._scene, x, y, z

    def take_over(self, bot: str) -> None:
        """Say whose trail this is from now on."""
        if bot != self._bot:
            self._bot = bot
            self._break_trail()

    def hold(self, seconds: float, controls: Controls | None = None) -> None:
        """Play for a while with these actions held. Those that the map lacks are passed over."""
        game = self.game
        ticks = max(round(seconds / game.dt), 1)
        for action, value in (controls or {}).items():
            if value and game.input._knows(action):
                game.input.axis(action, value if isinstance(value, tuple) else float(value), ticks)
        for _ in range(ticks):
            self._tick()
        if self.seconds >= self._mark:
            self.mark()

    def mark(self) -> Moment | None:
        """Return this moment, and keep it if the player stands where none has been kept."""
        self._mark = self.seconds + _MARK
        moment, self._loads = self.tape.mark(), self.game.input._loads
        if moment is not None and (self.furthest is None or moment.leg.end > self.furthest.end):
            self.furthest = moment.leg
        if moment is not None and self.falls.standing and self.menu is None and not self.game.paused:
            cell = self.cell(place := self.place)
            if cell not in self.haunts and len(self.haunts) == _MOST_MOMENTS:
                del self.haunts[max(self.haunts, key=self.visits.__getitem__)]
            self.haunts.setdefault(cell, Haunt(moment, cell, place))
        return moment

    def go(self, moment: Moment | None) -> None:
        """Branch from a moment."""
        if moment is None:
            raise OverError
        try:
            self.tape.go(moment)
        except TalosError:
            raise OverError from None
        self._seq, self._mark = self.game.events.seq, self.seconds + _MARK
        self._jumped()

    def branch(self) -> None:
        """Go to a kept moment, most likely one in a place that has been seen little."""
        haunts = list(self.haunts.values())
        weights = [1 / (1 + self.visits[haunt.cell]) for haunt in haunts]
        self.go(self.rng.choices(haunts, weights)[0].moment if haunts else self.tape.start)

    def report(self, fault: Fault, ago: int = 0) -> None:
        """Take down a fault that began `ago` ticks back, unless it is known."""
        if (fault.code, fault.key) in self.sightings:
            return
        if sum(code == fault.code for code, _ in self.sightings) < _MOST_OF_A_CODE:
            game, (x, y, z) = self.game, fault.position or self.place
            clip = self.tape.clip(ago + round(_LEAD / game.dt))
            sighting = Sighting(fault, game.frame, (x, y, z), game.scene_path, clip, ago, self.tape.problem)
            self.sightings[fault.code, fault.key] = sighting

    def _tick(self) -> None:
        game = self.game
        if self.seconds >= self.budget - game.dt / 2:
            raise OverError
        self.ticks, self.seconds = self.ticks + 1, self.seconds + game.dt
        try:
            self.tape.step()
        except Exception as error:
            self._crashed(error)
        if game.input._loads != self._loads:
            self._jumped()
            raise UpsetError
        for check in self._checks:
            if self.ticks % check.every == 0:
                for fault in check.look(game):
                    self.report(fault)
        if game.events.seq != self._seq:
            self._hear()
        if self.seconds >= self._glance:
            self._look_round()
        self._watch_player()

    def _watch_player(self) -> None:
        if self._moved or self.game.player != (self.player.handle if self.player else 0):
            self._moved = False
            self._find_player()
            self._break_trail()
            raise UpsetError
        if self.ticks % 3 == 0:
            if self.player is not None and (fall := self.falls.look(self.player)) is not None:
                self.report(*fall)
                raise UpsetError(lost=True)
            if not self.in_menu and self.menu is not None:
                raise UpsetError

    def _crashed(self, error: Exception) -> None:
        if (message := users_mistake(error, self.game.project.root)) is None:
            raise error
        self.report(Fault(code_of(message), message, message.partition(": ")[0]))
        self._crashes += 1
        raise OverError if self._crashes == _MOST_CRASHES else UpsetError(lost=True)

    def _hear(self) -> None:
        game = self.game
        for record in game.events.since(self._seq):
            if isinstance(record, TriggerRecord) and self.player and record.other == self.player.id:
                self.touched.add((self._scene, record.volume))
                self.entered.add(record.volume)
        self._seq = game.events.seq
        self.reached.update((self._scene, goal.id) for goal in game.goals if goal.reached)

    def _look_round(self) -> None:
        if self.player is None and not (self._stand_in and self._stand_in.alive):
            self._stand_in = _stand_in(self.game)
            if self._stand_in is not None:
                self._break_trail()
        place = self.place
        self._glance = self.seconds + _GLANCE
        self.trail[-1].points.append((round(place.x, 2), round(place.y, 2), round(place.z, 2)))
        self.visits[cell := self.cell(place)] += 1
        if self.falls.standing:
            self.footholds[cell] = place
        self._track()
        if self.seconds >= self._told + 1:
            self._told = self.seconds
            self._progress(self.seconds)

    def _track(self) -> None:
        game = self.game
        if self.player is None:
            return
        if self._lifts[0] != game.world._structure:
            bodies = [each for each in having(game, RigidBody) if game.world.get(each, RigidBody).kind == "kinematic"]
            self._lifts = game.world._structure, [game.entity(handle) for handle in bodies[:_MOST_TRACKED]]
        for lift in self._lifts[1]:
            x, y, z = (round(part * 2, 0) / 2 for part in lift.world_position)
            self.tracks.setdefault((self._scene, lift.id), {})[x, y, z] = None

    def _teleported(self, handle: int) -> None:
        self._moved |= self.player is not None and handle == self.player.handle

    def _find_player(self) -> None:
        self.player = self.game.entity(handle) if (handle := self.game.player) else None
        self._stand_in = None if self.player else _stand_in(self.game)
        self.falls.reset()

    def _jumped(self) -> None:
        self._loads, self._moved = self.game.input._loads, False
        self._find_player()
        if self.game.scene_path != self._scene:
            self._enter()
            return
        self._lifts = -1, []
        self._break_trail()
        for check in self._checks:
            check.reset(self.game)

    def _enter(self) -> None:
        game = self.game
        self._scene, self._checks, self.falls = game.scene_path, self._checks_for(game), Falls(game)
        self._lifts = -1, []
        self.entered.clear()
        self._break_trail()
        if self._scene not in self._scenes:
            self._scenes.append(self._scene)
            for check in self._checks:
                for fault in check.start(game):
                    self.report(fault)

    def _break_trail(self) -> None:
        self.trail.append(Stretch(self._bot, self._scene, []))
        self._glance = 0.0


def _stand_in(game: Game) -> Entity | None:
    """Return what a game with no character or vehicle is most likely about."""
    for name in ("player", "ship", "hero", "ball"):
        if found := [game[name]] if name in game else game.find(name):
            return found[0]
    return None
