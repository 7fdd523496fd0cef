"""Java CLANS's network clustering: labels spread along edges, from each edge's first node to its second."""

from dataclasses import replace
from math import frexp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.analysis.clusters.graph import Clusters, Graph, Nodes, graph_of, runs_of
from clansqt.analysis.clusters.rounding import rounded_sum
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.kernels import kernel
from clansqt.core.progress import report
from clansqt.model.edges import Edges
from clansqt.model.pairs import Kind, PairList, Pairs

Totals = NDArray[np.int64]

_NO_LABEL = np.uint32(0xFFFFFFFF)


class _Votes(NamedTuple):
    """For each node. Totals are whole numbers, so that correcting one gives the same as adding it up again."""

    labels: Nodes
    last_labels: Nodes
    proposals: Nodes
    supports: Totals
    rivals: Totals
    """No label but the proposal has a larger total."""
    records: Totals


def as_written(edges: Edges, pairs: Pairs) -> Edges:
    """Ready-made attractions keep the direction, or both, that their file gave them."""
    if pairs.kind is not Kind.ATTRACTION or not isinstance(pairs, PairList) or (pairs.first <= pairs.second).all():
        return edges
    first, second = np.append(edges.first, edges.second), np.append(edges.second, edges.first)
    keys, written = first.astype(np.int64) << 32 | second, pairs.first.astype(np.int64) << 32 | pairs.second
    places = np.intersect1d(keys, written, return_indices=True)[1]
    return Edges(edges.size, first[places], second[places], edges.attraction[places % max(len(edges), 1)])


def propagation(edges: Edges, settings: ClusterSettings) -> Clusters:
    size, weights = edges.size, edges.attraction
    if len(edges) and settings.offset != "none":
        divisor = len(edges) if settings.offset == "edges" else size**2
        weights = weights - rounded_sum(weights[::-1]) / np.float32(divisor)
    # By the largest power of two at which no total overflows.
    weights = np.ldexp(weights, 61 - size.bit_length() - frexp(np.abs(weights).max(initial=0))[1])
    sources = graph_of(replace(edges, attraction=weights), one_way=True)
    listeners = Graph(runs_of(edges.first, size), edges.second.view(np.uint32), weights)
    labels = np.arange(size, dtype=np.uint32)
    votes = _Votes._make([labels, labels.copy(), np.full(size, _NO_LABEL), *np.zeros((3, size), np.int64)])
    votes.rivals[:] = 1
    totals, heard = np.zeros(size, np.int64), np.empty(size, np.uint32)
    for done in range(settings.max_rounds + 1):
        report("Finding clusters", done, settings.max_rounds + 1)
        _propose(sources, votes, totals, heard)
        if not _adopt(sources, votes):
            break
        _tell(listeners, votes)
    return Clusters.of_labels(labels, settings.min_size)


@kernel()
def _propose(sources: Graph, votes: _Votes, totals: Totals, heard: Nodes) -> None:
    """Only a node whose proposal may have been caught up with counts again."""
    for node in range(len(totals)):
        if votes.supports[node] > votes.rivals[node] or votes.supports[node] == votes.rivals[node] == 0:
            continue
        start, count = sources.starts[node], sources.starts[node + 1] - sources.starts[node]
        for step in range(count):
            heard[step] = label = votes.labels[sources.partners[start + step]]
            totals[label] += np.int64(sources.weights[start + step])
        best, support, rival = _NO_LABEL, 0, 0
        for label in heard[:count]:
            total, totals[label] = totals[label], 0
            if total > 0:
                rival = max(rival, min(total, support))
                if total > support or (total == support and label < best):
                    best, support = label, total
        votes.proposals[node], votes.supports[node], votes.rivals[node] = best, support, rival


@kernel()
def _adopt(sources: Graph, votes: _Votes) -> bool:
    """Whether any node's support beat its record."""
    labels, _, proposals, supports, _, records = votes
    changed = False
    for node, support in enumerate(supports):
        if support > records[node] and proposals[node] > labels[node]:
            for entry in range(sources.starts[node], sources.starts[node + 1]):
                if proposals[sources.partners[entry]] == labels[node]:
                    support -= max(np.int64(sources.weights[entry]), 0)
        if support > records[node]:
            labels[node], records[node], changed = proposals[node], support, True
    return changed


@kernel()
def _tell(listeners: Graph, votes: _Votes) -> None:
    """Move each relabelled node's weights from its old label to its new one."""
    for node, new in enumerate(votes.labels):
        old, votes.last_labels[node] = votes.last_labels[node], new
        if old == new:
            continue
        for entry in range(listeners.starts[node], listeners.starts[node + 1]):
            listener, weight = listeners.partners[entry], np.int64(listeners.weights[entry])
            is_old, is_new = np.int64(votes.proposals[listener] == old), np.int64(votes.proposals[listener] == new)
            votes.supports[listener] += weight * (is_new - is_old)
            votes.rivals[listener] += max(weight * (1 - is_new), weight * (is_old - 1))
