"""Java CLANS's convex clustering: grow each cluster from a seed while the mean attraction to it stays high."""

import numpy as np
from numpy.typing import NDArray

from clansqt.analysis.clusters.graph import Clusters, Graph, Nodes, graph_of
from clansqt.analysis.clusters.rounding import rounded_sum
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.kernels import kernel
from clansqt.model.arrays import Floats, Rows
from clansqt.model.edges import Edges

_OUT = -1.0
"""In the tournament, a node that cannot win."""


def convex(edges: Edges, settings: ClusterSettings) -> Clusters:
    graph, labels = graph_of(edges), np.full(edges.size, -1, np.int32)
    totals = np.zeros(edges.size)
    _total(graph, totals)
    seeds = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals > 0)]
    if len(seeds):
        leaves = 1 << edges.size.bit_length()
        tournament = np.full(2 * leaves, _OUT)
        touched, repelled = np.empty((2, edges.size), np.uint32)
        scratch = np.zeros(edges.size), np.zeros(edges.size, np.int32), touched, repelled
        _grow_all(graph, seeds, _threshold(edges, settings.spread), tournament, scratch, labels)
    left_over = labels < 0
    labels[left_over] = len(seeds) + np.arange(np.count_nonzero(left_over))
    return Clusters.of_labels(labels, settings.min_size)


def _threshold(edges: Edges, spread: float) -> float:
    """Pairs without an edge count as 0. The deviation is a mean absolute one."""
    pairs, values = edges.size * (edges.size - 1) // 2, edges.attraction[edges.attraction >= 0]
    mean = rounded_sum(values) / np.float32(pairs - len(edges) + len(values))
    deviation = np.float32(rounded_sum(np.abs(values - mean)) + (pairs - len(values)) * np.float64(mean)) / np.float32(
        pairs
    )
    return float(mean + np.float32(spread) * deviation)


@kernel()
def _total(graph: Graph, totals: Floats) -> None:
    for node in range(len(totals)):
        total = np.float32(0)
        for entry in range(graph.starts[node], graph.starts[node + 1]):
            total += graph.weights[entry]
        totals[node] = total


@kernel()
def _enter(tournament: Floats, node: int, value: float) -> None:
    """The second half of `tournament` has a value for each node, and place k the larger of 2k and 2k + 1."""
    place = len(tournament) // 2 + node
    while place and tournament[place] != value:
        tournament[place] = value
        value = max(value, tournament[place ^ 1])
        place >>= 1


@kernel()
def _grow_all(
    graph: Graph,
    seeds: NDArray[np.intp],
    threshold: float,
    tournament: Floats,
    scratch: tuple[Floats, Rows, Nodes, Nodes],
    labels: Rows,
) -> None:
    """A node that no member repels competes in the tournament; the others have divisors of their own."""
    pulls, repulsions, touched, repelled = scratch
    leaves = len(tournament) // 2
    for node in range(len(labels)):
        _enter(tournament, node, 0.0)
    for label, node in enumerate(seeds):
        members = touched_count = repelled_count = 0
        while labels[node] < 0:
            labels[node], members = label, members + 1
            _enter(tournament, node, _OUT)
            for entry in range(graph.starts[node], graph.starts[node + 1]):
                partner, weight = graph.partners[entry], graph.weights[entry]
                if labels[partner] >= 0 or weight == 0:
                    continue
                if pulls[partner] == 0 and repulsions[partner] == 0:
                    touched[touched_count], touched_count = partner, touched_count + 1
                if weight < 0 and repulsions[partner] == 0:
                    repelled[repelled_count], repelled_count = partner, repelled_count + 1
                repulsions[partner] += weight < 0
                pulls[partner] += max(weight, 0)
                _enter(tournament, partner, _OUT if repulsions[partner] else pulls[partner])

            place = 1
            while place < leaves:
                place = 2 * place + (tournament[2 * place] < tournament[place])
            best, affinity = place - leaves, tournament[1] / members if tournament[1] >= 0 else -np.inf
            for partner in repelled[:repelled_count]:
                own = pulls[partner] / (members - repulsions[partner])
                if labels[partner] < 0 and (own > affinity or (own == affinity and partner < best)):
                    best, affinity = partner, own
            if np.float32(affinity) >= threshold:
                node = best
        for partner in touched[:touched_count]:
            pulls[partner] = repulsions[partner] = 0
            _enter(tournament, partner, 0.0 if labels[partner] < 0 else _OUT)
