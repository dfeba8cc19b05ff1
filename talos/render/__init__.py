"""Draws what the world describes, and changes no game state. Importing this package loads no OpenGL."""
