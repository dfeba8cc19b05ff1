"""The edit world: the open scene document, and the tools that change it."""

from talos.agents.editing.editor import Editor

__all__ = ["Editor"]
