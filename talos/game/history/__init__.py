"""A game's past: the log of what came from outside, checkpoints, rewinding and replays."""
