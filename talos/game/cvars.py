"""`game.cvars`: console variables, which a game declares so that a person or a tool can tune it as it runs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field
from math import isfinite
from typing import TYPE_CHECKING, Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from talos.core.closed import Closed
from talos.core.plain import plain
from talos.ecs import resource
from talos.errors import TalosError, suggest

if TYPE_CHECKING:
    from talos.core.app import App

Value = bool | int | float | str
V = TypeVar("V", bool, int, float, str)
_WANTED: dict[type, str] = {bool: "true or false", int: "a whole number", float: "a finite number", str: "text"}


class Variable(Struct, frozen=True):
    """A variable's value, and its declaration. Its type is its default's."""

    value: Value
    default: Value
    help: str = ""
    min: float | None = None
    max: float | None = None
    choices: tuple[str, ...] = ()


@resource(name="talos.cvars", internal=True)
class Variables:
    """Held in the world, declarations and all, since a restore does not run the code that declared them."""

    by_name: dict[str, Variable] = field(default_factory=dict)


class UnknownVariableError(TalosError, KeyError):
    """No variable of that name was declared. It is a `KeyError` too, as a mapping promises."""

    __str__ = TalosError.__str__  # KeyError would quote the message


class Cvars(Closed, Mapping[str, Any]):
    """A mapping of names to values. Each change of one raises the event `cvar-changed`."""

    _instead = 'a variable is written as cvars["{name}"] = ...'

    def __init__(self, app: "App") -> None:
        self._app = app

    def __getitem__(self, name: str) -> Any:
        return self._variable(name).value

    def __setitem__(self, name: str, value: object) -> None:
        self.update({name: value})

    def __iter__(self) -> Iterator[str]:
        return iter(self.declared)

    def __len__(self) -> int:
        return len(self.declared)

    def __repr__(self) -> str:
        return f"Cvars({dict(self)})"

    @property
    def declared(self) -> Mapping[str, Variable]:
        """Every variable, in order of name."""
        world = self._app.world
        return world.resource(Variables).by_name if world.has_resource(Variables) else {}

    def declare(
        self,
        name: str,
        default: V,
        *,
        help: str = "",
        min: float | None = None,
        max: float | None = None,
        choices: Iterable[str] = (),
    ) -> V:
        """Make a variable of its default's type, and return its value. Declaring it again keeps a tuned value."""
        variable = _declaration(name, default, help, min, max, choices)
        old = self.declared.get(name)
        if old is not None and old.value != old.default and not _fault(variable, old.value):
            variable = replace(variable, value=type(variable.default)(old.value))
        if old is None or old != variable or type(old.default) is not type(variable.default):
            self._keep({name: variable})
        return cast(V, variable.value)

    def _checked(self, values: Mapping[str, object]) -> dict[str, Value]:
        """Return each value as its variable would hold it. Raises `TalosError` for one that it cannot."""
        sound = {}
        for name, given in values.items():
            variable, value = self._variable(name), plain(given, f'console variable "{name}"')
            if fault := _fault(variable, value):
                raise TalosError(f'console variable "{name}" {fault}')
            sound[name] = type(variable.default)(value)
        return sound

    def update(self, values: Mapping[str, object]) -> None:
        """Set several variables, all or none."""
        before = self.declared
        changed = {name: value for name, value in self._checked(values).items() if value != before[name].value}
        self._keep({name: replace(before[name], value=value) for name, value in changed.items()})
        for name, value in changed.items():
            self._app.events._post("cvar-changed", {"name": name, "value": value, "from": before[name].value})

    def reset(self, *names: str) -> None:
        """Put these variables, or with no names all of them, back to their defaults."""
        self.update({name: self._variable(name).default for name in names or self})

    def _keep(self, variables: Mapping[str, Variable]) -> None:
        """Hold these variables as they are, with no event. `declared` gives them."""
        if variables:
            self._app.world.set_resource(Variables(dict(sorted({**self.declared, **variables}.items()))))

    def _variable(self, name: str) -> Variable:
        declared = self.declared
        if name not in declared:
            hint = suggest(str(name), declared) or "; declare it with game.cvars.declare(name, default)"
            raise UnknownVariableError(f'there is no console variable "{name}"{hint}')
        return declared[name]


def _declaration(name: object, default: object, help: object, low: Any, high: Any, choices: object) -> Variable:
    if not isinstance(name, str) or name.split() != [name]:
        raise TalosError(f'a console variable is named by one word, such as "player.speed", not {name!r}')
    what = f'console variable "{name}"'
    value, limits = plain(default, what), [limit for limit in plain([low, high], what) if limit is not None]
    words = tuple(choices) if isinstance(choices, Iterable) and not isinstance(choices, str) else None
    if type(value) not in _WANTED:
        raise TalosError(f"{what} holds a bool, an int, a float or text, not {default!r}; for more, use a resource")
    if not all(type(each) in (int, float) and isfinite(each) for each in (limits and [value, *limits])):
        raise TalosError(f"{what}: min and max are finite numbers, for a variable that is one")
    if words is None or not all(type(each) is str for each in (words and (value, *words))):
        raise TalosError(f'{what}: choices are a list such as ["easy", "hard"], for a variable that is text')
    low, high = (None if limit is None else float(limit) for limit in (low, high))
    variable = Variable(value, value, str(help), low, high, words)
    if fault := _fault(variable, value):
        raise TalosError(f"the default of {what} is wrong: it {fault}")
    return variable


def _fault(variable: Variable, value: Any) -> str | None:
    """Return why a variable cannot hold `value`, if it cannot."""
    kind = type(variable.default)
    if not (type(value) in (int, float) and isfinite(value) if kind is float else type(value) is kind):
        return f"takes {_WANTED[kind]}, not {value!r}"
    if variable.min is not None and value < variable.min:
        return f"is at least {variable.min:g}, not {value!r}"
    if variable.max is not None and value > variable.max:
        return f"is at most {variable.max:g}, not {value!r}"
    if variable.choices and value not in variable.choices:
        return f"is one of {', '.join(variable.choices)}, not {value!r}"
    return None
