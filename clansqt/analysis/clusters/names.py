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


def cluster_names(clusters: Clusters, attributes: Sequence[Attribute]) -> list[str]:
    """All after the one attribute that fits best. A cluster without a common value keeps its number."""
    best = _Naming(0, {})
    for done, attribute in enumerate(attributes):
        report("Naming the clusters", done, len(attributes))
        best = max(best, _named_after(attribute, clusters), key=lambda naming: naming.fit)
    repeats, seen = Counter(best.names.values()), Counter[str]()
    names = []
    for cluster in range(len(clusters)):
        name = best.names.get(cluster, f"Cluster {cluster}")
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
    # The best attribute's values are common inside their clusters and rare outside.
    return _Naming(float((holders * excess * holders / totals[values])[fits].sum()), names)
