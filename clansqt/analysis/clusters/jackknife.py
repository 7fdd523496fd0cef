"""How well clusters and their members hold when edges are dropped, as Java CLANS defines it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clansqt.analysis.clusters.graph import Clusters, kept
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.progress import in_blocks
from clansqt.model.arrays import Floats
from clansqt.model.edges import Edges

Method = Callable[[Edges, ClusterSettings], Clusters]


class Confidence(NamedTuple):
    clusters: Floats
    """The share of replicates that found exactly this cluster."""
    members: Floats
    """For each entry of `Clusters.members`. At best (n − 1) / n in a cluster of n; it can be negative."""


def jackknife(method: Method, edges: Edges, settings: ClusterSettings, clusters: Clusters) -> Confidence:
    def replicate(number: int, _: int) -> Confidence:
        chances = np.random.default_rng([settings.seed, number]).random(len(edges), np.float32)
        return agreement(clusters, method(kept(edges, chances >= settings.dropped), settings))

    found, held = np.zeros(len(clusters)), np.zeros(len(clusters.members))
    for each in in_blocks("Repeating without some edges", settings.replicates, 1, replicate):
        found += each.clusters
        held += each.members
    return Confidence(found / settings.replicates, held / settings.replicates)


def agreement(clusters: Clusters, replicate: Clusters) -> Confidence:
    # A row for each membership in `clusters` and each cluster of the replicate that holds the same node.
    by_node = np.argsort(replicate.members, kind="stable")
    low, high = (np.searchsorted(replicate.members[by_node], clusters.members, side) for side in ("left", "right"))
    memberships = np.repeat(np.arange(len(low)), high - low)
    matches = np.arange(len(memberships)) + (high - np.cumsum(high - low))[memberships]
    own, other = clusters.owners[memberships], replicate.owners[by_node[matches]]

    _, pairs, counts = np.unique(own * len(replicate) + other, return_inverse=True, return_counts=True)
    shared, size, other_size = counts[pairs], clusters.sizes[own], replicate.sizes[other]
    found = np.zeros(len(clusters))
    found[own[(shared == size) & (shared == other_size)]] = 1
    held = np.zeros(len(clusters.members))
    np.add.at(held, memberships, (shared - 1) / size - (size - shared) / other_size)
    return Confidence(found, held)
