"""Routes between islands: the jumps, drops, links and rides that join them, and a search over those."""

import heapq
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from talos.math import Vec3
from talos.nav.links import Link
from talos.nav.poses import Floats
from talos.physics.steering import Space
from talos.playtest.bots.terrain import NOWHERE, UP, Terrain
from talos.playtest.bots.volumes import Box

TARGET = -2  # the island of a route's last hop
FIRST_MOVER = 1 << 30  # the islands from here on are bodies
_TRIED, _KEPT = 24, 3  # hops between two islands
_TRIED_IN_A_PROOF = 150
_REMEMBERED = 50_000  # sets of hops
_KNEE = 0.3  # metres


class Reach(NamedTuple):
    """How a character jumps. `grab` and `slack` are the metres that it gains, up and across, from having a width."""

    height: float
    speed: float
    gravity: float
    grab: float
    slack: float

    def airtime(self, rise: ArrayLike) -> Floats:
        """Return the seconds from a full jump's start to its coming down `rise` metres higher."""
        fall = np.maximum(self.height - np.asarray(rise, np.float64), 0)
        seconds: Floats = math.sqrt(2 * self.height / self.gravity) + np.sqrt(2 * fall / self.gravity)
        return seconds

    def strain(self, ways: ArrayLike) -> Floats:
        """Return the share of its longest jump that each of (..., 3) ways takes; over 1 for one that it cannot make."""
        x, rise, z = np.moveaxis(np.asarray(ways, np.float64), -1, 0)
        share = np.hypot(x, z) / (self.speed * self.airtime(rise) + self.slack)
        return np.where(rise > self.height + self.grab, np.inf, share)


class Mover(NamedTuple):
    """A body to stand on. `tops` has where its top is now, and for one that moves by itself, where it has been."""

    id: str
    tops: Floats
    box: Box
    pushable: bool
    stamp: Hashable  # changes when the hops to and from it may have


class Hop(NamedTuple):
    """Walk to `start`, and get from there to `end`, which is on the island `to`."""

    start: Vec3
    end: Vec3
    origin: int
    to: int
    strain: float = 0.0
    link: Link | None = None


class Routes:
    """With `proving`, it looks hard for any hop, and does not care which is best."""

    def __init__(self, terrain: Terrain, reach: Reach, links: Iterable[Link] = (), proving: bool = False) -> None:
        self.terrain, self.reach, self._proving = terrain, reach, proving
        self.movers: list[Mover] = []
        self.failures: Counter[tuple[int, int]] = Counter()
        self._known: dict[Hashable, list[list[Hop]]] = {}
        self._links: list[Hop] = []
        for link in links:
            (here, start), (there, end) = terrain.snap(link.start, 2, 2), terrain.snap(link.end, 2, 2)
            self._links.append(Hop(start, end, here, there, link=link))
            if link.bidirectional:
                self._links.append(Hop(end, start, there, here, link=link))

    def plan(self, island: int, place: Vec3, target: Box) -> list[Hop] | None:
        """Return the cheapest hops that bring a character's feet into a box."""
        under = self._under(target)
        queue: list[tuple[float, int, int, Vec3, list[Hop]]] = [(0.0, 0, island, place, [])]
        done, count = set[int](), 0
        while queue:
            cost, _, island, place, hops = heapq.heappop(queue)
            if island == TARGET:
                return hops
            if island in done:
                continue
            done.add(island)
            last = self._last_hops(island, place, target, under.get(island, []))
            for choices in [*self._hops_from(island, place), *([last] if last else [])]:
                if choices[0].to not in done:
                    failed = self.failures[island, choices[0].to]
                    costs = sorted((_cost(place, hop), index) for index, hop in enumerate(choices))
                    extra, index = costs[failed % len(costs)]
                    count, hop = count + 1, choices[index]
                    heapq.heappush(queue, (cost + extra + 8 * failed, count, hop.to, hop.end, [*hops, hop]))
        return None

    def closure(self, starts: Iterable[tuple[int, Vec3]]) -> set[int]:
        """Return the islands that can be got to from any of these."""
        frontier = list(starts)
        found = {island for island, _ in frontier}
        while frontier:
            for hop, *_ in self._hops_from(*frontier.pop()):
                if hop.to not in found:
                    found.add(hop.to)
                    frontier.append((hop.to, hop.end))
        return found - {NOWHERE}

    def touches(self, islands: Iterable[int], target: Box) -> bool:
        """Return whether a box can be got into from any of these islands."""
        under = self._under(target)
        return any(self._last_hops(island, target.centre, target, under.get(island, [])) for island in islands)

    def leads_off(self, islands: Iterable[int]) -> bool:
        """Return whether any of these islands has a brink with nothing under it."""
        terrain = self.terrain
        rims = np.isin(terrain.islands, list(islands)) & terrain.outward.any(axis=1)
        if terrain.space is Space.TOP_DOWN:
            return False
        for point, outward in zip(terrain.points[rims].tolist(), terrain.outward[rims].tolist(), strict=True):
            knee = Vec3(*point) + UP * _KNEE
            beyond = knee + Vec3(*outward) * 1.2
            if terrain.is_clear(knee, beyond) and terrain.is_clear(beyond, beyond - UP * 1000):
                return True
        return False

    def _points(self, island: int, place: Vec3) -> Floats:
        if island >= FIRST_MOVER:
            return self.movers[island - FIRST_MOVER].tops
        return (
            np.array([place], np.float64) if island == NOWHERE else self.terrain.points[self.terrain.islands == island]
        )

    def _under(self, target: Box) -> dict[int, list[Vec3]]:
        """Return spots in and below a box, which the terrain's own may be too sparse to have."""
        found: dict[int, list[Vec3]] = {}
        low, high, centre = target.low, target.high, target.centre
        corners = [(x, centre.y, z) for x in (low.x, high.x) for z in (low.z, high.z)] if self._proving else []
        for x, y, z in [centre, centre.with_y(low.y - self.reach.height), *corners]:
            island, spot = self.terrain.snap((x, y, z), 1.5, target.size.y / 2 + 0.5)
            found.setdefault(island, []).append(spot)
        found.pop(NOWHERE, None)
        return found

    def _last_hops(self, island: int, place: Vec3, target: Box, under: list[Vec3]) -> list[Hop]:
        starts = np.concatenate([np.array(under, np.float64).reshape(-1, 3), self._points(island, place)])
        ends = np.clip(starts, target.low, target.high)
        if self.terrain.space is Space.TOP_DOWN:
            strains = np.linalg.norm(ends - starts, axis=1) / self.reach.slack
        else:
            strains = self.reach.strain(ends - starts)
        return self._clear(starts, ends, strains, island, TARGET)

    def _hops_from(self, island: int, place: Vec3) -> Iterator[list[Hop]]:
        yield from ([hop] for hop in self._links if hop.origin == island and hop.to not in (island, NOWHERE))
        if self.terrain.space is Space.TOP_DOWN:
            return
        starts = self._points(island, place)
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        stamp = self.movers[island - FIRST_MOVER].stamp if island >= FIRST_MOVER else place if island == NOWHERE else 0
        if (island, stamp) not in self._known:
            self._known[island, stamp] = self._onto_terrain(island, starts)
        yield from self._known[island, stamp]
        for to, mover in enumerate(self.movers, FIRST_MOVER):
            if (key := (island, stamp, to, mover.stamp)) not in self._known:
                hops = self._between(starts, mover.tops, island, to) if to != island else []
                self._known[key] = [hops] if hops else []
            yield from self._known[key]

    def _onto_terrain(self, island: int, starts: Floats) -> list[list[Hop]]:
        points, islands = self.terrain.points, self.terrain.islands
        if not len(starts):
            return []
        gaps = points - np.clip(points, starts.min(axis=0), starts.max(axis=0))
        gaps[:, 1] = points[:, 1] - starts[:, 1].max()
        near = (self.reach.strain(gaps) <= 1) & (islands != island)
        others = np.unique(islands[near]).tolist()
        return [hops for to in others if (hops := self._between(starts, points[near & (islands == to)], island, to))]

    def _between(self, starts: Floats, ends: Floats, origin: int, to: int) -> list[Hop]:
        strains = self.reach.strain(ends[None] - starts[:, None])
        rows, columns = np.nonzero(strains <= 1)
        return self._clear(starts[rows], ends[columns], strains[rows, columns], origin, to)

    def _clear(self, starts: Floats, ends: Floats, strains: Floats, origin: int, to: int) -> list[Hop]:
        """Return the easiest few of these hops that nothing is in the way of."""
        order = np.argsort(strains, kind="stable")[: int((strains <= 1).sum())]
        tried = _TRIED_IN_A_PROOF if self._proving else _TRIED
        if len(order) > tried:  # the easiest may all be behind one wall
            order = np.concatenate([order[: tried // 2], order[tried // 2 :: 2 * len(order) // tried]])
        hops: list[Hop] = []
        for index in order.tolist():
            start, end = Vec3(*starts[index].tolist()), Vec3(*ends[index].tolist())
            if self._has_room(start, end):
                hops.append(Hop(start, end, origin, to, float(strains[index])))
                if self._proving or len(hops) == _KEPT:
                    break
        return hops

    def _has_room(self, start: Vec3, end: Vec3) -> bool:
        clear = self.terrain.is_clear
        if self.terrain.space is Space.TOP_DOWN:
            return clear(start, end)
        lowest, highest = max(start.y, end.y) + _KNEE, start.y + self.reach.height + self.reach.grab
        return any(
            clear(start.with_y(level), end.with_y(level))
            and clear(start + UP * 0.1, start.with_y(level))
            and clear(end.with_y(level), end + UP * 0.1)
            for level in ([lowest, highest] if highest > lowest else [lowest])
        )


def _cost(place: Vec3, hop: Hop) -> float:
    risk = 0 if hop.link or (hop.to == TARGET and hop.strain < 0.1) else 2 + 20 * hop.strain**3
    return place.distance(hop.start) + hop.start.distance(hop.end) + risk
