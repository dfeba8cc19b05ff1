"""Schema: the one description of a component, which storage, scenes, snapshots and the API all read."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec

from talos.ecs.fields import Field
from talos.errors import TalosError, suggest

Role = Literal["component", "resource", "event"]


class Schema:
    """The name and the fields of a declared component, resource or event."""

    def __init__(self, cls: type[Any], name: str, role: Role, fields: list[Field], internal: bool) -> None:
        self.cls, self.name, self.role, self.internal = cls, name, role, internal
        self.fields = tuple(fields)
        self.by_name = {field.name: field for field in fields}
        self._by_either_name = {field.json_name: field for field in fields} | self.by_name
        self.numeric = tuple(field for field in fields if field.numeric)
        self.objects = tuple(field for field in fields if not field.numeric)
        self.size = sum(field.size for field in self.numeric)

    def __repr__(self) -> str:
        return f"<{self.role} {self.cls.__name__}>"

    def field(self, name: str) -> Field:
        """Return a field by its Python name."""
        if name not in self.by_name:
            raise TalosError(self.no_such_field(name))
        return self.by_name[name]

    def no_such_field(self, name: str) -> str:
        """Return the message for a field that it lacks."""
        return f'{self.cls.__name__} has no field "{name}"{suggest(name, self.by_name)}'

    def from_props(self, props: Mapping[str, Any]) -> Any:
        """Return the value that a scene's `props` describe; raises TalosError naming the key at fault."""
        fields = {field.json_name: field for field in self.fields if not field.runtime}
        values = self._convert(props, fields, as_json=True)
        for key, field in fields.items():
            if field.required and field.name not in values:
                raise TalosError(f'the prop "{key}" is missing')
        return self.cls(**values)

    def convert(self, props: Mapping[str, Any]) -> dict[str, Any]:
        """Return checked values by field name, from keys in either spelling. Run-time fields are allowed."""
        return self._convert(props, self._by_either_name)

    def to_props(self, value: Any, runtime: bool = False) -> dict[str, Any]:
        """Return a value or a view as JSON; with `runtime`, the fields that a scene cannot set too."""
        shown = (field for field in self.fields if runtime or not field.runtime)
        return {field.json_name: field.to_json(getattr(value, field.name)) for field in shown}

    def json_schema(self) -> dict[str, Any]:
        """Return the JSON Schema of its `props`."""
        members = [
            (field.name, field.json_type, self._json_default(field)) for field in self.fields if not field.runtime
        ]
        props = msgspec.defstruct(self.cls.__name__, members, kw_only=True, forbid_unknown_fields=True)
        written = self.cls.__doc__ or ""
        props.__doc__ = None if written.startswith(f"{self.cls.__name__}(") else written  # not what dataclass makes up
        return msgspec.json.schema(props, schema_hook=lambda _: {})

    @staticmethod
    def _json_default(field: Field) -> Any:
        if field.required:
            return msgspec.field(name=field.json_name)
        if field.numeric:
            return msgspec.field(name=field.json_name, default=field.default())
        return msgspec.field(name=field.json_name, default_factory=field.default)

    @staticmethod
    def _convert(props: Mapping[str, Any], fields: Mapping[str, Field], as_json: bool = False) -> dict[str, Any]:
        values = {}
        for key, value in props.items():
            if key not in fields:
                raise TalosError(f'unknown prop "{key}"{suggest(key, fields)}')
            field = fields[key]
            read = field.from_json if as_json or field.kind == "object" else field.coerce
            try:
                values[field.name] = read(value)
            except (TypeError, ValueError, OverflowError) as error:
                raise TalosError(f'prop "{key}": {error}') from None
        return values


def is_component(cls: object) -> bool:
    """Return whether `cls` is a class declared with `@component`."""
    schema = vars(cls).get("__schema__") if isinstance(cls, type) else None
    return schema is not None and schema.role == "component"


def schema_of(cls: object, role: Role | None = None) -> Schema:
    """Return the schema of a declared class; raises TalosError if it is not one, or not in that role."""
    if not isinstance(cls, type):
        if hasattr(cls, "__schema__"):
            raise TalosError(f"pass the class {type(cls).__name__} here, not an instance of it")
        raise TalosError(f"{cls!r} is not a {role or 'component'} class")
    schema: Schema | None = vars(cls).get("__schema__")
    if schema is None:
        raise TalosError(f"{cls.__name__} is not a {role or 'component'}; declare it with @talos.{role or 'component'}")
    if role and schema.role != role:
        raise TalosError(f"{cls.__name__} is declared with @talos.{schema.role}, and is used here as a {role}")
    return schema


def schema_of_value(value: object, role: Role) -> Schema:
    """Return the schema of an instance, or of a view."""
    if isinstance(value, type):
        raise TalosError(f"pass an instance here, not the class: {value.__name__}()")
    return schema_of(type(value), role)
