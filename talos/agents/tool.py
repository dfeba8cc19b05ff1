"""`@tool`: a typed function whose name, docstring and signature are all that a client is told of it."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints, overload

import msgspec

from talos.agents.coercion import coerce
from talos.agents.schemas import Json, inlined_schema
from talos.errors import TalosError, suggest

F = TypeVar("F", bound=Callable[..., object])
MARK = "talos_tool"


@dataclass(frozen=True)
class Picture:
    """An encoded image, which goes inline beside the answer."""

    data: bytes
    media_type: str = "image/png"


@dataclass(frozen=True)
class Answer:
    """What a tool returns in place of its struct or dict, when pictures go with that."""

    value: object
    pictures: Sequence[Picture] = ()


@dataclass(frozen=True)
class _Argument:
    parameter: str
    kind: Any
    default: object

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty


class Tool:
    """A function whose first parameter is the host, and whose others are the arguments that a client gives."""

    def __init__(self, function: Callable[..., object], read_only: bool, camel: bool) -> None:
        self.name = function.__name__
        self._function = function
        self._read_only = read_only
        self._camel = camel
        self._parameters = list(inspect.signature(function).parameters.values())[1:]
        self._takes_any = any(each.kind is each.VAR_KEYWORD for each in self._parameters)

    @cached_property
    def listing(self) -> Json:
        """Its entry in `tools/list`."""
        about, _, notes = (inspect.getdoc(self._function) or "").partition("\nArgs:\n")
        noted = {name: _unwrapped(text) for name, text in re.findall(r"(?m)^ {4}(\w+): (.*(?:\n {5,}.*)*)", notes)}
        properties = {}
        for name, argument in self._arguments.items():
            properties[name] = schema = inlined_schema(argument.kind)
            if note := noted.get(argument.parameter) or noted.get(name):
                schema["description"] = note
            if not argument.required and argument.default is not None:
                schema["default"] = msgspec.json.decode(msgspec.json.encode(argument.default))
        required = [name for name, argument in self._arguments.items() if argument.required]
        return {
            "name": self.name,
            "description": "\n\n".join(map(_unwrapped, about.strip().split("\n\n"))),
            "inputSchema": {"type": "object", "properties": properties, "additionalProperties": self._takes_any}
            | ({"required": required} if required else {}),
            "annotations": {"readOnlyHint": self._read_only, "openWorldHint": False},
        }

    def __call__(self, host: object, given: Mapping[str, object]) -> Answer:
        """Check every argument, then run. Raises `TalosError` to refuse."""
        returned = self._function(host, **self._bind(given))
        return returned if isinstance(returned, Answer) else Answer({} if returned is None else returned)

    @cached_property
    def _arguments(self) -> dict[str, _Argument]:
        # The host's own annotation is left out, since its name may exist for the type checker alone.
        named = [each for each in self._parameters if each.kind is not each.VAR_KEYWORD]
        holder = type("Arguments", (), {"__annotations__": {each.name: each.annotation for each in named}})
        kinds = get_type_hints(holder, self._function.__globals__, {}, include_extras=True)
        return {self._spelt(each.name): _Argument(each.name, kinds[each.name], each.default) for each in named}

    def _spelt(self, parameter: str) -> str:
        name = parameter.removesuffix("_")
        return re.sub("_(.)", lambda found: found[1].upper(), name) if self._camel else name

    def _bind(self, given: Mapping[str, object]) -> dict[str, object]:
        names = {_folded(name): name for name in self._arguments}
        bound: dict[str, object] = {}
        for key, value in given.items():
            name = names.get(_folded(key))
            if name is None and self._takes_any and key != "host":
                bound[key] = value
            elif name is None:
                tail = suggest(key, self._arguments) or "; it takes none"
                raise TalosError(f'{self.name} has no argument "{key}"{tail}')
            elif self._arguments[name].parameter in bound:
                raise TalosError(f'{self.name} was given "{name}" twice, in two spellings; give it once')
            elif value is not None or self._arguments[name].required:  # some clients send null for what is left out
                bound[self._arguments[name].parameter] = self._convert(name, value)
        for name, argument in self._arguments.items():
            if argument.required and argument.parameter not in bound:
                raise TalosError(f'{self.name} needs the argument "{name}"{self._wanted(name)}')
        return bound

    def _convert(self, name: str, value: object) -> object:
        kind = self._arguments[name].kind
        try:
            return msgspec.convert(coerce(value, kind), kind)
        except (msgspec.ValidationError, TalosError, UnicodeError, OverflowError) as error:
            cause = str(error).replace("`$", f"`{name}")
            raise TalosError(f'{self.name}, argument "{name}": {cause}{self._wanted(name)}') from None

    def _wanted(self, name: str) -> str:
        schema = self.listing["inputSchema"]["properties"][name]
        if "enum" in schema:
            return f"; give one of {', '.join(map(str, schema['enum']))}"
        point = schema.get("minItems") == schema.get("maxItems") == 3
        form = "; give [x, y, z], with 0 for z in a 2D scene" if point else ""
        if "description" in schema:
            return f"{form}. {name}: {schema['description']}"
        return form or "; tools/list has its schema"


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(*, read_only: bool = False, camel: bool = False) -> Callable[[F], F]: ...
def tool(function: F | None = None, /, *, read_only: bool = False, camel: bool = False) -> F | Callable[[F], F]:
    """Offer a function as a tool, if its module is in `toolbox.MODULES`. It stays a plain function.

    An `Args:` section of its docstring describes its arguments. A client may spell `source_path` as `sourcePath`, and
    `camel` lists it so; `from_` is `from`. `read_only` tells clients that they need not ask before calling it.
    """

    def mark(marked: F) -> F:
        setattr(marked, MARK, Tool(marked, read_only, camel))
        return marked

    return mark if function is None else mark(function)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _unwrapped(text: str) -> str:
    return " ".join(text.split())
