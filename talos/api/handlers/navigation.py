"""The routes that ask the navigation mesh."""

from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply
from talos.api.source import MeshQuery
from talos.wire.navigation import MOST_POLYGONS


def path(call: Call) -> Reply:
    detail = parameters.switch(call.request, "detail")
    result, stamp = call.source.path(call.body)
    if detail:
        return Reply(result, stamp)
    return Reply(result.waypoints if result.status == "complete" else None, stamp)


def navmesh(call: Call) -> Reply:
    bounds, limit = parameters.box(call.request, "bounds"), parameters.count(call.request, "limit")
    most = MOST_POLYGONS if limit is None else min(limit, MOST_POLYGONS)
    return Reply(*call.source.navmesh(MeshQuery(bounds, most)))
