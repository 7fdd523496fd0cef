"""Networks of planted families, and how well clusters recover them."""

import numpy as np

from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairList


def planted(nodes, degree=12, noise=0.05, noise_strength=1.0, smallest=4, seed=0):
    """A document and each node's family. Family sizes have a heavy tail; `noise` of the edges join any two nodes."""
    random = np.random.default_rng(seed)
    sizes = np.minimum(smallest * (1 + random.pareto(1.1, nodes)), nodes // 20).astype(int)
    families = np.searchsorted(np.cumsum(sizes), np.arange(nodes), side="right")
    sizes = np.bincount(families)
    first = np.repeat(np.arange(nodes), degree // 2)
    second = (np.cumsum(sizes) - sizes)[families[first]] + random.integers(sizes[families[first]])
    inside = np.unique((np.minimum(first, second) * nodes + np.maximum(first, second))[first != second])
    stray = np.sort(random.integers(nodes, size=(int(noise * len(inside)), 2)))
    first, second = np.divmod(np.union1d(inside, stray[stray[:, 0] < stray[:, 1]] @ [nodes, 1]), nodes)
    values = random.uniform(0.4, 1, len(first)) * np.where(families[first] == families[second], 1, noise_strength)
    places = random.permutation(nodes)
    pairs = PairList(nodes, Kind.ATTRACTION, as_rows(places[first]), as_rows(places[second]), values)
    return Document(tuple(map(str, range(nodes))), pairs), families[np.argsort(places)]


def adjusted_rand(truth, labels):
    def together(keys):
        counts = np.unique(keys, return_counts=True)[1]
        return float(counts @ (counts - 1)) / 2

    both, one, other = together(truth * (len(truth) + 1) + labels), together(truth), together(labels)
    expected = one * other / together(0 * truth)
    return (both - expected) / ((one + other) / 2 - expected)


def recovery(truth, labels, small=20):
    """The adjusted Rand index of all nodes, and that of the nodes of families of at most `small`."""
    in_small = np.bincount(truth)[truth] <= small
    return adjusted_rand(truth, labels), adjusted_rand(truth[in_small], labels[in_small])
