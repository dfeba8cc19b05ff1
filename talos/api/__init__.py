"""The query API: Falcon on waitress, over a source that it knows only as `QuerySource`."""

from talos.api.source import QuerySource

__all__ = ["QuerySource"]
