"""Convex polygons: a region's loop is cut into triangles, which are then joined across their longest edges."""

from heapq import heapify, heappop, heappush

from talos.nav.bake.holes import Corner, Loop, faces, turn
from talos.nav.mesh import CORNERS


def convex_polygons(loop: Loop) -> list[Loop]:
    """Return convex polygons that tile a counter-clockwise loop."""
    triangles = _triangulate(loop)
    owners = {(a, b): index for index, (p, q, r) in enumerate(triangles) for a, b in ((p, q), (q, r), (r, p))}
    polygons = dict(enumerate(triangles))
    inner = sorted((-_span(loop[a], loop[b]), a, b) for a, b in owners if a < b and (b, a) in owners)
    for _, a, b in inner:
        host, guest = owners[a, b], owners[b, a]
        one, other = polygons[host], polygons[guest]
        if len(one) + len(other) - 2 > CORNERS:
            continue
        i, j = one.index(b), other.index(a)
        one, other = one[i:] + one[:i], other[j:] + other[:j]  # from b round to a, and from a round to b
        if turn(loop[one[-2]], loop[a], loop[other[1]]) > 0 and turn(loop[other[-2]], loop[b], loop[one[1]]) > 0:
            polygons[host] = one + other[1:-1]
            del polygons[guest]
            for k in range(1, len(other)):
                owners[other[k - 1], other[k]] = host
    return [[loop[place] for place in polygon] for polygon in polygons.values()]


def _span(a: Corner, b: Corner) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def _triangulate(loop: Loop) -> list[list[int]]:
    """Return triangles as places in the loop, clipping the ear with the shortest cut each time."""
    count = len(loop)
    before, after = [count - 1, *range(count - 1)], [*range(1, count), 0]
    left = dict(enumerate(loop))
    triangles: list[list[int]] = []
    ears: list[tuple[int, int, int, int]] = []
    stalls = 0
    while len(left) > 2:
        if not ears:
            ears = [(_span(loop[before[b]], loop[after[b]]), before[b], b, after[b]) for b in left]
            heapify(ears)
            stalls += 1
        _, a, b, c = heappop(ears)
        if b not in left or before[b] != a or after[b] != c:
            continue
        p, q, r = loop[a], loop[b], loop[c]
        area = turn(p, q, r)
        inward = len(left) == 3 or (faces(loop[before[a]], p, q, r) and faces(q, r, loop[after[c]], p))
        # A loop that touches itself can be left with no ear. Then a corner with no area goes, and failing that any.
        if not ((area > 0 and inward and _empty(p, q, r, left)) or (stalls > 1 and area == 0) or stalls > 2):
            continue
        if area > 0 and stalls <= 2:
            triangles.append([a, b, c])
        del left[b]
        after[a], before[c], stalls = c, a, 0
        heappush(ears, (_span(loop[before[a]], loop[c]), before[a], a, c))
        heappush(ears, (_span(loop[a], loop[after[c]]), a, c, after[c]))
    return triangles


def _empty(a: Corner, b: Corner, c: Corner, corners: dict[int, Corner]) -> bool:
    """Return whether no corner is in a triangle or on its edges, but for those at its own corners."""
    (ax, az, _), (bx, bz, _), (cx, cz, _) = a, b, c
    low, high = min(ax, bx, cx), max(ax, bx, cx)
    for x, z, _ in corners.values():
        if (
            low <= x <= high
            and (az - cz) * (x - cx) >= (ax - cx) * (z - cz)
            and (bz - az) * (x - ax) >= (bx - ax) * (z - az)
            and (cz - bz) * (x - bx) >= (cx - bx) * (z - bz)
            and (x, z) not in ((ax, az), (bx, bz), (cx, cz))
        ):
            return False
    return True
