"""Places the view: from a camera entity, from a rig that follows something, or by default."""
