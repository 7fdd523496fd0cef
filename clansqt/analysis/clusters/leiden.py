"""Leiden clustering (Traag, Waltman & van Eck 2019), repeated inside each cluster.

Modularity merges small families in a large map, however weak the edge between them. So each cluster is
clustered again on its own, at a resolution so low that only parts that are barely linked come apart.
That alone would crumble a sparse or drawn-out family, so parts without a clear border are joined again.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import numpy as np
from graspologic_native import leiden_csr
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from clansqt.analysis.clusters.graph import Clusters, Graph, graph_of, kept
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.progress import in_blocks, report
from clansqt.model.arrays import places_of, starts_of
from clansqt.model.edges import Edges

_BARELY_LINKED = 0.3
"""Two parts come apart if the edges between them, as shares of each one's attraction, sum to less."""
_TORN = 0.2
"""A node is torn if this share of its attraction leaves its part."""


def leiden(edges: Edges, settings: ClusterSettings) -> Clusters:
    edges = kept(edges, edges.attraction > 0)
    labels = _cancellably(partial(_communities, graph_of(edges), settings.resolution, settings.seed))
    resolution = _BARELY_LINKED * min(settings.resolution, 1)
    is_open = np.ones(edges.size, bool)
    while len(edges := kept(edges, (labels[edges.first] == labels[edges.second]) & is_open[edges.first])):
        clusters = Clusters.of_labels(labels, 1)
        # Renumbering keeps the order inside each cluster, so a stable sort restores that of the edges.
        places = places_of(clusters.members, edges.size)
        order = np.argsort(places[edges.first], kind="stable")
        graph = graph_of(
            Edges(edges.size, places[edges.first[order]], places[edges.second[order]], edges.attraction[order])
        )
        split = partial(_parts, graph, starts_of(clusters.sizes), resolution, settings.seed)
        blocks = in_blocks("Looking inside the clusters", len(clusters), 1 + len(clusters) // 200, split)
        parts = np.repeat(np.cumsum(clusters.sizes) - clusters.sizes, clusters.sizes)
        parts += np.concatenate([each for block in blocks for each in block])
        parts = _mended(edges, parts[places])
        is_open = np.bincount(parts)[parts] < np.bincount(labels)[labels]
        labels = parts
    _, lowest, numbers = np.unique(labels, return_index=True, return_inverse=True)
    return Clusters.of_labels(lowest[numbers], settings.min_size)


def _mended(edges: Edges, parts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Each node's part, after joining those whose torn nodes are linked with a whole node's attraction."""
    strengths = _strengths(edges)
    cut = kept(edges, parts[edges.first] != parts[edges.second])
    is_torn = _strengths(cut) >= _TORN * strengths
    seam = kept(cut, is_torn[cut.first] & is_torn[cut.second])
    ends = np.sort([parts[seam.first], parts[seam.second]], axis=0)
    seams = coo_array((seam.attraction, tuple(ends)), (edges.size, edges.size))
    seams.sum_duplicates()
    one, other = seams.coords
    volumes, sizes = np.bincount(parts, strengths), np.bincount(parts)
    seams.data *= seams.data >= (volumes[one] + volumes[other]) / (sizes[one] + sizes[other])
    seams.eliminate_zeros()
    joined: NDArray[np.intp] = connected_components(seams, directed=False)[1].astype(np.intp)
    return joined[parts]


def _strengths(edges: Edges) -> NDArray[np.number]:
    """Each node's summed attraction."""
    as_first, as_second = (np.bincount(ends, edges.attraction, edges.size) for ends in (edges.first, edges.second))
    return as_first + as_second


def _cancellably(work: Callable[[], NDArray[np.intp]]) -> NDArray[np.intp]:
    """The library cannot be interrupted, so Cancel leaves it to finish on a thread of its own."""
    pool = ThreadPoolExecutor(1)
    result = pool.submit(work)
    pool.shutdown(wait=False)
    while wait([result], timeout=0.1).not_done:
        report("Finding clusters")
    return result.result()


def _parts(
    graph: Graph, bounds: NDArray[np.intp], resolution: float, seed: int, start: int, stop: int
) -> list[NDArray[np.intp]]:
    """Cluster k is the nodes from `bounds[k]` up to `bounds[k + 1]`, and no edge leaves it."""
    parts = []
    for low, high in zip(bounds[start:stop].tolist(), bounds[start + 1 : stop + 1].tolist(), strict=True):
        entries = slice(graph.starts[low], graph.starts[high])
        own = Graph(graph.starts[low : high + 1] - entries.start, graph.partners[entries] - low, graph.weights[entries])
        parts.append(_communities(own, resolution, seed) if len(own.partners) else np.zeros(high - low, np.intp))
    return parts


def _communities(graph: Graph, resolution: float, seed: int) -> NDArray[np.intp]:
    """Numbered from 0 without gaps."""
    size = len(graph.starts) - 1
    if not len(graph.partners):
        return np.arange(size)
    arrays = graph.starts.view(np.int64), graph.partners.view(np.int32), graph.weights.astype(np.float64)
    _, communities = leiden_csr(*arrays, size, resolution=resolution, iterations=2, seed=seed)
    return np.fromiter(map(communities.__getitem__, range(size)), np.intp, size)
