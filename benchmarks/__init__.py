"""Measures Talos against its targets and its peers: `python -m benchmarks [SUITE ...]`."""
