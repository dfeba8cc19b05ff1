"""The query API: Falcon on waitress, over a source that it knows only as `QuerySource`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from talos.api.access import Access, ManagedSession
    from talos.api.feed import Feed
    from talos.api.http.app import create_app
    from talos.api.http.guard import Guard
    from talos.api.http.server import Server
    from talos.api.limits import Limits
    from talos.api.live.source import LiveSource
    from talos.api.mock.source import MockSource
    from talos.api.source import EntityPage, EntitySelector, QuerySource, Stamped, State, TracePage, TraceQuery
    from talos.host.runner import Runner

__all__ = [
    "Access",
    "EntityPage",
    "EntitySelector",
    "Feed",
    "Guard",
    "Limits",
    "LiveSource",
    "ManagedSession",
    "MockSource",
    "QuerySource",
    "Runner",
    "Server",
    "Stamped",
    "State",
    "TracePage",
    "TraceQuery",
    "create_app",
]

# Names load on first use, so that a source of your own needs no game, and a mounted application no waitress.
_HOMES = {
    "Access": "talos.api.access",
    "EntityPage": "talos.api.source",
    "EntitySelector": "talos.api.source",
    "Feed": "talos.api.feed",
    "Guard": "talos.api.http.guard",
    "Limits": "talos.api.limits",
    "LiveSource": "talos.api.live.source",
    "ManagedSession": "talos.api.access",
    "MockSource": "talos.api.mock.source",
    "QuerySource": "talos.api.source",
    "Runner": "talos.host.runner",
    "Server": "talos.api.http.server",
    "Stamped": "talos.api.source",
    "State": "talos.api.source",
    "TracePage": "talos.api.source",
    "TraceQuery": "talos.api.source",
    "create_app": "talos.api.http.app",
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'talos.api' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
