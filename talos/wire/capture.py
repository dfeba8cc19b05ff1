"""The answer of `POST /capture`. Its bodies are those of talos/capture/requests.py."""

from typing import Literal

from msgspec import Struct

from talos.capture.photo import CaptureCamera, CapturePerf, ViewName


class CaptureFrame(Struct, frozen=True, omit_defaults=True):
    """One picture. `depth` is little-endian f32 and `ids` u32, row by row from the top; they and `png` are in base64.

    `entities` comes with `ids`, and gives the entity's id for each value in it but 0.
    """

    frame_index: int
    width: int
    height: int
    png: bytes
    camera: CaptureCamera
    perf: CapturePerf
    view: ViewName | None = None
    depth: bytes | None = None
    ids: bytes | None = None
    entities: dict[int, str] | None = None


class CaptureResponse(Struct, frozen=True):
    """`elapsed_ms` is how long the game's thread was taken up."""

    kind: Literal["frame", "at", "clip", "views", "material"]
    frames: list[CaptureFrame]
    elapsed_ms: float
