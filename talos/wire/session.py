"""Who is serving, and where: the JSON of the ready line."""

from msgspec import Struct

API_VERSION = "1.0.0"
READY_PREFIX = "argus-ready "
CAPABILITIES = ("camera", "capture", "input", "observe", "reload", "snapshot-read", "snapshot-restore", "stop", "time")


class Endpoints(Struct, frozen=True):
    http: str
    ws: str


class SessionHandshake(Struct, frozen=True):
    managed: bool
    capabilities: tuple[str, ...]
    anonymous_capabilities: tuple[str, ...]
    pid: int
    nonce: str
    endpoints: Endpoints
    version: str
