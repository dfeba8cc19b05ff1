"""Pictures of a game for people and programs to examine: from any side, with overlays, depths and entity ids."""
