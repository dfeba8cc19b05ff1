"""The loops that drive a game: headless, in a window, or into a recording."""
