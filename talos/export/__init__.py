"""Packs a project with Python and the engine, for players who have neither."""
