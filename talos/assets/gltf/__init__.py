"""Reads glTF 2.0, as text or as GLB, into a `Model`."""
