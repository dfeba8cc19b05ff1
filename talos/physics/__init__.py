"""Colliders, bodies, triggers, characters and scene queries, over a solver that can be swapped."""
