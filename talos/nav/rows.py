"""The columns of the arrays that the crowd's kernels work on. Places are in the mesh's axes."""

from talos.ecs.symbols import symbol_of

# `agents`: what the components say, read afresh in each tick. The place of the feet comes first.
VELOCITY, GOAL, ROTATION = 3, 6, 9
SPEED, ACCELERATION, TURN_SPEED, RADIUS, AVOID, STOP, PATIENCE, REMAINING = range(13, 21)
FOLLOWS = 21  # its goal is a target's place
DRIVEN = 22  # physics moves it, at the velocity that it asks for
CHANGED = 23  # what the kernel has done to it, in the bits `MOVED`, `TURNED` and `CARRIED`
WISH, AHEAD = 24, 26  # x and z of the velocity that its route asks for, and the metres for which it is to go on
STAGE = 27  # one of those below
AGENT_COLUMNS = 28
AT_EASE, UNDER_WAY, LAST_LEG, THERE = range(4)
MOVED, TURNED, CARRIED = 1, 2, 4

# `minds`: what is kept from tick to tick, and saved. Its place on the mesh comes first.
PLANNED, LINK_START, LINK_END = 3, 6, 9  # the goal that its route was found for; the link that it is on
POLY, NEXT, END = 12, 13, 14  # its polygon or -1; the rows of `corners` that are still before it
ROUTE = 15  # one of those below
WAITED = 16  # ticks for which it has needed a route
ANCHOR, STALLED = 17, 19  # x and z of where it last got somewhere, and the seconds since
SETTLED = 20  # how much of its route was left when it arrived
LINK, PROGRESS = 21, 22  # the kind of link that it is on, and the share that it has crossed
BEST = 23  # how much of its route was left when it last got somewhere; 0 if that was on the way to another goal
MIND_COLUMNS = 24
NEEDED, WHOLE, SHORT = range(3)  # a short route ends as near as can be reached, and may be empty

# `corners`: the routes, one after another. A corner's place comes first.
LEADS_TO, TO_GO, WAY_IN = 3, 4, 5  # the kind of link that starts here; metres to the end; x and z from the last corner
CORNER_COLUMNS = 7
LINK_KINDS = ("", "jump", "drop", "generic")
JUMP, DROP = 1, 2

# `NavAgent.state`, as its column holds it.
IDLE, MOVING, ARRIVED, STUCK, UNREACHABLE = map(symbol_of, ("idle", "moving", "arrived", "stuck", "unreachable"))
