"""A script: runs a Ray cluster of one node that keeps to loopback, prints its address, and ends with its input."""

import os
import sys
from unittest import mock

# Without the first, Ray finds its own address by a route to a public DNS server, and listens on every interface.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

import ray
from ray._private.node import Node

# Even with the dashboard and usage reports off, the API server asks the clouds' metadata addresses where it is.
with mock.patch.object(Node, "start_api_server"):
    head = ray.init(
        "local",
        num_cpus=2,
        num_gpus=0,
        resources={"TPU": 0},  # whose detection asks a metadata address too
        include_dashboard=False,
        object_store_memory=100 << 20,
        log_to_driver=False,
        _node_ip_address="127.0.0.1",
        _temp_dir=sys.argv[1],
    )
print(head.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
