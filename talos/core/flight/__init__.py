"""The flight recorder: a ring of timed spans, its summary, and its captures on disk."""
