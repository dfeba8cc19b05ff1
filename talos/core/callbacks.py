"""Checks a function when it is handed to the engine, where the mistake was made, and not at its first call."""

from collections.abc import Sequence
from inspect import Parameter, isasyncgenfunction, iscoroutinefunction, isgeneratorfunction, signature

from talos.ecs import is_component
from talos.errors import TalosError


def check_callback(function: object, parameters: Sequence[str]) -> None:
    """Raise `TalosError` unless calling `function` with one argument for each of `parameters` would run its body."""
    if not callable(function):
        raise TalosError(f"{function!r} is not a function; give the function itself, without calling it")
    name = getattr(function, "__qualname__", type(function).__name__).rpartition("<locals>.")[2]
    usage = f"it is called with ({', '.join(parameters)})"
    if iscoroutinefunction(function) or isgeneratorfunction(function) or isasyncgenfunction(function):
        raise TalosError(f"{name} would never run, and a wait cannot be saved; {usage}, and has no async or yield")
    try:
        declared = signature(function, follow_wrapped=False)
    except ValueError:  # some built-in functions do not say what they take
        return
    if any(map(_is_a_component, declared.parameters.values())):
        raise TalosError(f"{name} takes components, as a compiled system does; put @talos.system above it")
    try:
        declared.bind(*parameters)
    except TypeError:
        raise TalosError(f"{name} has the wrong parameters; {usage}") from None


def _is_a_component(parameter: Parameter) -> bool:
    kind = parameter.annotation
    return parameter.default is Parameter.empty and isinstance(kind, type) and is_component(kind)
