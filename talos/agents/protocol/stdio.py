"""MCP on standard input and output, a message a line."""

import os
import sys
import threading
from contextlib import suppress
from typing import BinaryIO

import msgspec

from talos.agents.protocol import messages
from talos.agents.protocol.endpoint import Endpoint, Reply
from talos.agents.protocol.messages import RpcError


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return private copies of standard input and output, and point the public ones at nothing and at stderr.

    It is done by descriptor, so that a project's prints, a C library's and a child's all miss the conversation.
    """
    sys.stdout.flush()
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return source, sink


class Lines:
    """Reads requests on a thread of its own, so that a ping or a cancellation overtakes a long call."""

    def __init__(self, endpoint: Endpoint, source: BinaryIO, sink: BinaryIO) -> None:
        self._endpoint, self._source, self._sink = endpoint, source, sink
        self._writing = threading.RLock()
        threading.Thread(target=self._read, name="mcp", daemon=True).start()

    def _read(self) -> None:
        try:
            while line := self._source.readline(messages.MOST_BYTES + 1):
                try:
                    self._take(line)
                except RpcError as error:
                    self._send(error.reply(None))
        finally:
            self._endpoint.desk.finish()

    def _take(self, line: bytes) -> None:
        if len(line) > messages.MOST_BYTES:
            while line and not line.endswith(b"\n"):
                line = self._source.readline(1 << 20)
            raise messages.too_large()
        if not line.strip():
            return
        data = messages.decode(line)
        if isinstance(data, list) and data:
            self._gather([self._endpoint.receive(each) for each in data])
        else:
            self._endpoint.receive(data).add_done_callback(lambda reply: self._send(reply.result()))

    def _gather(self, replies: list[Reply]) -> None:
        """Answer a batch as one. Calls end in their order, so the last that is still open ends last."""
        last = next((reply for reply in reversed(replies) if not reply.done()), replies[-1])
        last.add_done_callback(lambda _: self._send([each for reply in replies if (each := reply.result())]))

    def _send(self, reply: object) -> None:
        if reply:
            with self._writing, suppress(OSError):  # the client has gone, and the end of its input follows
                self._sink.write(msgspec.json.encode(reply) + b"\n")
                self._sink.flush()
