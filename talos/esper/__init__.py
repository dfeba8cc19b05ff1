"""The API of esper 3.9 on a Talos world: `from talos import esper` in place of `import esper`.

`attach`, `talos_world`, `handle_of` and `entity_of` are Talos's own, and `add_processor` also takes a `@talos.system`.
"""

from typing import Any

from talos.esper.bridge import attach, entity_of, handle_of, talos_world
from talos.esper.context import active as _active
from talos.esper.context import delete_world, list_worlds, switch_world
from talos.esper.entities import (
    add_component,
    clear_database,
    clear_dead_entities,
    create_entity,
    delete_entity,
    remove_component,
    try_remove_component,
)
from talos.esper.events import dispatch_event, remove_handler, set_handler
from talos.esper.processors import Processor, add_processor, get_processor, process, remove_processor, timed_process
from talos.esper.queries import (
    clear_cache,
    component_for_entity,
    components_for_entity,
    entity_exists,
    get_component,
    get_components,
    get_entities,
    has_component,
    has_components,
    try_component,
    try_components,
)

__version__ = version = "3.9"  # of the API, since a game may test for it

# These three follow the current world: switching to another binds them anew.
current_world: str = _active.context.name
event_registry: dict[str, Any] = _active.context.handlers
process_times: dict[str, int] = _active.context.times

__all__ = [
    "Processor",
    "add_component",
    "add_processor",
    "attach",
    "clear_cache",
    "clear_database",
    "clear_dead_entities",
    "component_for_entity",
    "components_for_entity",
    "create_entity",
    "current_world",
    "delete_entity",
    "delete_world",
    "dispatch_event",
    "entity_exists",
    "entity_of",
    "event_registry",
    "get_component",
    "get_components",
    "get_entities",
    "get_processor",
    "handle_of",
    "has_component",
    "has_components",
    "list_worlds",
    "process",
    "process_times",
    "remove_component",
    "remove_handler",
    "remove_processor",
    "set_handler",
    "switch_world",
    "talos_world",
    "timed_process",
    "try_component",
    "try_components",
    "try_remove_component",
    "version",
]
