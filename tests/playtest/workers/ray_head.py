"""A script: runs a Ray cluster of one node that keeps to loopback, prints its address, and ends with its input."""

import sys

from talos.playtest.workers.head import start_head

print(start_head(2, _temp_dir=sys.argv[1]), flush=True)
sys.stdin.read()
sys.modules["ray"].shutdown()
