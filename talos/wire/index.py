"""The body of `GET /`."""

from msgspec import Struct


class EndpointView(Struct, frozen=True):
    """One route. `capability` is the first that it `needs`, or "none"."""

    method: str
    path: str
    capability: str
    summary: str
    needs: tuple[str, ...]


class ApiIndex(Struct, frozen=True):
    """The API's version, and all of its routes."""

    version: str
    endpoints: list[EndpointView]
