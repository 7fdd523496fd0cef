"""Distances with a known tree or split system behind them, and slow, obvious references."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.groups import groups_by_label
from clansqt.model.pairs import Kind, PairMatrix


def matrix_document(values, kind=Kind.DISTANCE, groups=None, names=None, **columns):
    """From a square or condensed matrix. `columns` are lists of numbers or of texts."""
    values = np.asarray(values, dtype=float)
    values = values[np.triu_indices(len(values), 1)] if values.ndim == 2 else values
    size = round((1 + np.sqrt(1 + 8 * len(values))) / 2)
    attributes = tuple(
        Attribute.of_texts(name, cells) if isinstance(cells[0], str) else Attribute(name, np.array(cells, float))
        for name, cells in columns.items()
    )
    names = tuple(names or (f"item{row}" for row in range(size)))
    document = Document(names, PairMatrix(size, kind, values), attributes=attributes)
    return document.with_group_set(groups_by_label("Kind", groups)) if groups else document


def cloud(size, dims=5, seed=0):
    return squareform(pdist(np.random.default_rng(seed).normal(size=(size, dims))))


def described(size=12, groups=None):
    """Items with all that any view needs."""
    steps = np.arange(size)
    columns = {"latitude": 5 * steps, "longitude": 20 * steps, "year": 90 * steps - 200}
    return matrix_document(cloud(size), groups=groups or "ab" * (size // 2), **columns)


def cognate_list(folder):
    """Of 40 meanings, 20 part ABC from DEF, one joins A with B, and none says more about DEF."""
    sets = [(1, 1, 1, 2, 2, 2)] * 20 + [(1, 1, 2, 2, 2, 2)] + [(1, 2, 3, 4, 5, 6)] * 19
    lines = [
        f"{6 * meaning + place + 1}\t{language}\tmeaning{meaning}\tword\t{10 * meaning + cognate}\n"
        for meaning, row in enumerate(sets)
        for place, (language, cognate) in enumerate(zip("ABCDEF", row, strict=True))
    ]
    path = folder / "cognates.tsv"
    path.write_text("ID\tDOCULECT\tCONCEPT\tIPA\tCOGID\n" + "".join(lines))
    return path


def side(members, size):
    """A split, as its side without item 0."""
    members = frozenset(map(int, members))
    return frozenset(range(size)) - members if 0 in members else members


def metric_of(splits, size):
    square = np.zeros((size, size))
    for members, weight in splits.items():
        inside = np.isin(np.arange(size), list(members))
        square += weight * (inside[:, None] != inside)
    return square


def random_tree_splits(size, seed=0):
    random = np.random.default_rng(seed)
    clusters = [{item} for item in range(size)]
    clades = list(clusters)
    while len(clusters) > 3:
        clusters.append(clusters.pop(random.integers(len(clusters))) | clusters.pop(random.integers(len(clusters))))
        clades.append(clusters[-1])
    return {side(clade, size): random.uniform(0.1, 1) for clade in clades}


def tree_splits(tree):
    """The two branches at the root count as one."""
    splits = {}
    for node in range(1, len(tree.parents)):
        key = side(tree.clade(node), len(tree.leaves))
        splits[key] = splits.get(key, 0) + tree.lengths[node]
    return splits


def network_splits(splits):
    sides = (side(splits.smaller_side(split), len(splits.cycle)) for split in range(len(splits.weights)))
    return dict(zip(sides, splits.weights, strict=True))


def plain_neighbour_joining(square):
    size = len(square)
    square, clusters, splits = square.copy(), [{item} for item in range(size)], {}
    while len(clusters) > 2:
        means = square.sum(axis=1) / (len(clusters) - 2)
        criterion = square - means - means[:, None]
        a, b = min(combinations(range(len(clusters)), 2), key=lambda pair: criterion[pair])
        splits[side(clusters[a], size)] = max((square[a, b] + means[a] - means[b]) / 2, 0)
        splits[side(clusters[b], size)] = max((square[a, b] + means[b] - means[a]) / 2, 0)
        square[a] = square[:, a] = (square[a] + square[b] - square[a, b]) / 2
        clusters[a] = clusters[a] | clusters.pop(b)
        square = np.delete(np.delete(square, b, 0), b, 1)
    return splits | {side(clusters[0], size): max(square[0, 1], 0)}
