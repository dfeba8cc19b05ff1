"""Publishes a running game into a feed: its events every tick, and its state once for each batch of ticks."""

from typing import TYPE_CHECKING, cast

from talos.api.feed import Feed
from talos.api.live import cost
from talos.api.live.animators import freeze_animators
from talos.api.live.freezer import Freezer
from talos.api.live.frozen import Frozen
from talos.api.live.numbers import Scrubber
from talos.api.live.physical import driving_actions
from talos.api.live.published import Published
from talos.api.live.roster import Roster
from talos.api.live.sheet import Encoder
from talos.api.traffic import RightOfWay
from talos.core.hierarchy import Parent, WorldTransform
from talos.core.identity import Identity, Tags
from talos.core.transform import Static, Transform, Velocity
from talos.game.objects import Objects
from talos.game.overrides import Authored, Overrides
from talos.game.reloading.outcome import Reloaded
from talos.host.runner import Runner
from talos.physics.backend import ContactPoint
from talos.wire import StateStamp

if TYPE_CHECKING:
    from talos.sprites.plugin import SpritePlugin

# What describes any entity. Besides these, each component that a scene can name is published once the world has it.
_ALWAYS: list[type] = [
    Transform,
    WorldTransform,
    Velocity,
    Identity,
    Tags,
    Parent,
    Static,
    Authored,
    Overrides,
    Objects,
]

_FEW_CONTACTS = 256  # more take over a millisecond to list


class Publisher:
    """Lives on the game's thread. It only reads, so a game that is served has the future of one that is not."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._game = game = runner.game
        self._freezer = Freezer(game.world, _ALWAYS)
        self.scrubber = Scrubber()
        self.traffic = RightOfWay()
        self._encoder = Encoder(self.traffic.give_way)
        self._map, self._driving = game.input._map, driving_actions(game.input._map)
        self._contacts_wanted = False
        self._details = False
        self._scene = game.meta
        self._changes = 1  # since the last publish
        self._seen: tuple[object, ...] = ()
        self._structure = -1
        self._last: Published | None = None
        self.feed = Feed(self._capture(), self.traffic)
        self._publish_events()
        game.on_commit(self._commit)
        runner._watch(self.publish_if_changed)

    def note_change(self) -> None:
        """Count a committed change that is not a tick."""
        self._changes += 1

    def publish_change(self) -> None:
        """Publish a committed change that is not a tick, now."""
        self.note_change()
        self.publish_if_changed()

    def reloaded(self, outcome: Reloaded) -> None:
        """Publish what a reload has changed, or the errors of one that changed nothing."""
        self._changes += outcome.ok or bool(outcome.reloaded)
        self._publish_events()
        self.publish_if_changed()

    def add_details(self) -> None:
        """From now on, also publish what costs Python for each entity that has it: scripts, overrides and objects."""
        if not self._details:
            self._details = True
            self.feed.publish(self._capture())

    def add_contacts(self) -> None:
        """Publish the present state again with its contacts, unless it has them."""
        self._contacts_wanted = True
        self.publish_if_changed()
        if self._last is not None and self._last.touching is None:
            self.feed.publish(self._capture())

    def publish_if_changed(self) -> None:
        if self._changes or self._seen != self._look():
            self._publish_events()
            self.feed.publish(self._capture())
            self.traffic.expect(self._runner._until_tick())

    def _look(self) -> tuple[object, ...]:
        return self._game.frame, self._game.world._structure, self._runner.paused, self._runner.scale

    def _commit(self) -> None:
        self._changes += 1
        self._publish_events()

    def _publish_events(self) -> None:
        if self._game.events.seq != self.feed._last_seq:
            self.feed.publish_events(self.scrubber.value(self._game.events.since(self.feed._last_seq)))

    def _capture(self) -> Published:
        game, last = self._game, self._last
        game._hierarchy.propagate()
        components = self._freezer.freeze(self._details)
        world, identities = game.world, components[Identity]
        if last is not None and self._structure == world._structure and last.roster.identities is identities:
            roster = last.roster
        else:
            handles = world.handles()
            roster = Roster(handles, world._serials(handles), identities)
        scripts = {handle: game._scripts.views(handle) for handle in game._scripts.handles()} if self._details else {}
        stamp = self._stamp(roster, components)
        if game.input._map is not self._map:
            self._map, self._driving = game.input._map, driving_actions(game.input._map)
        sample, shared = cost.sample(self._runner), (self.scrubber, self._encoder, self._driving)
        sprites = cast("SpritePlugin | None", game._plugins.get("sprites"))
        extras = self._contacts(), sprites, freeze_animators(game)
        self._last = Published(stamp, roster, components, scripts, sample, *shared, *extras)
        self._changes, self._seen, self._structure, self._scene = 0, self._look(), world._structure, game.meta
        return self._last

    def _contacts(self) -> list[ContactPoint] | None:
        """Return the contacts if anyone wants them. A pile's would slow the game, so each copy must be asked for."""
        if not self._contacts_wanted:
            return None
        queries = self._game._queries
        points = queries.contacts() if queries else []
        self._contacts_wanted = len(points) <= _FEW_CONTACTS
        return points

    def _stamp(self, roster: Roster, components: dict[type, Frozen]) -> StateStamp:
        game, last = self._game, self._last
        if last is None:
            return StateStamp(1, game.frame, 1, 1)
        was = last.stamp
        reloaded = game.meta is not self._scene
        reshaped = roster is not last.roster or any(components[c] is not last.components[c] for c in (Tags, Parent))
        # A tick that raised moved the frame without committing, and is a change all the same.
        changes = self._changes or int(reloaded or reshaped or game.frame != was.frame)
        return StateStamp(was.artifact + reloaded, game.frame, was.revision + changes, was.structure + reshaped)
