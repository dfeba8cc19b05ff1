"""What a snapshot holds of an esper world, besides its columns: ids, plain components, processors and handlers."""

from contextlib import suppress
from numbers import Integral
from types import MethodType
from typing import Any

import msgspec

from talos.errors import TalosError
from talos.esper.context import Context
from talos.esper.events import listen
from talos.esper.graph import Reader, Writer, blank, put
from talos.esper.processors import SystemProcessor, kind_of
from talos.game import Game
from talos.game.objects import attributes_of


class SavedProcessor(msgspec.Struct, array_like=True):
    """A processor's class and attributes, or a system's name and priority."""

    name: str
    system: bool
    findable: bool  # by `get_processor`
    attributes: dict[str, Any]


class Saved(msgspec.Struct):
    """Values are as `graph.Writer` gives them."""

    shift: int
    entities: list[tuple[int, int, list[tuple[Any, Any]]]]  # the id, the handle, and each class with its object
    doomed: list[int]
    processors: list[SavedProcessor]
    handlers: list[tuple[Any, list[Any]]]  # by event; None holds the place of one that is no part of the state
    nodes: list[Any]


def _anchors(processors: list[Any]) -> dict[str, object]:
    return {str(at): processor for at, processor in enumerate(processors)}


def _state_of(processor: Any) -> dict[str, Any]:
    if type(processor) is SystemProcessor:
        return {"priority": processor.priority}
    unsaved = getattr(processor, "__unsaved__", ())
    return {name: value for name, value in attributes_of(processor).items() if name not in unsaved}


def _is_owned(handler: object, context: Context, writer: Writer) -> bool:
    """Return whether a handler is a method of something saved, and so comes and goes with a restore."""
    owner = getattr(handler, "__self__", None)
    return writer.has_node(owner) or any(owner is processor for processor in context.processors)


def _outsiders(game: Game, context: Context) -> dict[str, list[Any]]:
    """Return the handlers that a restore leaves as they are."""
    living, writer = _living(context), Writer(game, _anchors(context.processors))
    if any(isinstance(handler, MethodType) for each in living.values() for handler in each):
        for holder in (*context.entities.values(), *map(_state_of, context.processors)):
            for value in holder.values():
                with suppress(TalosError):  # the present need not be fit to save
                    writer.write(value, "")
    return {name: [h for h in each if not _is_owned(h, context, writer)] for name, each in living.items()}


def _living(context: Context) -> dict[str, list[Any]]:
    found = {name: [reference() for reference in tuple(each)] for name, each in tuple(context.handlers.items())}
    return {name: [handler for handler in each if handler is not None] for name, each in found.items()}


def save(game: Game, context: Context) -> Saved:
    """Return a context's state. Raises `TalosError`, naming the place, for what is not plain data."""
    link, writer = context.linked(), Writer(game, _anchors(context.processors))
    entities = []
    for entity, handle in link.handles.items():
        places = (
            (cls, value, f"esper entity {entity}: {type(value).__name__}") for cls, value in link.plain(entity).items()
        )
        entities.append((entity, handle, [(writer.write(c, at), writer.write(v, at)) for c, v, at in places]))
    systems = {system: name for name, system in context.systems.items()}
    processors = []
    for processor in context.processors:
        kind, state = kind_of(processor), sorted(_state_of(processor).items())
        attributes = {name: writer.write(value, f"esper processor {kind.__name__}.{name}") for name, value in state}
        name = systems.get(kind) or game._modules.name_of(kind)
        processors.append(SavedProcessor(name, kind in systems, context.by_kind.get(kind) is processor, attributes))
    handlers = []
    for name, listening in sorted(_living(context).items(), key=lambda item: str(item[0])):
        if any(_is_owned(handler, context, writer) for handler in listening):
            place = f"a handler of the esper event {name!r}"
            saved = [writer.write(each, place) if _is_owned(each, context, writer) else None for each in listening]
            handlers.append((writer.write(name, place), saved))
    doomed = sorted(int(entity) for entity in context.doomed if isinstance(entity, Integral))
    return Saved(link.shift, entities, doomed, processors, handlers, writer.nodes)


class Restoration:
    """A saved state, decoded. Nothing changes until `apply`."""

    def __init__(self, game: Game, context: Context, saved: Saved, rehearsal: bool) -> None:
        self._game, self._context, self._saved = game, context, saved
        spare = list(context.processors)
        self._processors = [self._processor(game, each, spare) for each in saved.processors]
        read = Reader(game, _anchors(self._processors), saved.nodes, rehearsal).read
        self._rows = [
            (entity, handle, {read(cls): read(value) for cls, value in parts})
            for entity, handle, parts in saved.entities
        ]
        self._states = [{name: read(data) for name, data in each.attributes.items()} for each in saved.processors]
        self._handlers = {read(name): list(map(read, each)) for name, each in saved.handlers}

    def _processor(self, game: Game, saved: SavedProcessor, spare: list[Any]) -> Any:
        """Return the processor that is there, if one is, so that what it does not save stays with it."""
        if saved.system and saved.name not in self._context.systems:
            raise TalosError(f"the system {saved.name} is not in this world; add it with esper.add_processor first")
        kind: Any = self._context.systems[saved.name] if saved.system else game._modules.find_class(saved.name)
        for at, processor in enumerate(spare):
            if kind_of(processor) is kind:
                return spare.pop(at)
        if saved.system:
            return SystemProcessor(kind, self._context)
        if getattr(kind, "__unsaved__", ()):
            raise TalosError(f"{kind.__name__} has attributes that are not saved; add one with esper.add_processor")
        return blank(kind)

    def apply(self) -> None:
        """Put it in place, in a game whose world has been restored."""
        context, saved = self._context, self._saved
        assert context.link is not None
        others = _outsiders(self._game, context)
        context.handlers.clear()
        for name in {**self._handlers, **others}:
            rest = iter(others.get(name, ()))
            placed = [next(rest, None) if each is None else each for each in self._handlers.get(name, ())]
            for handler in (*placed, *rest):
                if handler is not None:
                    listen(context.handlers, name, handler)
        context.link.rebuild(self._rows, saved.shift)
        context.doomed = set(saved.doomed)
        context.processors[:] = self._processors
        context.by_kind.clear()
        for processor, state, entry in zip(self._processors, self._states, saved.processors, strict=True):
            for name in _state_of(processor).keys() - state.keys():
                object.__delattr__(processor, name)
            for name, value in state.items():
                put(processor, name, value)
            if entry.findable:
                context.by_kind[kind_of(processor)] = processor
