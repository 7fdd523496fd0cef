"""Seeded networks of unlike shapes. Each has exactly the edges asked for, in shuffled numbering."""

import numpy as np

from clansqt.layout.start import random_positions
from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.forces import Forces
from clansqt.model.pairs import Kind, PairList


def _heavy_tailed_labels(random, nodes, smallest):
    sizes = np.minimum(smallest * (1 + random.pareto(1.3, nodes)), max(smallest, min(nodes // 10, 5000)))
    return np.searchsorted(np.cumsum(sizes.astype(int)), np.arange(nodes), side="right")


def _within(random, labels, count):
    """Pairs inside the runs of equal labels; 1% instead join any two nodes."""
    first = random.integers(len(labels), size=count)
    sizes = np.bincount(labels)
    own = labels[first]
    second = (np.cumsum(sizes) - sizes)[own] + (random.random(count) * sizes[own]).astype(int)
    return first, np.where(random.random(count) < 0.01, random.integers(len(labels), size=count), second)


def _families(random, nodes, edges):
    labels = _heavy_tailed_labels(random, nodes, max(12, 3 * edges // nodes // 2))
    return labels, lambda count: _within(random, labels, count)


def _singletons(random, nodes, edges):
    linked, draw = _families(random, nodes // 3, edges)
    return np.concatenate([linked, linked[-1] + 1 + np.arange(nodes - len(linked))]), draw


def _blob(random, nodes, edges):
    return np.zeros(nodes, int), lambda count: random.integers(nodes, size=(2, count))


def _hubs(random, nodes, edges):
    def draw(count):
        return random.integers(nodes, size=count), (nodes ** random.random(count)).astype(int) - 1

    return np.zeros(nodes, int), draw


def _chains(random, nodes, edges):
    labels = np.arange(nodes) * 5 // nodes

    def draw(count):
        first = random.integers(nodes, size=count)
        second = np.minimum(first + random.integers(1, edges // nodes * 3 // 2 + 3, size=count), nodes - 1)
        return first, np.where(labels[first] == labels[second], second, first)

    return labels, draw


SHAPES = {"families": _families, "blob": _blob, "hubs": _hubs, "chains": _chains, "singletons": _singletons}


def _distinct_pairs(random, draw, places, edges):
    keys = np.zeros(0, np.int64)
    while len(keys) < edges:
        first, second = (places[end] for end in draw(min(edges, 2_000_000) + 100))
        drawn = (np.minimum(first, second) * len(places) + np.maximum(first, second))[first != second]
        keys = np.sort(np.concatenate([keys, drawn]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
    return np.divmod(np.delete(keys, random.choice(len(keys), len(keys) - edges, replace=False)), len(places))


def network(shape, nodes, edges=None, *, dims=3, seed=0):
    """A document of E-values at a random start, with each node's planted "Family" as an attribute.

    `shape` is one of `SHAPES`. Without `edges` the graph is complete. Links between families are weak.
    """
    random = np.random.default_rng(seed)
    planted, draw = SHAPES[shape](random, nodes, edges or 20 * nodes)
    places = random.permutation(nodes)
    labels = np.empty(nodes)
    labels[places] = planted
    first, second = _distinct_pairs(random, draw, places, edges) if edges else np.triu_indices(nodes, 1)
    share = random.random(len(first))
    exponents = np.where(labels[first] == labels[second], 10 + 90 * share, 4.1 + 4 * share)
    return Document(
        names=tuple(f"node{row}" for row in range(nodes)),
        pairs=PairList(nodes, Kind.EVALUE, as_rows(first), as_rows(second), 10**-exponents),
        attributes=(Attribute("Family", labels),),
        positions=random_positions(nodes, dims, seed),
        rule=EdgeRule(cutoff=1e-4),
        forces=Forces(dims=dims),
    )
