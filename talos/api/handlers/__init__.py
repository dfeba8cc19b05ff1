"""What each route does: parse the request, ask the source, shape the answer."""
