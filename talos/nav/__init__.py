"""Navigation: a mesh baked from the fixed colliders, routes over it, and crowds that follow them."""
