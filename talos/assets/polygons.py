"""Cuts a polygon into triangles."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

Point = tuple[float, float, float]


def triangulate(face: list[int], points: Sequence[Point]) -> list[list[int]]:
    """Cut a face into triangles, an ear at a time, since a fan would roof over the notch of a concave one."""
    if len(face) == 3:
        return [face]
    ring = [points[corner] for corner in face]
    edges = list(zip(ring, ring[1:] + ring[:1], strict=True))
    areas = {(u, v): sum((a[u] - b[u]) * (a[v] + b[v]) for a, b in edges) for u, v in ((0, 1), (1, 2), (2, 0))}
    u, v = plane = max(areas, key=lambda plane: abs(areas[plane]))
    flat = {corner: (points[corner][u], points[corner][v] * (1 if areas[plane] > 0 else -1)) for corner in face}

    def turn(a: int, b: int, c: int) -> float:
        (ax, ay), (bx, by), (cx, cy) = flat[a], flat[b], flat[c]
        return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)

    left, found, at, misses = list(face), [], 1, 0
    dents = [b for a, b, c in zip(face[-1:] + face, face, face[1:] + face[:1], strict=False) if turn(a, b, c) < 0]
    dents.sort(key=flat.__getitem__)
    spots = [flat[dent] for dent in dents]

    def blocked(a: int, b: int, c: int) -> bool:
        corners = flat[a], flat[b], flat[c]
        low, high = min(y for _, y in corners), max(y for _, y in corners)
        # Only the dents in the ear's box are tried, or a large face would cost its corners times its dents.
        beside = dents[bisect_left(spots, min(corners)) : bisect_right(spots, max(corners))]
        near = (p for p in beside if low <= flat[p][1] <= high and flat[p] not in corners)
        return any(turn(a, b, p) >= 0 and turn(b, c, p) >= 0 and turn(c, a, p) >= 0 for p in near)

    while dents and len(left) > 3 and misses < len(left):
        at %= len(left)
        a, b, c = left[at - 1], left[at], left[(at + 1) % len(left)]
        if turn(a, b, c) >= 0 and not blocked(a, b, c):
            found.append([a, left.pop(at), c])
            misses = 0
        else:
            at, misses = at + 1, misses + 1
    return found + [[left[0], b, c] for b, c in pairwise(left[1:])]
