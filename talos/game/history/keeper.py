"""`History`: stands at the boundary between ticks, logs what crosses it, takes checkpoints, and rewinds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import msgspec

from talos.errors import TalosError
from talos.game.blame import blame
from talos.game.history.log import Edit, Entry, Input, Reading, Restore, Teleport, Turn
from talos.game.history.packing import pack, unpack
from talos.game.history.timeline import Cause, Stretch, Timeline
from talos.game.history.watch import Watch
from talos.game.snapshot import Snapshot
from talos.math import Vec3

if TYPE_CHECKING:
    from talos.game.game import Game

T = TypeVar("T")
SECONDS = 30.0
BUDGET = 256 << 20
_NEAREST, _FURTHEST = 1.0, 30.0  # seconds of play between checkpoints
_THRIFT = 40  # between those two, ticks take this many times as long as checkpoints do
_FOOTHOLDS = (96, 48, 24, 12, 6)  # ticks short of a rewind's end at which it leaves checkpoints for the next rewind
_MOST_REQUESTS = 1000
_REWIND = "talos.rewind"


class Source(Protocol):
    """A replay that is being played."""

    def next_turn(self) -> Turn: ...

    def ticked(self, error: str | None) -> bool: ...


class Sink(Protocol):
    """A replay that is being recorded."""

    def ticked(self, turn: Turn) -> None: ...

    def spoil(self, problem: str) -> None: ...


class History:
    """`game.history`. It keeps `seconds` of play, or as much of that as fits in `budget` bytes; 0 keeps none."""

    def __init__(self, game: "Game", simulate: Callable[[], None]) -> None:
        self.seconds, self.budget = SECONDS, BUDGET
        self._timeline = Timeline()
        self._source: Source | None = None
        self._sink: Sink | None = None
        self._vouched = False  # the host promises that Python leaves the game alone, except under `watching`
        self._rerunning = False
        self._for_replay = False  # the game was loaded only to play one
        self._failed: Turn | None = None  # the last tick, if it did not finish
        self._game, self._simulate, self._watch = game, simulate, Watch(game)
        self._stale: Cause | None = "jump"  # why the log no longer leads to the game as it is
        self._looked = False
        self._forgotten = ""  # why the past before some frame is not kept
        self._rewound: tuple[int, str | None] | None = None  # the frame and scene to which the tick in hand rewound
        self._loads = self._queued = 0  # as the log last saw the input
        self._entries: list[Entry] = []
        self._turn: Turn | None = None  # of the tick in hand, until its requests are done
        self._answers: list[Reading] = []  # what the log says that the tick in hand has yet to read
        self._requests: list[Callable[[], object]] = []
        self._undone: tuple[Timeline, object] | None = None  # from before the rewinds, and the moment they left
        self._credit = 0.0  # seconds of ticks still to run before a checkpoint is affordable

    @property
    def size(self) -> int:
        """About how many bytes are kept."""
        return self._timeline.size

    @property
    def earliest(self) -> int:
        """The oldest frame that can be rewound to without undoing a restore or a change of scene."""
        return int(self._outside("talos.earliest", self._earliest))

    @property
    def latest(self) -> int:
        """The frame that rewinds from outside a tick have left, while nothing has happened since; else the present."""
        return undone.stretches[-1].end if (undone := self._future()) else self._game.frame

    @property
    def _busy(self) -> bool:
        """Whether a tick is running, or what it asked to have done after it."""
        return self._turn is not None

    def _between_ticks(self, request: Callable[[], object]) -> None:
        """Do the work of `Game.between_ticks`."""
        if self._turn is None:
            request()
        else:
            self._requests.append(request)

    def _outside(self, name: str, read: Callable[[], object]) -> Any:
        """Do the work of `Game.outside`."""
        if (turn := self._turn) is None:
            return read()
        reading = next((each for each in self._answers if each.name == name), None)
        if reading is None:
            reading = _read(name, read)
        else:
            self._answers.remove(reading)
        turn.readings.append(reading)
        if reading.error is not None:
            raise TalosError(reading.error)
        return msgspec.msgpack.decode(reading.value)

    def _log(self, entry: Teleport | Edit, act: Callable[[], T]) -> T:
        """Carry out a teleport or an edit, and log it if it comes from outside."""
        if self._turn is not None or self._rerunning:
            return act()
        self._catch_up()
        try:
            result = act()
            self._entries.append(entry)
        finally:
            if self._game.input._loads != self._loads:  # a dispose hook has restored, or changed the scene
                self._stale = "jump"
            self._settle(not self._vouched)
        return result

    def _disturb(self) -> None:
        """Note a change from outside that leaves no trace to notice."""
        if self._turn is None and not self._rerunning:
            self._stale = self._stale or "write"

    def _forget(self, why: str) -> None:
        """Let go of the past, whose ticks would no longer run as they did, and end the replay being recorded."""
        self._timeline, self._stale, self._entries, self._forgotten = Timeline(), "jump", [], why
        if self._sink is not None:
            self._sink.spoil(why)

    def _overlook(self, loads: int) -> None:
        """Say that what has been loaded since `input._loads` was this left the game at the same moment: no jump."""
        if self._loads == loads:
            self._loads = self._game.input._loads
            self._disturb()

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """Run code for which the host does not vouch."""
        if not self._vouched:
            yield
            return
        self._catch_up()
        self._vouched = False
        self._settle(True)
        try:
            yield
        finally:
            self._catch_up()
            self._vouched, self._looked = True, False

    def _catch_up(self) -> None:
        """Log the input that has come since the last tick, and notice anything else."""
        controls = self._game.input
        if controls._loads != self._loads:
            self._stale = "jump"
        elif self._looked and not self._stale and self._watch.changed():
            self._stale = "write"
        queue = controls._save().queue
        if len(queue) > self._queued and controls._loads == self._loads:
            if self._source is not None:  # the replay has the controls
                del queue[self._queued :]
            elif not self._stale:
                self._entries.append(Input(queue[self._queued :]))
        self._loads, self._queued = controls._loads, len(queue)

    def _start_afresh(self) -> None:
        """Begin a stretch with the game as it is, so that the log holds nothing from before this moment."""
        self._catch_up()
        self._stale = self._stale or "write"
        self._checkpoint()
        self._settle(not self._vouched)

    def _tick(self, watched: bool) -> None:
        """Run a tick. `watched` says that Python may run before the next."""
        self._catch_up()
        if self._source is not None:
            self._feed(self._source.next_turn())
        restored = self._checkpoint() if self._stale else None
        turn, self._entries, self._failed = Turn(self._entries), [], None
        self._loads, self._rewound, started = self._game.input._loads, None, perf_counter()
        try:
            self._run(turn)
        except BaseException as error:
            turn.error = blame(error, self._game.project.root)
            self._stale, self._failed = "jump", turn
            if self._conclude(turn, restored, watched) and isinstance(error, Exception):
                return
            raise
        if self._rewound or self._game.input._loads != self._loads:
            # Game code may have gone on to change what it rewound to, as by putting back the keys that are down.
            self._stale = "write" if self._just_rewound() else "jump"
            self._checkpoint(tell=False)
        elif self.seconds and self._timeline.stretches:
            self._keep(turn, perf_counter() - started)
        self._conclude(turn, restored, watched)

    def _go_back(self, frame: int) -> None:
        """Do the work of `Game.rewind`."""
        if self._turn is None:
            self._scrub(frame, self._timeline)
            return
        if not (self._source or self._sink):
            self._rewind(frame)
            return

        # What a rewind reaches depends on when the run began and on the budget, so a replay holds where it led.
        def rewound() -> bytes:
            self._rewind(frame)
            return pack(self._game.snapshot())

        loads, state = self._game.input._loads, self._outside(_REWIND, rewound)
        if self._game.input._loads == loads:
            self._game.restore(unpack(state))

    def redo(self, frame: int) -> None:
        """Go on to a frame up to `latest`, as it was before the rewinds, with the input that it had."""
        undone = self._future()
        if undone is None or not self._game.frame <= frame <= self.latest:
            raise TalosError(
                f"cannot go on to frame {frame} from frame {self._game.frame}: what was rewound is kept up to frame "
                f"{self.latest}, and only until the next tick, input or edit; step instead"
            )
        self._scrub(frame, undone.copy())

    def _undo_failed_tick(self) -> None:
        """Go back to just before the tick that raised, with its input queued again, if the log leads there."""
        last = self._timeline.stretches[-1] if self._timeline.stretches else None
        if self._failed and last and last.checkpoint is not None and last.end == self._game.frame - 1:
            with suppress(TalosError):
                self._rerun(last, last.checkpoint, last.end)
                self._apply(self._failed.entries)

    def _scrub(self, frame: int, along: Timeline) -> None:
        """Go to a frame of `along`, and keep the frames after it for `redo`."""
        self._catch_up()
        undone = self._future() or (None if self._stale == "jump" else self._timeline.copy())
        reachable, before = hasattr(frame, "__index__") and frame >= self._earliest(), self._timeline
        self._timeline = along
        try:
            self._rewind(frame)
        except TalosError:
            self._timeline = before
            raise
        self._undone = (undone, self._moment()) if undone and undone.stretches and reachable else None

    def _future(self) -> Timeline | None:
        if self._undone is None or self._busy:
            return None
        self._catch_up()
        return self._undone[0] if self._undone[1] == self._moment() else None

    def _moment(self) -> object:
        return self._game.frame, self._game.input._loads, self._stale, len(self._entries), self._queued

    def _earliest(self) -> int:
        game = self._game
        loaded = game.input._loads != self._loads
        jumped = loaded and not self._just_rewound() if self._busy else loaded or self._stale == "jump"
        return game.frame if jumped or game.meta.physics == "pymunk" else self._timeline.earliest(game.frame)

    def _just_rewound(self) -> bool:
        return self._rewound == (self._game.frame, self._game.scene_path)

    def _run(self, turn: Turn) -> None:
        self._turn = turn
        try:
            self._simulate()
            for done, request in enumerate(self._requests):  # which may ask for more
                if done == _MOST_REQUESTS:
                    raise TalosError(f"over {done:,} calls of between_ticks in one tick; does one ask for itself?")
                request()
        finally:
            self._turn = None
            if self._requests or self._answers:
                self._requests, self._answers = [], []

    def _feed(self, played: Turn) -> None:
        """Let a replay stand in for the outside."""
        self._looked = False
        for entry in played.entries:
            self._apply([entry])
            if isinstance(entry, Input):
                self._entries.append(entry)
            elif isinstance(entry, Restore):
                self._stale = "jump"
            self._settle(False)
        self._answers = list(played.readings)

    def _apply(self, entries: list[Entry]) -> None:
        game = self._game
        for entry in entries:
            if isinstance(entry, Input):
                game.input._save().queue += entry.signals
            elif isinstance(entry, Teleport):
                with suppress(TalosError):  # the game has diverged, which the tick's hash will show
                    game._teleport(game.entity(entry.entity), Vec3(*entry.position), entry.yaw)
            elif isinstance(entry, Edit):
                from talos.game.edits import carry_out  # which most games never need

                with suppress(TalosError):  # likewise
                    carry_out(game, entry)
            else:
                game.restore(unpack(entry.state))

    def _keep(self, turn: Turn, took: float) -> None:
        timeline = self._timeline
        timeline.add(turn if turn.entries or turn.readings else None)
        self._credit -= took
        played = len(timeline.stretches[-1].turns) * self._game.dt
        if played >= _NEAREST and (self._credit <= 0 or played >= _FURTHEST):
            self._stale = "time" if timeline.stretches[-1].checkpoint else "jump"
            self._checkpoint(tell=False)

    def _conclude(self, turn: Turn, restored: Snapshot | None, watched: bool) -> bool:
        """Tell the replays of a tick, and return whether the error that it raised is to be passed over."""
        if self._sink is not None:
            entries: list[Entry] = [Restore(pack(restored))] if restored else []
            self._sink.ticked(Turn(entries + turn.entries, turn.readings, turn.error))
        expected = self._source is not None and self._source.ticked(turn.error)
        self._settle(watched and not self._vouched)
        return expected

    def _settle(self, look: bool) -> None:
        """Take the game as it is for what the log leads to."""
        controls, stretches = self._game.input, self._timeline.stretches
        self._loads, self._queued = controls._loads, len(controls._save().queue)
        keeping = self.seconds and stretches and stretches[-1].checkpoint is not None
        self._looked = bool(look and (keeping or self._sink) and not self._stale)
        if self._looked:
            self._watch.look()
        elif not self.seconds and stretches:
            self._timeline = Timeline()
        if not (self.seconds or self._sink):
            self._stale = "jump"

    def _checkpoint(self, tell: bool = True) -> Snapshot | None:
        """Begin a stretch. Something that cannot be saved is no mistake until a rewind needs it."""
        game, cause, snapshot, problem = self._game, self._stale or "time", None, ""
        self._stale, self._entries, self._undone = None, [], None
        if not (self.seconds or (tell and self._sink)):
            return None
        started = perf_counter()
        try:
            snapshot = game.snapshot()
        except Exception as error:
            problem = str(error) if isinstance(error, TalosError) else blame(error, game.project.root)
            if self._sink is not None:
                self._sink.spoil(problem)
        if self.seconds:
            self._timeline.begin(Stretch(game.frame, cause, snapshot, game._system_names(), problem))
            self._timeline.trim(round(self.seconds / game.dt), self.budget)
        self._credit = (perf_counter() - started) * _THRIFT
        return snapshot

    def _rewind(self, frame: int) -> None:
        game, inside = self._game, self._turn is not None
        if game.meta.physics == "pymunk":
            raise TalosError('cannot rewind on pymunk, whose restores are not exact; set meta.physics to "rapier-2d"')
        if isinstance(frame, bool) or not hasattr(frame, "__index__"):
            raise TalosError(f"rewind takes a frame's number, such as game.frame - 60, not {frame!r}")
        if not inside:
            self._catch_up()
        stretch = self._timeline.find(frame)
        if frame == game.frame and (stretch is None or inside or self._stale == "jump"):
            if inside and game.input._loads == self._loads:
                self._rewound = frame, game.scene_path  # so that going nowhere is not taken for a jump
            return  # no tick that is kept has made this frame, so it is as it stands
        if stretch is None:
            kept = ", ".join(f"{first} to {last}" for first, last in self._timeline.spans()[-4:])
            cause = f"the frames that are kept are {kept}" if kept else "no frame is kept yet"
            stretches = self._timeline.stretches
            cause = cause if kept or not stretches else stretches[-1].problem
            cause += f"; {self._forgotten}, and the ticks before that ran on other files" if self._forgotten else ""
            raise TalosError(f"cannot rewind to frame {frame} from frame {game.frame}: {cause}")
        if stretch.checkpoint is None:
            raise TalosError(f"cannot rewind to frame {frame}: {stretch.problem}")
        footholds = self._rerun(stretch, stretch.checkpoint, int(frame))
        turns = stretch.turns[: frame - stretch.start]
        self._timeline.cut(stretch, footholds[0].frame if footholds else frame)
        for foothold, end in zip(footholds, [*(each.frame for each in footholds[1:]), frame], strict=False):
            self._timeline.begin(Stretch(foothold.frame, "time", foothold, stretch.systems))
            for turn in turns[foothold.frame - stretch.start : end - stretch.start]:
                self._timeline.add(turn)
        self._entries, self._stale, self._failed = [], None, None
        if self._sink is not None or stretch.systems != game._system_names():
            self._stale = "write"
        self._rewound = game.frame, game.scene_path
        self._settle(not self._vouched and not inside)

    def _rerun(self, stretch: Stretch, checkpoint: Snapshot, frame: int) -> list[Snapshot]:
        """Bring the game to `frame`, silently, and return snapshots from along the way."""
        game, footholds, way_back = self._game, [], None
        with suppress(Exception):
            way_back = game.snapshot()
        outer = self._turn, self._answers, self._requests
        self._turn, self._answers, self._requests = None, [], []
        self._rerunning = game.events._muted = True
        try:
            game.restore(checkpoint)
            with game._only_systems(stretch.systems):
                for turn in stretch.turns[: frame - stretch.start]:
                    if turn is not None:
                        self._apply(turn.entries)
                        self._answers = list(turn.readings)
                    self._run(Turn())
                    if frame - game.frame in _FOOTHOLDS:
                        with suppress(TalosError):
                            footholds.append(game.snapshot())
            if game.frame != frame:
                raise TalosError(f"they led to frame {game.frame}")
        except Exception as error:
            if way_back is not None:
                game.restore(way_back)
            raise TalosError(
                f"cannot rewind to frame {frame}: its ticks did not run again as they did before "
                f"({blame(error, game.project.root)}); keep state in fields and components, and use ctx.rng"
            ) from error
        finally:
            self._rerunning = game.events._muted = False
            self._turn, self._answers, self._requests = outer
        return footholds


def _read(name: str, read: Callable[[], object]) -> Reading:
    try:
        value = read()
    except TalosError as error:
        return Reading(name, error=str(error))
    try:
        return Reading(name, msgspec.msgpack.encode(value))
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise TalosError(f'"{name}" cannot be logged: {error}; read numbers, text, bytes, lists and dicts') from None
