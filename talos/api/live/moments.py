"""A snapshot on the wire. The game's thread only captures and restores; the rest is done on the request's."""

import hashlib
import logging
import zlib
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from msgspec import UNSET
from msgspec.structs import replace
from numpy.typing import NDArray

from talos.api.live import texts
from talos.api.live.animators import playheads
from talos.api.live.frozen import ABSENT, Members
from talos.api.live.numbers import Scrubber
from talos.api.live.texts import Part, Texts
from talos.core.garbage import uncollected
from talos.core.goals import GoalState
from talos.core.hud import HudValue
from talos.errors import TalosError
from talos.game import Game
from talos.game.census import Census
from talos.game.revising import Edit, Origin
from talos.game.snapshot import FORMAT, Snapshot
from talos.physics.saving import Opaque, PhysicsState
from talos.wire import AnimState, EnginePart, EntityState, OpaquePart, ScriptState, WorldStateBody

log = logging.getLogger(__name__)

_WRAPPING = 1  # the `version` of `opaque`
_MOST_UNPACKED = 2**30
_MOST_ENTITIES = 200_000
_BATCH = 250
_POSE = {"position": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
_MOTION = {"linear": (0, 0, 0), "angular": (0, 0, 0)}


class Moment(msgspec.Struct, frozen=True):
    """What `engine` holds: a snapshot, and what it takes besides to tell which fields of a body have been edited."""

    snapshot: Snapshot
    origin: Origin
    seed: int
    time: float
    paused: bool
    hud: dict[str, HudValue]
    goals: list[GoalState]
    scripts: bytes  # by handle, as the JSON that was shown
    solver: bytes = b""  # the digest of the solver's state that belongs with it
    entities: bytes = b""  # the digest of the JSON of the entities, as they were sent
    batches: list[bytes] = []  # the same for each `_BATCH` of them
    anims: dict[int, AnimState] = {}  # by handle

    @classmethod
    def of(cls, game: Game, scrub: Scrubber) -> Self:
        """Capture the present, on the game's thread."""
        snapshot, scripts = game.snapshot(), game._scripts
        views = {h: [ScriptState(v.module, v.state) for v in scripts.views(h)] for h in sorted(scripts.handles())}
        hud, shown = scrub.value(dict(game.hud)), msgspec.json.encode(scrub.value(views))
        parts = snapshot, Origin.of(game), game.seed, game.time, game.paused, hud, list(game.goals), shown
        return cls(*parts, anims=playheads(game))


class Changes(NamedTuple):
    """How the entities of a body differ from a moment's."""

    census: Census
    edits: dict[int, Edit]  # by handle
    matched: NDArray[np.int64]
    strangers: int
    anims: dict[str, AnimState]  # the edited ones, by id


class _Shown:
    """What a moment shows for its entities, a column for each field."""

    def __init__(self, moment: Moment, scrub: Scrubber) -> None:
        self.census = census = Census(moment.snapshot._world)
        self.ids, self.handles = census.ids, census.handles.tolist()
        given = census.shared("talos.identity", "name", str, "").tolist()
        self.names = [name or id for name, id in zip(given, self.ids, strict=True)]
        self.tags = census.shared("talos.tags", "names", tuple[str, ...], ()).tolist()
        self.pose = {name: census.numbers("transform", name, rest) for name, rest in _POSE.items()}
        self.motion = {name: census.numbers("velocity", name, rest) for name, rest in _MOTION.items()}
        overrides = census.objects("talos.overrides", "written")
        self.overrides = {row: scrub.value(written) for row, written in overrides.items() if written}
        self.scripts = msgspec.json.decode(moment.scripts, type=dict[int, tuple[ScriptState, ...]])
        places = Members(census.handles).rows_of(np.fromiter(moment.anims, np.int64)).tolist()
        self.anims = {row: anim for row, anim in zip(places, moment.anims.values(), strict=True) if row != ABSENT}

    def rows(self, scrub: Scrubber, give_way: Callable[[], None]) -> Texts:
        """Return each entity as the JSON of an `EntityState`, and a comma."""
        count, parts = len(self.ids), list[Part]()
        for key, values in ((b'{"id":', self.ids), (b',"name":', self.names), (b',"tags":', self.tags)):
            give_way()
            parts += key, Texts.of(values)
        for name, column in self.pose.items():
            parts += b',"%s":[' % name.encode(), texts.floats(column, scrub), b"]"
        bodies = np.flatnonzero(self.census.has("rigidbody", "controller"))
        linear, angular = (column[bodies] for column in self.motion.values())
        parts.append(texts.velocities(linear, angular, scrub).spread(bodies, count))
        places = Members(self.census.handles).rows_of(np.fromiter(self.scripts, np.int64)).tolist()
        scripts = {row: each for row, each in zip(places, self.scripts.values(), strict=True) if each and row != ABSENT}
        sparse: dict[bytes, Mapping[int, object]] = {
            b',"overrides":': self.overrides,
            b',"script":': {row: each[0] for row, each in scripts.items()},
            b',"scripts":': {row: each for row, each in scripts.items() if len(each) > 1},
            b',"anim":': dict(sorted(self.anims.items())),
        }
        for key, by_row in sparse.items():
            give_way()
            parts += texts.enclosed(key, Texts.of(by_row.values()).spread(np.fromiter(by_row, np.intp), count))
        return texts.join([*parts, b"},"], count)


@uncollected()
def show(moment: Moment, scrub: Scrubber, give_way: Callable[[], None]) -> WorldStateBody:
    """Return a moment's body, calling `give_way` between the stretches of work that hold the GIL."""
    give_way()
    rows = _Shown(moment, scrub).rows(scrub, give_way)
    entities = texts.array(rows)
    bounds = [*rows.starts[::_BATCH].tolist(), len(rows.text)]
    batches = [rows.text[start : end - 1].data for start, end in pairwise(bounds)]
    moment = replace(moment, entities=_digest(entities), batches=list(map(_digest, batches)))
    view = WorldStateBody(
        format=FORMAT,
        frame=moment.snapshot.frame,
        time=moment.time,
        rng_seed=moment.seed,
        session_paused=moment.paused or UNSET,
        entities=msgspec.Raw(entities),
        hud=moment.hud,
        goals=moment.goals,
    )
    physics = moment.snapshot._plugins.get("physics")
    if physics and (solver := msgspec.msgpack.decode(physics.data, type=PhysicsState).opaque):
        packed = zlib.compress(solver.data, 1)
        view.opaque = OpaquePart(solver.backend, _WRAPPING, solver.version, solver.digest.hex(), packed)
        moment = replace(moment, snapshot=moment.snapshot.without_solver(), solver=solver.digest)
    packed = zlib.compress(msgspec.msgpack.encode(moment), 1)
    view.engine = EnginePart(hashlib.sha256(packed).hexdigest(), packed)
    return view


def unpack(view: WorldStateBody) -> Moment | None:
    """Return the moment in a body, with its solver if that came too; None if the body has no `engine`."""
    if view.format is not UNSET and not 1 <= view.format <= FORMAT:
        remedy = "upgrade Talos" if view.format > FORMAT else "send it as GET /snapshot gave it"
        raise TalosError(f"the snapshot has format {view.format}, and this Talos reads up to {FORMAT}; {remedy}")
    if view.engine is UNSET:
        return None
    if hashlib.sha256(view.engine.data).hexdigest() != view.engine.digest:
        raise _damaged("engine", "it does not match its digest")
    try:
        moment = msgspec.msgpack.decode(_inflate("engine", view.engine.data), type=Moment)
    except (ValueError, RecursionError) as error:
        raise _damaged("engine", error) from None
    snapshot, opaque = moment.snapshot.without_solver(), view.opaque
    if isinstance(opaque, OpaquePart) and opaque.data and "physics" in snapshot._plugins:
        if opaque.version != _WRAPPING:
            log.warning("the snapshot's opaque has version %s; bodies are made again without it", opaque.version)
        elif opaque.digest != moment.solver.hex():
            raise _damaged("opaque", "it is not the one that was captured with this `engine`")
        else:  # physics checks the digest, and drops what is another solver's
            solver = Opaque(opaque.backend, opaque.solver, moment.solver, _inflate("opaque", opaque.data))
            snapshot = snapshot._amended("physics", opaque=solver)
    return replace(moment, snapshot=snapshot)


def _inflate(part: str, data: bytes) -> bytes:
    stream = zlib.decompressobj()
    try:
        whole = stream.decompress(data, _MOST_UNPACKED)
    except zlib.error as error:
        raise _damaged(part, error) from None
    if not stream.eof:
        raise _damaged(part, f"it is cut off, or unpacks to over {_MOST_UNPACKED >> 30} GiB")
    return whole


def _damaged(part: str, cause: object) -> TalosError:
    return TalosError(
        f"the snapshot's `{part}` is damaged ({cause}); send it as GET /snapshot gave it, or leave it out"
    )


@uncollected()
def compare(moment: Moment, json: msgspec.Raw) -> Changes:
    """Return how a body's entities differ from what `moment` would show."""
    try:
        if _digest(json) == moment.entities:
            census = Census(moment.snapshot._world)
            _require_few(len(census.handles))
            return Changes(census, {}, census.handles, 0, {})
        shown = _Shown(moment, Scrubber())
    except (ValueError, IndexError) as error:
        raise _damaged("engine", error) from None
    try:
        untouched, entities = _sift(moment, json)
    except (ValueError, RecursionError) as error:
        raise TalosError(f"the snapshot's `entities`: {error}; send them as GET /snapshot gave them") from None
    return _changes(shown, entities, untouched)


def _sift(moment: Moment, json: msgspec.Raw) -> tuple[list[int], list[EntityState]]:
    """Return the rows that have come back as they were sent, spaces aside, and the other entities, parsed."""
    each = msgspec.json.decode(msgspec.json.format(bytes(json), indent=-1), type=list[msgspec.Raw])
    _require_few(len(each))
    untouched: list[int] = []
    others: list[EntityState] = []
    for number, start in enumerate(range(0, len(each), _BATCH)):
        batch = each[start : start + _BATCH]
        text = b",".join(batch)
        if moment.batches[number : number + 1] == [_digest(text)]:
            untouched += range(start, start + len(batch))
            continue
        try:
            others += msgspec.json.decode(b"[" + text + b"]", type=list[EntityState])
        except msgspec.ValidationError:  # raised again from the whole, so that it names the right entity
            msgspec.json.decode(json, type=list[EntityState])
            raise
    return untouched, others


def _digest(data: bytes | memoryview | msgspec.Raw) -> bytes:
    return hashlib.sha256(data).digest()


def _require_few(entities: int) -> None:
    if entities > _MOST_ENTITIES:
        raise TalosError(
            f"the snapshot has {entities:,} entities, and the most is {_MOST_ENTITIES:,}; use game.restore"
        )


def _changes(shown: _Shown, entities: list[EntityState], untouched: list[int]) -> Changes:
    rows, sent = _match(shown.ids, entities, untouched)
    edits: dict[int, Edit] = {}

    def edit(row: int) -> Edit:
        return edits.setdefault(shown.handles[row], Edit())

    for row, name, value in _moved(shown, rows, sent):
        (edit(row).transform if name in _POSE else edit(row).velocity)[name] = value
    for name, held in (("name", shown.names), ("tags", shown.tags)):
        for row, value in zip(rows, map(attrgetter(name), sent), strict=True):
            if value != held[row] and value is not UNSET:
                setattr(edit(row), name, value)
    for row, entity in zip(rows, sent, strict=True):
        if (entity.overrides or row in shown.overrides) and not same(entity.overrides, shown.overrides.get(row)):
            edit(row).overrides = entity.overrides or {}
        if entity.script or entity.scripts:
            for place, state in _edited_scripts(entity, shown.scripts.get(shown.handles[row], ())):
                edit(row).scripts.setdefault(place, {}).update(state)
    anims = {
        each.id: each.anim
        for row, each in zip(rows, sent, strict=True)
        if each.anim and each.anim != shown.anims.get(row)
    }
    return Changes(shown.census, edits, shown.census.handles[untouched + rows], len(entities) - len(sent), anims)


def _match(ids: list[str], entities: list[EntityState], untouched: list[int]) -> tuple[list[int], list[EntityState]]:
    """Return the rows that are among `entities`, and the entity for each."""
    index = dict(zip(ids, range(len(ids)), strict=True))
    sent = [entity for entity in entities if entity.id in index]
    rows = [index[entity.id] for entity in sent]
    counts = np.bincount(np.array(untouched + rows, np.intp), minlength=1)
    if counts.max() > 1:
        raise TalosError(f'the snapshot has entity "{ids[counts.argmax()]}" twice; keep one')
    return rows, sent


def _moved(shown: _Shown, rows: list[int], sent: list[EntityState]) -> Iterator[tuple[int, str, Any]]:
    """Yield the row, the name and the value of each edited part of a transform or a velocity."""
    for name, column in shown.pose.items():
        for row, value in _differing(column, rows, list(map(attrgetter(name), sent))):
            yield row, name, value
    moving = {row: entity.velocity for row, entity in zip(rows, sent, strict=True) if entity.velocity is not UNSET}
    for name, column in shown.motion.items():
        for row, value in _differing(column, list(moving), list(map(attrgetter(name), moving.values()))):
            yield row, name, value


def _differing(column: Any, rows: list[int], values: list[Any]) -> list[tuple[int, Any]]:
    """Return each row whose value is given and is not the column's, as a float32 and with NaN shown as 0."""
    if not all(values):  # UNSET is false
        rows = [row for row, value in zip(rows, values, strict=True) if value is not UNSET]
        values = [value for value in values if value is not UNSET]
    held = column.take(np.fromiter(rows, np.intp, len(rows)), axis=0)
    with np.errstate(over="ignore"):
        given = _doubles(values, held.shape[1]).astype(np.float32)
    different = np.flatnonzero(given != np.where(np.isfinite(held), held, 0)) // held.shape[1]
    return [(rows[index], values[index]) for index in dict.fromkeys(different.tolist())]


def _doubles(vectors: list[tuple[float, ...]], axes: int) -> NDArray[np.float64]:
    """Return tuples of floats as an array, by way of MessagePack: that is several times quicker than `np.array`."""
    row = np.dtype([("length", "u1"), ("axes", [("tag", "u1"), ("value", ">f8")], (axes,))])
    packed = msgspec.msgpack.encode(vectors)
    return np.frombuffer(packed, row, offset=len(packed) - len(vectors) * row.itemsize)["axes"]["value"]


def _edited_scripts(entity: EntityState, shown: tuple[ScriptState, ...]) -> Iterator[tuple[int, dict[str, Any]]]:
    for place, script in (*enumerate(entity.scripts or ()), *enumerate([entity.script] if entity.script else ())):
        if place >= len(shown) or script.module != shown[place].module:
            raise TalosError(f'entity "{entity.id}" has no behaviour "{script.module}" there; edit only its `state`')
        was = shown[place].state
        if state := {name: value for name, value in script.state.items() if not same(value, was.get(name, UNSET))}:
            yield place, state


def same(sent: Any, shown: Any) -> bool:
    """Return whether two JSON values are equal, allowing for a client that holds every number as a double."""
    if sent == shown:
        return True
    if isinstance(sent, dict) and isinstance(shown, dict):
        return sent.keys() == shown.keys() and all(same(sent[key], shown[key]) for key in sent)
    if isinstance(sent, list) and isinstance(shown, list):
        return len(sent) == len(shown) and all(map(same, sent, shown))
    numbers = all(isinstance(each, int | float) and abs(each) < 1e308 for each in (sent, shown))
    return numbers and float(sent) == float(shown)
