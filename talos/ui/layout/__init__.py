"""Layout: from styled nodes to boxes on the screen. It needs no OpenGL, and imports Taffy only when first used."""
