"""The Model Context Protocol: JSON-RPC, its revisions, and its two transports."""
