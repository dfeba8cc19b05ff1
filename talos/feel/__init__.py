"""`game.feel()`: the numbers that say whether a game feels right, for a caller who can neither see nor hear it."""
