"""Java CLANS's network clustering: labels spread along edges, from each edge's first node to its second."""

import numpy as np
from numpy.typing import NDArray

from clansqt.analysis.clusters.graph import Clusters, Graph, graph_of
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.kernels import kernel
from clansqt.core.progress import report
from clansqt.model.arrays import Floats
from clansqt.model.edges import Edges
from clansqt.model.pairs import Kind, PairList, Pairs

Labels = NDArray[np.uint32]

_NO_LABEL = np.uint32(0xFFFFFFFF)


def as_written(edges: Edges, pairs: Pairs) -> Edges:
    """Ready-made attractions keep the direction, or both, that their file gave them. These edges have no order."""
    if pairs.kind is not Kind.ATTRACTION or not isinstance(pairs, PairList) or (pairs.first <= pairs.second).all():
        return edges
    written = pairs.first.astype(np.int64) << 32 | pairs.second
    up, down = (
        np.isin(first.astype(np.int64) << 32 | second, written)
        for first, second in ((edges.first, edges.second), (edges.second, edges.first))
    )
    first, second = np.append(edges.first[up], edges.second[down]), np.append(edges.second[up], edges.first[down])
    return Edges(edges.size, first, second, np.append(edges.attraction[up], edges.attraction[down]))


def propagation(edges: Edges, settings: ClusterSettings) -> Clusters:
    graph = graph_of(edges, one_way=True)
    if len(edges) and settings.offset != "none":
        divisor = len(edges) if settings.offset == "edges" else edges.size**2
        graph.weights[:] -= np.float32(edges.attraction.sum(dtype=np.float64) / divisor)
    labels, proposals = np.arange(edges.size, dtype=np.uint32), np.empty(edges.size, np.uint32)
    records, supports, totals = np.zeros((3, edges.size))
    for done in range(settings.max_rounds + 1):
        report("Finding clusters", done, settings.max_rounds + 1)
        _propose(graph, labels, totals, proposals, supports)
        if not _adopt(graph, proposals, supports, labels, records):
            break
    return Clusters.of_labels(labels, settings.min_size)


@kernel()
def _propose(graph: Graph, labels: Labels, totals: Floats, proposals: Labels, supports: Floats) -> None:
    for node in range(len(labels)):
        entries = range(graph.starts[node], graph.starts[node + 1])
        for entry in entries:
            totals[labels[graph.partners[entry]]] += graph.weights[entry]
        best, support = _NO_LABEL, 0.0
        for entry in entries:
            label = labels[graph.partners[entry]]
            total, totals[label] = totals[label], 0
            if total > 0 and (total > support or (total == support and label < best)):
                best, support = label, total
        proposals[node], supports[node] = best, support


@kernel()
def _adopt(graph: Graph, proposals: Labels, supports: Floats, labels: Labels, records: Floats) -> bool:
    """Whether any node's support beat its record."""
    changed = False
    for node, support in enumerate(supports):
        if support > records[node] and proposals[node] > labels[node]:
            for entry in range(graph.starts[node], graph.starts[node + 1]):
                if proposals[graph.partners[entry]] == labels[node]:
                    support -= max(graph.weights[entry], 0)
        if support > records[node]:
            labels[node], records[node], changed = proposals[node], support, True
    return changed
