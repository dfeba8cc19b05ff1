"""One published state of a live game, and the filters over it. Everything here runs on a reader's thread."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from talos.api.live.animators import FrozenTroupe
from talos.api.live.cost import resident_mb
from talos.api.live.describe import Describer, authored
from talos.api.live.frozen import ABSENT, Frozen, Handles, Members, Rows
from talos.api.live.numbers import Scrubber
from talos.api.live.physical import contact_records
from talos.api.live.roster import Roster
from talos.api.live.sheet import BATCH, Encoder
from talos.api.source import EntityPage, EntitySelector
from talos.core.hierarchy import WorldTransform
from talos.core.identity import Tags
from talos.core.transform import Transform
from talos.game.objects import Objects
from talos.game.overrides import Authored
from talos.game.scripts import ScriptView
from talos.physics.backend import ContactPoint
from talos.wire import ENTITY_FIELDS, BoundAction, ContactRecord, EntitySnapshot, PerfSample, StateStamp

if TYPE_CHECKING:
    from talos.sprites.plugin import SpritePlugin

Mask = NDArray[np.bool_]

_KEPT_PAGES = 4
_EVERY_FIELD = frozenset(ENTITY_FIELDS)


@dataclass(frozen=True)
class Published:
    """A `State`. `scripts`, and the columns of objects, are empty until a reader has asked for details."""

    stamp: StateStamp
    roster: Roster
    components: Mapping[type, Frozen]
    scripts: Mapping[int, Sequence[ScriptView]]
    cost: PerfSample
    scrubber: Scrubber
    encoder: Encoder
    driving: Mapping[str, BoundAction]
    touching: Sequence[ContactPoint] | None
    sprites: "SpritePlugin | None"
    animators: Sequence[FrozenTroupe]

    def __contains__(self, id: str) -> bool:
        return self.roster.find(id) != ABSENT

    def entity(self, id: str) -> EntitySnapshot | None:
        row = self.roster.find(id)
        return None if row == ABSENT else Describer(self, np.array([row])).describe(_EVERY_FIELD)[0]

    def entities(self, selector: EntitySelector) -> EntityPage:
        if page := self._pages.get(selector):
            return page
        matches = self.matches(selector)
        end = len(matches) if selector.limit is None else selector.cursor + selector.limit
        rows, following = matches[selector.cursor : end], end if end < len(matches) else None
        if len(rows) <= BATCH:
            json = msgspec.json.encode(Describer(self, rows).describe(selector.fields))
            return EntityPage(json, len(matches), following)
        with self.encoder.lock:
            page = self._pages.get(selector)  # another reader may have made it meanwhile
            page = page or EntityPage(self.encoder.encode(self, rows, selector.fields), len(matches), following)
            if len(self._pages) < _KEPT_PAGES:
                self._pages[selector] = page
        return page

    @cached_property
    def _pages(self) -> dict[EntitySelector, EntityPage]:
        """The large answers that this state has given."""
        return {}

    def contacts(self) -> Iterable[list[ContactRecord]] | None:
        if self.touching is None:
            return None
        return contact_records(self.touching, self.roster, self.stamp.frame, self.scrubber)

    def perf(self) -> PerfSample:
        return msgspec.structs.replace(self.cost, heap_mb=resident_mb(), nonfinite_scrubbed=self.scrubber.count)

    def pose(self, field: str, handles: Handles) -> NDArray[Any]:
        """Return the position, rotation or scale of `handles` in the world. Only a child has one apart from its own."""
        local, placed = self.components[Transform], self.components[WorldTransform]
        values = local.of(field, handles)
        if len(placed.members.handles):
            rows = placed.members.rows_of(handles)
            values[rows != ABSENT] = placed.columns[field][rows[rows != ABSENT]]
        return values

    def matches(self, selector: EntitySelector) -> Rows:
        """Return the roster's rows that pass the selector's filters."""
        handles = self.roster.handles
        keep = self._with_ids(selector.ids) if selector.ids else np.ones(len(handles), bool)
        if selector.name is not None:
            keep &= self._matching([selector.name], names=True)
        if selector.tags:
            keep &= Members(self.components[Tags].having("names", set(selector.tags).issubset)).hold(handles)
        for name in set(selector.components):
            if keep.any():  # which bounds the work of a request that lists thousands
                keep &= self._with_component(name)
        if selector.near or selector.inside:
            keep &= _within(self.pose("position", handles), selector)
        return np.flatnonzero(keep)

    def _matching(self, patterns: Iterable[str], names: bool = False) -> Mask:
        # Only * and ? are special, so fnmatch's brackets are made literal.
        pattern = re.compile("|".join(translate(each.replace("[", "[[]")) for each in patterns))
        found = bytearray()
        for batch in self.roster.texts(names, self.encoder.give_way):
            self.encoder.give_way()
            found.extend(map(bool, map(pattern.match, batch)))
        return np.frombuffer(found, bool)

    def _with_ids(self, ids: Sequence[str]) -> Mask:
        patterns = [id for id in ids if "*" in id or "?" in id]
        keep = self._matching(patterns) if patterns else np.zeros(len(self.roster.handles), bool)
        keep[[row for id in set(ids) if (row := self.roster.find(id)) != ABSENT]] = True
        return keep

    def _with_component(self, name: str) -> Mask:
        """An entity has a component if it was authored with it, or has been given it since."""
        holders = [self.components[Authored].having("json", lambda json: name in (c.type for c in authored(json)))]
        shown = (frozen for frozen in self.components.values() if not frozen.schema.internal)
        holders += [frozen.members.handles for frozen in shown if frozen.schema.name == name]
        if (bags := self.components[Objects].columns.get("bag")) is not None:
            holders.append(self.components[Objects].members.handles[np.array([name in bag for bag in bags], bool)])
        if name == "script":
            holders.append(np.fromiter(self.scripts, np.int64))
        return Members(np.concatenate(holders)).hold(self.roster.handles)


def _within(positions: NDArray[np.float32], selector: EntitySelector) -> Mask:
    keep = np.ones(len(positions), bool)
    # Bounds are rounded as positions were, so that an entity shown at 0.9 is inside a box that ends at 0.9.
    with np.errstate(all="ignore"):
        if selector.near:
            *centre, radius = np.array(selector.near, np.float32)
            keep &= np.linalg.norm(positions - centre, axis=1) <= radius
        if selector.inside:
            low, high = np.array(selector.inside, np.float32).reshape(2, 3)
            keep &= ((low <= positions) & (positions <= high)).all(axis=1)
    return keep
