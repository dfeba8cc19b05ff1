"""Decides which bot plays when: the seeker first, and then the explorer and the prodder by turns."""

from contextlib import suppress
from dataclasses import dataclass, field

from talos.game.entity import Entity
from talos.physics.components import Controller
from talos.physics.vehicle import Vehicle
from talos.playtest.bots import driver
from talos.playtest.bots.atlas import Atlas
from talos.playtest.bots.masher import leave_menus, mash
from talos.playtest.bots.play import OverError, Play, UpsetError
from talos.playtest.bots.roamers import explore, prod
from talos.playtest.bots.seeker import Seeker
from talos.playtest.bots.traps import is_trapped
from talos.playtest.bots.walker import Walker

_SEEKING = (1.0, 0.2, 0.6, 0.2)  # the most of a run that the seeker has, by the run's number
_BRANCHING = 0.3  # the chance that a bout starts from a kept moment


@dataclass
class _Stage:
    """What is known of a scene."""

    atlas: Atlas
    seeker: Seeker
    sought: bool = False
    prodded: set[tuple[int, ...]] = field(default_factory=set)
    passed: set[str] = field(default_factory=set)


def direct(play: Play, run: int) -> None:
    """Play until the time is spent."""
    director = _Director(play, run)
    with suppress(OverError):
        while True:
            director.bout()
    with suppress(OverError):
        director.judge()


class _Director:
    def __init__(self, play: Play, run: int) -> None:
        self._play, self._run, self._bouts = play, run, run
        self._stages: dict[str | None, _Stage] = {}

    def bout(self) -> None:
        """Let one bot do one thing."""
        play, ticks = self._play, self._play.ticks
        try:
            self._play_on()
            if play.ticks == ticks:
                play.hold(0.1)
        except UpsetError as upset:
            if upset.lost:
                self._start_over()

    def judge(self) -> None:
        """Give the verdict on each scene's goals, which is left to the end so that all the bots have had their say."""
        play = self._play
        for stage in self._stages.values():
            if stage.seeker.verdict_at is not None:
                play.go(stage.seeker.verdict_at)
                if play.player is not None and Controller in play.player:
                    stage.seeker.judge(Walker(play, stage.atlas, play.player))

    def _play_on(self) -> None:
        play, game = self._play, self._play.game
        if not play.trail[-1].bot:
            play.take_over("seeker")
            play.hold(0.05)  # behaviours may build the level, or open a screen, in their first tick
        if play.menu is not None or game.paused:
            stage = self._stages.get(game.scene_path)
            if not leave_menus(play, curious=bool(stage and stage.sought)):
                if stage is None:
                    mash(play)
                else:
                    play.branch()
            return
        if game.scene_path not in self._stages:
            self._stages[game.scene_path] = _Stage(Atlas(play), Seeker(play, hasty=self._run % 4 != 2))
        stage, player = self._stages[game.scene_path], play.player
        if player is not None and Controller in player and game.input._knows("move"):
            self._walk(stage, Walker(play, stage.atlas, player))
        elif player is not None and Vehicle in player and game.input._knows("throttle"):
            self._drive(stage, player)
        else:
            stage.sought = True
            play.take_over("prodder")
            mash(play)

    def _walk(self, stage: _Stage, walker: Walker) -> None:
        play = self._play
        walker.settle()
        if is_trapped(walker):
            place = walker.place
            play.haunts = {cell: haunt for cell, haunt in play.haunts.items() if haunt.place.distance(place) > 4}
            raise UpsetError(lost=True)
        if not stage.sought:
            play.take_over("seeker")
            stage.sought = play.game.goals.complete  # the win's screen interrupts the seeker's last wait
            if not self._may_seek():
                stage.sought = True
            elif not stage.seeker.seek(walker):
                stage.sought = True
                stage.seeker.give_up(walker)
        elif self._take_turn():
            if self._bouts % 2:
                explore(walker)
            else:
                prod(walker, stage.prodded)

    def _drive(self, stage: _Stage, car: Entity) -> None:
        play = self._play
        if driver.is_stranded(play, car):
            raise UpsetError(lost=True)
        if not stage.sought:
            stage.sought = not (self._may_seek() and driver.race(play, car, stage.passed))
        elif self._take_turn():
            if self._bouts % 2:
                driver.cruise(play, car)
            else:
                driver.swerve(play)

    def _may_seek(self) -> bool:
        return self._play.seconds < self._play.budget * _SEEKING[self._run % len(_SEEKING)]

    def _take_turn(self) -> bool:
        """Hand over to the next roamer, and return False if it is to start from a kept moment instead of from here."""
        play = self._play
        if play.haunts and play.rng.random() < (0.8 if play.game.goals.complete else _BRANCHING):
            play.branch()
            return False
        self._bouts += 1
        play.take_over("explorer" if self._bouts % 2 else "prodder")
        return True

    def _start_over(self) -> None:
        stage = self._stages.get(self._play.game.scene_path)
        if stage is not None and not stage.sought and stage.seeker.best is not None:
            self._play.go(stage.seeker.best)
        else:
            self._play.branch()
