"""JSON-RPC 2.0 messages, and what the revisions of MCP add to them."""

from codecs import BOM_UTF8
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from talos.agents.schemas import Json
from talos.errors import TalosError

HANDSHAKE_REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_REVISIONS = ("2026-07-28",)  # each request names its own, and nothing comes first
MOST_BYTES = 32 << 20

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
HEADER_MISMATCH = -32020
UNSUPPORTED_REVISION = -32022
DENIED = -32003

_REVISION_KEY = "io.modelcontextprotocol/protocolVersion"

Id = int | float | str


class RpcError(TalosError):
    """A message that cannot be served. A tool's refusal is not one: that is a result."""

    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.code, self.data = code, data

    def reply(self, id: Id | None) -> Json:
        error = {"code": self.code, "message": str(self)} | ({"data": self.data} if self.data else {})
        return {"jsonrpc": "2.0", "id": id, "error": error}


class Message(Struct):
    """A request, or with no `id` a notification."""

    jsonrpc: Literal["2.0"]
    method: str
    id: Id | UnsetType = UNSET
    params: Json | None = None

    def parameter(self, name: str) -> Any:
        return (self.params or {}).get(name)

    @property
    def revision(self) -> object:
        """The revision that it names, or None in those that have a handshake."""
        meta = self.parameter("_meta")
        return meta.get(_REVISION_KEY) if isinstance(meta, dict) else None


def decode(data: bytes) -> object:
    """Return the JSON of one message, or of a batch."""
    try:
        return msgspec.json.decode(data.removeprefix(BOM_UTF8))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        cause = "JSON is nested too deeply" if isinstance(error, RecursionError) else error
        raise RpcError(PARSE_ERROR, f"{cause}; send one JSON-RPC message, in UTF-8") from None


def message_from(data: object) -> Message | None:
    """Return None for a client's answer, since this server asks nothing."""
    if isinstance(data, dict) and "method" not in data and ("result" in data or "error" in data):
        return None
    try:
        return msgspec.convert(data, Message)
    except msgspec.ValidationError as error:
        example = '{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
        raise RpcError(INVALID_REQUEST, f"not a JSON-RPC request: {error}; one looks like {example}") from None


def id_of(data: object) -> Id | None:
    """Return the id to answer with, even of a message that is malformed."""
    found = data.get("id") if isinstance(data, dict) else None
    return found if isinstance(found, Id) and not isinstance(found, bool) else None


def too_large() -> RpcError:
    return RpcError(
        INVALID_REQUEST, f"the message is over {MOST_BYTES >> 20} MiB; bring large files in with import_asset"
    )


def unsupported(revision: object) -> RpcError:
    supported = [*HANDSHAKE_REVISIONS, *STATELESS_REVISIONS]
    message = f'protocol version "{revision}" is unknown here; use one of {", ".join(supported)}'
    return RpcError(UNSUPPORTED_REVISION, message, {"supported": supported, "requested": str(revision)})
