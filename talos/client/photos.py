"""`RemoteGame.photos`: captures of a served game, as the `Photo`s that a game in this process gives."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.capture.photo import Photo
from talos.capture.photos import Photos
from talos.client.connection import Connection
from talos.wire import CaptureFrame, CaptureRequest, CaptureResponse


class RemotePhotos(Photos):
    def __init__(self, api: Connection) -> None:
        self._api = api

    def _take(self, request: CaptureRequest) -> Iterator[Photo]:
        from PIL import Image

        for frame in self._api.post("/capture", request, CaptureResponse, format="json").frames:
            image = Image.open(io.BytesIO(frame.png)).convert("RGB")
            depth, ids = _buffer(frame, frame.depth, "<f4"), _buffer(frame, frame.ids, "<u4")
            yield Photo(
                image, frame.frame_index, frame.camera, frame.perf, depth, ids, frame.entities or {}, frame.view
            )


def _buffer(frame: CaptureFrame, data: bytes | None, kind: str) -> NDArray[Any] | None:
    return None if data is None else np.frombuffer(data, kind).reshape(frame.height, frame.width)
