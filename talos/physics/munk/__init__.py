"""The backend on pymunk. `solver.Pymunk` is the way in."""
