"""Commands: the changes that a compiled system asked for, carried out after it ends."""

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from talos.ecs.layout import WORD, Command, Mention, Op
from talos.ecs.memory import address_of, words
from talos.ecs.registry import Registry
from talos.ecs.schema import Schema
from talos.ecs.storage import Storage

if TYPE_CHECKING:
    from talos.ecs.world import World


class Commands:
    """Carries out one system's commands: in a kernel, but for the few that need a new table, room or an object."""

    def __init__(self, schemas: Sequence[Schema], world: "World", registry: Registry, storage: Storage) -> None:
        self._world, self._storage = world, storage
        self._kinds = [registry.register(schema.cls) for schema in schemas]
        self._mentions = np.zeros((len(schemas), Mention.SIZE), np.int64)
        self._address = address_of(self._mentions)
        for mention, kind in zip(self._mentions, self._kinds, strict=True):
            schema = kind.schema
            is_event = schema.role == "event"
            mention[Mention.COMPONENT] = registry.channel(schema.cls).table.address if is_event else kind.number
            mention[Mention.STAGED], mention[Mention.BYTES] = address_of(kind.staging), schema.size
            mention[Mention.OBJECTS] = bool(schema.objects)

    def obey(self, start: int, size: int) -> None:
        """Carry out the commands in a stretch of memory, in order."""
        storage, end = self._storage, start + size
        while (start := storage.restructure(storage.root, Op.OBEY, self._address, start, end - start)) < end:
            self._obey_one(start)
            start += words(start)[Command.BYTES]
        storage.release_orphans()

    def obey_later(self, start: int, size: int) -> None:
        """Keep a copy of some commands, to carry out when the loop that is open ends."""
        kept = np.frombuffer(ctypes.string_at(start, size), np.int64)
        self._world._deferral.submit(lambda: self.obey(address_of(kept), size))

    def _obey_one(self, address: int) -> None:
        world, command = self._world, words(address)
        op, handle, part = command[Command.OP], command[Command.HANDLE], address + Command.SIZE * WORD
        if op == Op.REMOVE:
            world.remove(handle, self._kinds[words(part)[0]].schema.cls)
            return
        values: list[Any] = []
        table = self._storage.tables[0]
        for _ in range(command[Command.PARTS]):
            kind = self._kinds[words(part)[0]]
            values.append(kind.unpack(ctypes.string_at(part + WORD, kind.schema.size)))
            part += WORD + -(-kind.schema.size // WORD) * WORD
            if op == Op.SPAWN:
                table = self._storage.neighbour(table, kind.number)  # the way by which the kernel finds it next time
        if op == Op.SPAWN:
            world.spawn(*values)
        elif op == Op.EMIT:
            world.emit(values[0], sender=handle)
        elif handle in world:
            world.add(handle, *values)
