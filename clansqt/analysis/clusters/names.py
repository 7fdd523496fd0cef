"""Names for clusters, from what their members share."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clansqt.analysis.clusters.graph import Clusters
from clansqt.core.progress import report
from clansqt.model.attributes import Attribute

_NEARLY_ALL = 0.9


class _Naming(NamedTuple):
    fit: float
    names: dict[int, str]
    exact: dict[int, str]
    """The names of the clusters that hold nearly all items with their value, and little else."""


def cluster_names(clusters: Clusters, attributes: Sequence[Attribute]) -> list[str]:
    """After a value that marks the cluster exactly; else after the attribute that fits all clusters best."""
    best = _Naming(0, {}, {})
    exact: dict[int, str] = {}
    for done, attribute in enumerate(attributes):
        report("Naming the clusters", done, len(attributes))
        naming = _named_after(attribute, clusters)
        best, exact = max(best, naming, key=lambda each: each.fit), naming.exact | exact
    chosen = best.names | exact
    repeats, seen = Counter(chosen.values()), Counter[str]()
    names = []
    for cluster in range(len(clusters)):
        name = chosen.get(cluster, f"Cluster {cluster}")
        seen[name] += 1
        names.append(f"{name} ({seen[name]})" if repeats[name] > 1 else name)
    return names


def _named_after(attribute: Attribute, clusters: Clusters) -> _Naming:
    """A value names a cluster if most members have it, and it is commoner there than on the whole map."""
    numbers = {"": 0}
    codes = np.array([numbers.setdefault(text, len(numbers)) for text in attribute.texts()], np.intp)
    texts, totals = list(numbers), np.bincount(codes)
    pairs, holders = np.unique(clusters.owners * len(texts) + codes[clusters.members], return_counts=True)
    owners, values = np.divmod(pairs, len(texts))
    share = holders / clusters.sizes[owners]
    excess = share - totals[values] / len(codes)
    fits = (values > 0) & (share > 0.5) & (excess > 0)
    names = {
        owner: texts[value] if part >= _NEARLY_ALL else f"Mostly {texts[value]}"
        for owner, value, part in zip(owners[fits].tolist(), values[fits].tolist(), share[fits].tolist(), strict=True)
    }
    held = holders / totals[values]
    coinciding = owners[fits & (np.minimum(share, held) >= _NEARLY_ALL)].tolist()
    # A code, such as a contributor's number, may coincide too, but makes no name.
    exact = {owner: names[owner] for owner in coinciding if names[owner][0].isalpha()}
    # The best attribute's values are common inside their clusters and rare outside.
    return _Naming(float((holders * excess * held)[fits].sum()), names, exact)
