"""Named events, whose handlers are held weakly and called in the order in which they were set."""

from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any
from weakref import WeakMethod, ref

from talos.esper.context import active

Handlers = dict[str, dict[Any, None]]


def dispatch_event(name: str, *args: Any) -> None:
    """Call each handler of `name` with `args`. One that is set meanwhile waits for the next event."""
    context = active.context
    if context.link is not None:
        context.link.sync()  # lets go of despawned entities' components, whose handlers must not be called
    if listening := context.handlers.get(name):
        for reference in tuple(listening):
            if (handler := reference()) is not None:
                handler(*args)


def set_handler(name: str, func: Callable[..., Any]) -> None:
    """Have a function or a method called for each event of that name, for as long as something else keeps it alive."""
    listen(active.context.handlers, name, func)


def remove_handler(name: str, func: Callable[..., Any]) -> None:
    """Undo `set_handler`. It is harmless if `func` was not set."""
    _forget(active.context.handlers, name, _weakly(func))


def listen(handlers: Handlers, name: str, func: Callable[..., Any]) -> None:
    """Add a handler to one world's. When it dies it leaves that world, whichever is current by then."""
    reference = _weakly(func, partial(_forget, handlers, name))
    hash(reference)  # which fails for the method of an unhashable object, and must do so before anything changes
    handlers.setdefault(name, {})[reference] = None


def _weakly(func: Any, on_death: Callable[[Any], None] | None = None) -> Any:
    return WeakMethod(func, on_death) if isinstance(func, MethodType) else ref(func, on_death)


def _forget(handlers: Handlers, name: str, reference: Any) -> None:
    if name in handlers:
        handlers[name].pop(reference, None)
        if not handlers[name]:
            del handlers[name]
