"""Drives a game in another process, with the verbs of `talos.Game`."""

from talos.client.connection import Connection, Reply
from talos.client.control import Control, Lease
from talos.client.entity import RemoteEntity
from talos.client.errors import GameEndedError, RefusedError, UnreachableError
from talos.client.events import Stream
from talos.client.game import RemoteGame
from talos.client.process import GameProcess
from talos.client.sessions import attach, launch
from talos.client.snapshot import RemoteSnapshot

__all__ = [
    "Connection",
    "Control",
    "GameEndedError",
    "GameProcess",
    "Lease",
    "RefusedError",
    "RemoteEntity",
    "RemoteGame",
    "RemoteSnapshot",
    "Reply",
    "Stream",
    "UnreachableError",
    "attach",
    "launch",
]
