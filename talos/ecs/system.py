"""`@system`: a function over one entity, whose signature is its query."""

import inspect
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any, Literal, get_args, get_origin, overload

from talos.ecs.params import Events, Lookup, Near, Self
from talos.ecs.schema import Schema, schema_of
from talos.errors import CompileError, TalosError

Sort = Literal["component", "resource", "dt", "self", "lookup", "near", "events"]
_USAGE = "annotate it with a component, a resource, `float` for dt, talos.Self, Lookup[...], Near[...] or Events[...]"


@dataclass(frozen=True)
class Param:
    """One parameter of a system, and the declared classes that its annotation names."""

    name: str
    sort: Sort
    schemas: tuple[Schema, ...] = ()


def _param(name: str, hint: Any) -> Param:
    origin, members = get_origin(hint), get_args(hint)
    if hint is float or (hint is None and name == "dt"):
        return Param(name, "dt")
    if hint is Self:
        return Param(name, "self")
    if origin is Lookup:
        return Param(name, "lookup", (schema_of(members[0], "component"),))
    if origin is Events:
        return Param(name, "events", (schema_of(members[0], "event"),))
    if origin is Near and members:
        schemas = tuple(schema_of(member, "component") for member in members)
        if getattr(schemas[0].by_name.get("position"), "kind", None) not in ("vec2", "vec3"):
            raise TalosError("the first component of a Near needs a `position` that is a Vec2 or a Vec3")
        return Param(name, "near", schemas)
    schema = vars(hint).get("__schema__") if isinstance(hint, type) else None
    if schema is None or schema.role == "event":
        raise TalosError(_USAGE)
    return Param(name, schema.role, (schema,))


class System:
    """A declared system. Run it with `world.run` or `game.add_system`; calling it runs its body once, as Python."""

    def __init__(self, function: Callable[..., Any], scope: dict[str, Any], **options: Any) -> None:
        if not isinstance(function, FunctionType):
            raise TalosError(f"@talos.system goes on a function, not on {function!r}")
        self.function = self.__wrapped__ = function
        self.__name__, self.__doc__, self.__module__ = function.__name__, function.__doc__, function.__module__
        self.name = f"{Path(function.__code__.co_filename).stem}.{function.__qualname__}"
        self.parallel: bool = options["parallel"]
        try:
            self.params = self._params(scope)
            self.with_, self.without, self.changed, self.written = (
                tuple(schema_of(cls, "component") for cls in as_classes(options[key]))
                for key in ("with_", "without", "changed", "written")
            )
            self._check()
        except TalosError as error:
            raise self.error(str(error)) from None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run the body as Python, on whatever is passed: for a unit test."""
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<system {self.__name__}>"

    @property
    def components(self) -> list[Schema]:
        """The components that it takes."""
        return [param.schemas[0] for param in self.params if param.sort == "component"]

    @property
    def visits_by_cell(self) -> bool:
        """Whether it looks for neighbours, and nothing can tell in which order it visits the entities."""
        sorts = {param.sort for param in self.params}
        return self.parallel and "near" in sorts and "self" not in sorts

    def error(self, message: str) -> CompileError:
        """Return an error that points at the system."""
        code = self.function.__code__
        return CompileError(f"{code.co_filename}:{code.co_firstlineno}: in {self.__name__}: {message}")

    def _params(self, scope: dict[str, Any]) -> tuple[Param, ...]:
        try:
            hints = typing.get_type_hints(self.function, localns=scope)
        except NameError as error:
            raise TalosError(f"{error}; declare a component above the systems that use it") from None
        params = []
        for name, parameter in inspect.signature(self.function).parameters.items():
            try:
                if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
                    raise TalosError("a system's parameters are plain ones, with no `*`")
                params.append(_param(name, hints.get(name)))
                if params[-1].sort == "dt" and name != "dt" and parameter.default is not parameter.empty:
                    raise TalosError("it would get dt, never its default; use a constant or a resource")
            except TalosError as error:
                raise TalosError(f'parameter "{name}": {error}') from None
        return tuple(params)

    def _check(self) -> None:
        taken = self.components
        if inspect.isgeneratorfunction(self.function) or inspect.iscoroutinefunction(self.function):
            raise TalosError("a system runs to its end each time; keep what must last in a component")
        if twice := next((schema for schema in taken if taken.count(schema) > 1), None):
            name = twice.cls.__name__
            raise TalosError(f"it takes {name} twice; reach another entity's with a parameter of type Lookup[{name}]")
        if both := next((schema for schema in (*taken, *self.with_) if schema in self.without), None):
            raise TalosError(f"it needs {both.cls.__name__} and is also `without` it, so it would never run")
        if len(times := [param.name for param in self.params if param.sort == "dt"]) > 1:
            raise TalosError(f"{' and '.join(times)} would both be dt; pass other numbers in a resource")


def as_classes(classes: Sequence[type] | type) -> Sequence[type]:
    """Let a filter of one class be written without its brackets."""
    return (classes,) if isinstance(classes, type | str) else classes


@overload
def system(function: Callable[..., Any], /) -> System: ...
@overload
def system(
    *,
    with_: Sequence[type] = (),
    without: Sequence[type] = (),
    changed: Sequence[type] = (),
    written: Sequence[type] = (),
    parallel: bool = False,
) -> Callable[[Callable[..., Any]], System]: ...
def system(
    function: Callable[..., Any] | None = None,
    /,
    *,
    with_: Sequence[type] = (),
    without: Sequence[type] = (),
    changed: Sequence[type] = (),
    written: Sequence[type] = (),
    parallel: bool = False,
) -> Any:
    """Declare a system: it is compiled, and called for each entity that has the components that it takes.

    `with_` and `without` narrow that. `changed` keeps the entities whose values of those components differ from when
    it last ran. `written` skips whole tables in which nobody wrote them, which is cheaper but inexact: use it only
    where running again would change nothing. `parallel` shares the entities among threads, with the same results.
    A system that takes no component, and has no `with_`, runs once.
    """
    caller = inspect.currentframe().f_back  # type: ignore[union-attr]
    scope = dict(caller.f_locals) if caller else {}  # postponed annotations may name a function's local classes

    def declare(body: Callable[..., Any]) -> System:
        return System(body, scope, with_=with_, without=without, changed=changed, written=written, parallel=parallel)

    return declare if function is None else declare(function)
