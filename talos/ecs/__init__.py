"""The entity-component system: tables, queries and compiled systems. It knows nothing of games."""

from talos.ecs.columns import Batch, Columns, table_of
from talos.ecs.declare import component, declared, event, resource
from talos.ecs.fields import Field
from talos.ecs.jit.kernel import Kernel, kernel
from talos.ecs.jit.loader import compile_count
from talos.ecs.markers import Array, Handle, Runtime, Shared
from talos.ecs.params import Events, Lookup, Near, Self
from talos.ecs.query import Query
from talos.ecs.schema import Schema, is_component, schema_of
from talos.ecs.stamps import stamped_since
from talos.ecs.state import WorldState
from talos.ecs.storage import slot_of
from talos.ecs.symbols import symbol_of, value_of
from talos.ecs.system import System, system
from talos.ecs.world import World

__all__ = [
    "Array",
    "Batch",
    "Columns",
    "Events",
    "Field",
    "Handle",
    "Kernel",
    "Lookup",
    "Near",
    "Query",
    "Runtime",
    "Schema",
    "Self",
    "Shared",
    "System",
    "World",
    "WorldState",
    "compile_count",
    "component",
    "declared",
    "event",
    "is_component",
    "kernel",
    "resource",
    "schema_of",
    "slot_of",
    "stamped_since",
    "symbol_of",
    "system",
    "table_of",
    "value_of",
]
