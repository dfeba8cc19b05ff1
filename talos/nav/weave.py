"""Puts a baked mesh and its links, declared and generated, together as a graph."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from talos.nav.graph import Graph
from talos.nav.leaps import generate
from talos.nav.links import Link
from talos.nav.mesh import NavMesh
from talos.scene.navigation import AutoLinks, NavSettings

log = logging.getLogger(__name__)


def weave(
    mesh: NavMesh,
    settings: NavSettings,
    costs: Mapping[int, float],
    links: Sequence[Link],
    obstacles: NDArray[Any] | None,
) -> Graph:
    """Return the graph of a mesh. A declared link that does not reach the mesh is left out, with a warning.

    `obstacles` are the (n, 3, 3) triangles that a generated link may not pass through; with None, none is generated.
    """
    graph = Graph(mesh, settings, costs)
    if obstacles is not None and settings.auto_links:
        limits = AutoLinks() if settings.auto_links is True else settings.auto_links
        links = [*links, *generate(graph, obstacles, limits)]
    for link in graph.connect(links):
        log.warning(
            'entity "%s": its navlink is left out, since an end is not within %g m of the navmesh; move that end',
            link.entity,
            graph.reach,
        )
    return graph
