"""Starts a Ray cluster of one node that listens on loopback and reaches nothing else, as `ray start` cannot."""

import logging
import os
import sys
from typing import Any
from unittest import mock

from talos.errors import TalosError

_STORE = 100 << 20  # bytes, besides the project; Ray would set aside a third of the machine's memory


def start_head(cores: int, project_bytes: int = 0, **options: Any) -> str:
    """Start it, join it and return its address. It ends with `ray.shutdown()`, or with this process."""
    # Without the first, Ray finds its own address by a route to a public DNS server, and listens on every interface.
    if "ray" in sys.modules and sys.modules["ray._private.ray_constants"].ENABLE_RAY_CLUSTER:
        raise TalosError(
            "Ray has been imported to use the network; set RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 before that"
        )
    os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
    import ray
    from ray._private.node import Node

    # Even with the dashboard and usage reports off, the API server asks the clouds' metadata addresses where it is.
    with mock.patch.object(Node, "start_api_server"):
        head: Any = ray.init(
            "local",
            num_cpus=cores,
            num_gpus=0,
            resources={"TPU": 0},  # whose detection asks a metadata address too
            include_dashboard=False,
            object_store_memory=_STORE + project_bytes,
            log_to_driver=False,
            logging_level=logging.ERROR,
            _node_ip_address="127.0.0.1",
            **options,
        )
    return str(head.address_info["gcs_address"])
