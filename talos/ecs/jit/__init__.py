"""Finds, caches and loads machine code. Only a miss imports the compiler, and with it numba."""
