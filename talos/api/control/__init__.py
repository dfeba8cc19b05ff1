"""The control channel: requests and answers over the WebSocket `/control`."""
