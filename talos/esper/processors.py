"""Processors, and compiled systems in their place."""

from __future__ import annotations

from numbers import Real
from time import process_time
from typing import TYPE_CHECKING, Any, TypeVar, overload

from talos.errors import TalosError
from talos.esper.context import Context, active
from talos.esper.entities import clear_dead_entities

if TYPE_CHECKING:
    from talos.ecs import System


class Processor:
    """The base of a game's processors. A subclass defines `process`, which gets the arguments of `esper.process`.

    A snapshot holds a processor's attributes, but for those that its class lists in `__unsaved__`.
    """

    priority = 0

    def process(self, *args: Any, **kwargs: Any) -> None:
        """Do this processor's work for one frame."""
        # The type is esper's, and so part of the API.
        raise NotImplementedError(f"{type(self).__name__} has no process method; define one")


P = TypeVar("P", bound=Processor)


class SystemProcessor(Processor):
    """Runs a compiled system in a processor's turn."""

    def __init__(self, system: System, context: Context) -> None:
        self.system, self._context = system, context
        self._takes_dt = any(param.sort == "dt" for param in system.params)

    def process(self, *args: Any, **kwargs: Any) -> None:
        """Run the system. Its dt is the argument `dt`, or else the first, or else the attached game's."""
        context = self._context
        dt: Any = kwargs.get("dt", args[0] if args else None)
        if type(dt) is not float and not isinstance(dt, Real):
            if context.game is None and self._takes_dt:
                raise TalosError(f"the system {self.system.__name__} takes dt; call esper.process(dt) with a number")
            dt = context.game.dt if context.game else 0.0
        # The index is left to catch up when it is next read, so a run of systems costs no Python for each entity.
        (context.link or context.linked()).world.run(self.system, float(dt))


def _is_system(candidate: object) -> bool:
    if hasattr(candidate, "process"):
        return False
    from talos.ecs import System

    return isinstance(candidate, System)


def kind_of(processor: Any) -> Any:
    """Return what a processor is looked up by: its class, or its system."""
    return processor.system if type(processor) is SystemProcessor else type(processor)


def add_processor(processor_instance: Processor | System, priority: int = 0) -> None:
    """Add a processor, or a `@talos.system`, which is compiled at once. The highest priority runs first."""
    context = active.context
    processor: Any = processor_instance
    if _is_system(processor):
        context.linked().world._prepare(processor)
        if processor not in context.systems.values():
            twins = sum(other.name == processor.name for other in context.systems.values())
            context.systems[processor.name + "'" * twins] = processor
        processor = SystemProcessor(processor, context)
    processor.priority = priority
    context.processors[:] = sorted([*context.processors, processor], key=lambda each: each.priority, reverse=True)
    context.by_kind[kind_of(processor)] = processor


def remove_processor(processor_type: type[Processor] | System) -> None:
    """Take away the newest processor of a class, or a system. It is harmless if there is none."""
    context = active.context
    if (processor := context.by_kind.pop(processor_type, None)) is not None:
        context.processors.remove(processor)


@overload
def get_processor(processor_type: type[P]) -> P | None: ...
@overload
def get_processor(processor_type: System) -> Processor | None: ...
def get_processor(processor_type: Any) -> Any:
    """Return the newest processor of a class, or the one that runs a system, or None."""
    return active.context.by_kind.get(processor_type)


def process(*args: Any, **kwargs: Any) -> None:
    """Carry out the deletions that are waiting, then give each processor its turn, with these arguments."""
    context = active.context
    clear_dead_entities()
    for processor in context.processors:
        processor.process(*args, **kwargs)
    _end_frame(context)


def timed_process(*args: Any, **kwargs: Any) -> None:
    """Do as `process` does, and note each processor's whole milliseconds of CPU time in `process_times`."""
    context = active.context
    clear_dead_entities()
    for processor in context.processors:
        start = process_time()
        processor.process(*args, **kwargs)
        active.context.times[kind_of(processor).__name__] = int(1000 * (process_time() - start))
    _end_frame(context)


def _end_frame(context: Context) -> None:
    if context.link is not None and context.game is None:  # a game ages its world's events itself
        context.link.world.end_tick()
