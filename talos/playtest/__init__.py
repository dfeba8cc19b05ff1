"""Bots that play a game, and checks that watch them."""
