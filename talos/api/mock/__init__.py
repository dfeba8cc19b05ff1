"""A source over a generated world, for writing a client with no game to hand."""
