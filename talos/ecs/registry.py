"""Registry: the declared classes that one world has met, with its resources and its channels."""

from collections.abc import Callable
from typing import Any

from talos.ecs.cells import forget_loaded
from talos.ecs.channels import Channel
from talos.ecs.kinds import Kind, name_clash
from talos.ecs.layout import Head
from talos.ecs.schema import Role, Schema, schema_of
from talos.ecs.storage import Storage
from talos.ecs.table import Table
from talos.ecs.views import Views, resource_view
from talos.errors import TalosError, suggest


class Resource:
    """A resource's table, which has one row while the world has the resource, and its view."""

    def __init__(self, kind: Kind, storage: Storage) -> None:
        self.kind = kind
        self.table = Table([kind], -1, storage.state)
        self.table.resize(0, 1)
        self.view = resource_view(kind, self.table, storage)

    def set(self, value: Any) -> None:
        """Give it every field of a value, or none if one does not fit."""
        cells = [(column, field.check(getattr(value, field.name))) for field, column in self.table.columns.items()]
        for column, cell in cells:
            column.put(0, cell)
        self.table.head[Head.COUNT] = 1


class Registry:
    """Gives each class its place in a world when it is first used."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.components: dict[type, Kind] = {}  # by the class, and by the class of its views
        self.resources: dict[type, Resource] = {}
        self.channels: dict[type, Channel] = {}
        self.named: dict[tuple[Role, str], Schema] = {}
        self.views = Views(storage, self.component)
        self.listeners: list[Callable[[type], None]] = []

    def component(self, cls: Any) -> Kind:
        """Return a component's kind."""
        kind = self.components.get(cls) if isinstance(cls, type) else None
        if kind is None:
            schema = self._schema(cls, "component")
            if schema.cls is not cls:  # a name, or a view of another world
                return self.component(schema.cls)
            kind = self._admit(schema, len(self._storage.kinds))
            self._storage.add_kind(kind)
            self.views.add(kind)
            self.components[cls] = self.components[kind.view] = kind
            self._announce(cls)
        return kind

    def resource(self, cls: Any) -> Resource:
        """Return a resource's place, which is empty until it is set."""
        schema = self._schema(cls, "resource")
        if schema.cls not in self.resources:
            self.resources[schema.cls] = Resource(self._admit(schema, 0), self._storage)
            self._announce(schema.cls)
        return self.resources[schema.cls]

    def channel(self, cls: Any) -> Channel:
        """Return an event's channel."""
        schema = self._schema(cls, "event")
        cls = schema.cls
        if cls not in self.channels:
            self.channels[cls] = Channel(self._admit(schema, 0), self._storage.state)
            self.channels = dict(sorted(self.channels.items(), key=lambda item: item[1].kind.schema.name))
            self._announce(cls)
        return self.channels[cls]

    def register(self, cls: Any) -> Kind:
        """Take in a class of any role."""
        role = schema_of(cls).role
        if role == "component":
            return self.component(cls)
        return self.resource(cls).kind if role == "resource" else self.channel(cls).kind

    def retire(self, gone: Callable[[type], bool]) -> Callable[[], None]:
        """Free the names of some classes for others to take, and return a function that gives them back."""
        forget_loaded()
        named = {key: self.named.pop(key) for key, schema in list(self.named.items()) if gone(schema.cls)}
        resources = {cls: self.resources.pop(cls) for cls in list(self.resources) if gone(cls)}
        channels = {cls: self.channels.pop(cls) for cls in list(self.channels) if gone(cls)}

        def recall() -> None:
            self.named.update(named)
            self.resources.update(resources)
            self.channels = dict(sorted((self.channels | channels).items(), key=lambda item: item[1].kind.schema.name))

        return recall

    def _schema(self, cls: Any, role: Role) -> Schema:
        """Return the schema of a class or, for a test that cannot import a project's classes, of a name."""
        if not isinstance(cls, str):
            return schema_of(cls, role)
        if (role, cls) not in self.named:
            known = (name for (other, name), schema in self.named.items() if other == role and not schema.internal)
            raise TalosError(f'this world has met no {role} "{cls}"{suggest(cls, known)}')
        return self.named[role, cls]

    def _admit(self, schema: Schema, number: int) -> Kind:
        holder = self.named.setdefault((schema.role, schema.name), schema)
        if holder is not schema:
            raise name_clash(holder, schema)
        return Kind(schema, number, self._storage.root)

    def _announce(self, cls: type) -> None:
        for listener in list(self.listeners):
            listener(cls)
