"""The processes that play runs: on this machine's cores, or on a Ray cluster."""
