"""Java CLANS's network clustering: labels spread along edges, from each edge's first node to its second."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.analysis.clusters.graph import Clusters, Graph, Nodes, graph_of
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.kernels import kernel
from clansqt.core.progress import report
from clansqt.model.arrays import Floats
from clansqt.model.edges import Edges
from clansqt.model.pairs import Kind, PairList, Pairs

_NO_LABEL = np.uint32(0xFFFFFFFF)


class _Votes(NamedTuple):
    """For each node."""

    labels: Nodes
    relabelled: NDArray[np.bool_]
    """In the last round."""
    proposals: Nodes
    supports: Floats
    records: Floats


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
    size = edges.size
    votes = _Votes(
        np.arange(size, dtype=np.uint32), np.ones(size, bool), np.full(size, _NO_LABEL), *np.zeros((2, size))
    )
    totals, heard = np.zeros(size), np.empty(size, np.uint32)
    for done in range(settings.max_rounds + 1):
        report("Finding clusters", done, settings.max_rounds + 1)
        _propose(graph, votes, totals, heard)
        if not _adopt(graph, votes):
            break
    return Clusters.of_labels(votes.labels, settings.min_size)


@kernel()
def _propose(graph: Graph, votes: _Votes, totals: Floats, heard: Nodes) -> None:
    """A proposal stands while none of the node's sources is relabelled."""
    for node in range(len(totals)):
        entries = range(graph.starts[node], graph.starts[node + 1])
        for entry in entries:
            if votes.relabelled[graph.partners[entry]]:
                break
        else:
            continue
        count = np.uint64(0)
        for entry in entries:
            heard[count] = label = votes.labels[graph.partners[entry]]
            count += np.uint64(totals[label] == 0)
            totals[label] += graph.weights[entry]
        best, support = _NO_LABEL, 0.0
        for label in heard[:count]:
            total, totals[label] = totals[label], 0
            if total >= support and total > 0 and (total > support or label < best):
                best, support = label, total
        votes.proposals[node], votes.supports[node] = best, support


@kernel()
def _adopt(graph: Graph, votes: _Votes) -> bool:
    """Whether any node's support beat its record."""
    labels, relabelled, proposals, supports, records = votes
    changed = False
    for node, support in enumerate(supports):
        label = labels[node]
        if support > records[node] and proposals[node] > label:
            for entry in range(graph.starts[node], graph.starts[node + 1]):
                if proposals[graph.partners[entry]] == label:
                    support -= max(graph.weights[entry], 0)
        if support > records[node]:
            labels[node], records[node], changed = proposals[node], support, True
        relabelled[node] = labels[node] != label
    return changed
