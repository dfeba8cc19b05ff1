"""The bots. They may read anything in a game, and act on it through a player's input alone."""
