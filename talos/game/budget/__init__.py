"""Stops a behaviour's hook that never returns."""
