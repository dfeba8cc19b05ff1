"""Runs a tool, and spells what came of it as the result of `tools/call`."""

import logging
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import PurePath

import msgspec

from talos.agents.host import Host
from talos.agents.schemas import Json
from talos.agents.tool import Answer, Tool
from talos.errors import TalosError

MOST_INLINE = 4 << 20
_ROUTE = re.compile(r"^(GET|POST) /\S*: ")  # which the tool asked the game for, and its caller knows nothing of

_log = logging.getLogger(__name__)


def result_of(tool: Tool, host: Host, arguments: Mapping[str, object]) -> Json:
    """Return an answer or a refusal. Nothing that a tool or a project's code raises ends the host."""
    try:
        return answered(tool(host, arguments))
    except TalosError as error:
        return _refused(_ROUTE.sub("", str(error)))
    except (Exception, SystemExit) as error:
        _log.exception("%s failed", tool.name)
        return _refused(f"{tool.name} failed: {type(error).__name__}: {error}; the host's stderr has the traceback")


def answered(answer: Answer) -> Json:
    """Return the value both as text and as structured content, and then the pictures that fit."""
    value = msgspec.json.decode(msgspec.json.encode(answer.value, enc_hook=_plain), type=dict)
    images, room = [], MOST_INLINE
    for picture in answer.pictures:
        if len(picture.data) > room:
            value["inline_skipped"] = "too_large"
            continue
        room -= len(picture.data)
        images.append({"type": "image", "data": b64encode(picture.data).decode(), "mimeType": picture.media_type})
    text = {"type": "text", "text": msgspec.json.encode(value).decode()}
    return {"content": [text, *images], "structuredContent": value, "isError": False}


def _refused(reason: str) -> Json:
    return {"content": [{"type": "text", "text": reason.encode(errors="replace").decode()}], "isError": True}


def _plain(value: object) -> object:
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, tuple):
        return list(value)
    if callable(listed := getattr(value, "tolist", None)):
        return listed()
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
