"""Holes: each is joined to its region's outline by a cut, which leaves one loop to triangulate."""

Corner = tuple[int, int, int]  # x and z in cells, and its number
Loop = list[Corner]


def turn(a: Corner, b: Corner, c: Corner) -> int:
    """Return twice a triangle's area: positive if it runs counter-clockwise seen from above."""
    return (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1])


def joined(loops: list[Loop]) -> Loop:
    """Return one loop that takes in all of a region's."""
    if len(loops) == 1:
        return loops[0]
    outline = max(loops, key=lambda loop: sum(turn(loop[0], loop[k - 1], loop[k]) for k in range(len(loop))))
    # From left to right, so that a hole always has a view of what is joined already.
    holes = sorted((loop for loop in loops if loop is not outline), key=min)
    for done, hole in enumerate(holes):
        if cut := _cut(outline, hole, holes[done:]):
            outer, inner = cut
            outline = outline[: outer + 1] + hole[inner:] + hole[: inner + 1] + outline[outer:]
    return outline


def _cut(outline: Loop, hole: Loop, others: list[Loop]) -> tuple[int, int] | None:
    """Return the places in the outline and in the hole of two corners that see one another."""
    for inner in sorted(range(len(hole)), key=hole.__getitem__):
        start = hole[inner]
        lengths = [(x - start[0]) ** 2 + (z - start[1]) ** 2 for x, z, _ in outline]
        for outer in sorted(range(len(outline)), key=lengths.__getitem__):
            end = outline[outer]
            facing = faces(outline[outer - 1], end, outline[(outer + 1) % len(outline)], start)
            facing = facing and faces(hole[inner - 1], start, hole[(inner + 1) % len(hole)], end)
            if facing and not any(_blocks(loop, start, end) for loop in (outline, *others)):
                return outer, inner
    return None


def faces(before: Corner, corner: Corner, after: Corner, target: Corner) -> bool:
    """Return whether the way from a corner to `target` sets out over the region."""
    sides = turn(before, corner, target) > 0, turn(corner, after, target) > 0
    return all(sides) if turn(before, corner, after) > 0 else any(sides)


def _blocks(loop: Loop, start: Corner, end: Corner) -> bool:
    a = loop[-1]
    was = turn(start, end, a)
    for b in loop:
        side = turn(start, end, b)
        if side == 0 and (b[0] - start[0]) * (b[0] - end[0]) + (b[1] - start[1]) * (b[1] - end[1]) < 0:
            return True
        if side * was < 0 and turn(a, b, start) * turn(a, b, end) < 0:
            return True
        a, was = b, side
    return False
