"""The source over a running game."""
