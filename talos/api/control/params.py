"""The parameters of each method. They travel as strings, and a JSON number does as well as its text."""

from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from talos.errors import suggest
from talos.scene.look import LARGEST_PICTURE
from talos.wire import ApiError

_Word = Annotated[str, Meta(min_length=1, max_length=256)]
_Path = Annotated[str, Meta(min_length=1, max_length=4096)]
_Place = Annotated[int, Meta(ge=-32768, le=32767)]
_Offset = Annotated[int, Meta(ge=0, le=LARGEST_PICTURE)]
_Side = Annotated[int, Meta(ge=1, le=LARGEST_PICTURE)]


class Params(Struct, frozen=True, kw_only=True, rename="camel"):
    """What any method may be sent. Either is checked whenever it is given."""

    protocol_version: str | None = None
    auth_token: str | None = None


class Begin(Params, frozen=True, kw_only=True):
    agent: _Word
    task: Annotated[str, Meta(min_length=1, max_length=1024)]
    ttl_seconds: Annotated[float, Meta(ge=0.1, le=3600)] = 60.0


class Leased(Params, frozen=True, kw_only=True):
    lease_id: _Word


class Release(Leased, frozen=True, kw_only=True):
    outcome: _Word = "done"


class Operation(Leased, frozen=True, kw_only=True):
    operation_id: _Word


class Drag(Operation, frozen=True, kw_only=True, forbid_unknown_fields=True):
    source: _Word = msgspec.field(name="from")
    to: _Word


class Frame(Params, frozen=True, kw_only=True):
    x: _Place | None = None
    y: _Place | None = None
    width: _Side | None = None
    height: _Side | None = None


class Region(Struct, frozen=True):
    """A part of the frame, in its pixels from the top left."""

    x: _Offset
    y: _Offset
    width: _Side
    height: _Side


class Screenshot(Params, frozen=True, kw_only=True):
    output: _Path


class Record(Screenshot, frozen=True, kw_only=True):
    fps: Annotated[float, Meta(ge=1, le=60)] = 15.0
    scale: Annotated[float, Meta(ge=0.05, le=4)] = 1.0
    seconds: Annotated[float, Meta(gt=0, le=3600)] = 600.0
    stop_file: _Path | None = None
    finished_file: _Path | None = None
    debug_log: _Path | None = None


P = TypeVar("P", bound=Struct)


def read(given: dict[str, str], shape: type[P]) -> P:
    """Return `given` as `shape`, or refuse it with the names that there are."""
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        names = [name for name in shape.__struct_encode_fields__ if name not in Params.__struct_encode_fields__]
        unknown = (name for name in given if name not in shape.__struct_encode_fields__)
        hint = next((hint for name in unknown if "did you mean" in (hint := suggest(name, names))), "")
        cause = str(error).replace("`$.", "`").replace("Object", "`params`")
        raise ApiError("bad_request", f"{cause}; it takes {', '.join(names)}{hint}") from None
