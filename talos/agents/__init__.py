"""The MCP host: tools with which an agent edits a project, plays it and tests it."""
