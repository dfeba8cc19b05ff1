"""Sprites and tile maps as the simulation knows them. Drawing them is talos.render's."""
