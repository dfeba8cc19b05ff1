"""The records of `/events`. The game keeps them in the wire's shape, so they cross as they are."""

from talos.core.events import (
    CollisionRecord,
    CustomRecord,
    LogRecord,
    ScriptErrorRecord,
    ScriptWarningRecord,
    TriggerRecord,
    UiRecord,
)

EventRecord = (
    CollisionRecord | TriggerRecord | CustomRecord | ScriptErrorRecord | ScriptWarningRecord | LogRecord | UiRecord
)
