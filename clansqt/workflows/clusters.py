"""From a map's edges to a new set of groups."""

from dataclasses import replace
from typing import Any

import numpy as np

from clansqt.analysis.clusters.convex import convex
from clansqt.analysis.clusters.jackknife import Method, jackknife
from clansqt.analysis.clusters.leiden import leiden
from clansqt.analysis.clusters.linkage import linkage
from clansqt.analysis.clusters.names import cluster_names
from clansqt.analysis.clusters.propagation import as_written, propagation
from clansqt.analysis.clusters.settings import METHODS, ClusterSettings
from clansqt.core.progress import report
from clansqt.core.wording import counted
from clansqt.model.attributes import Attribute, Gradient
from clansqt.model.document import Document
from clansqt.model.groups import coloured_set

CONFIDENCE = "Cluster confidence"
FINDERS: dict[str, Method] = {"leiden": leiden, "convex": convex, "linkage": linkage, "network": propagation}


def with_clusters(document: Document, settings: ClusterSettings | None = None, **options: Any) -> Document:
    """Cluster the items in scope by their edges, and make the clusters the active set of groups.

    `options` are fields of `ClusterSettings`. With `replicates`, each group gets its confidence, and each
    member's becomes the attribute "Cluster confidence".
    """
    settings = replace(settings or ClusterSettings(), **options)
    columns = [each for each in document.attributes if not each.is_numeric]
    if settings.name_by is not None:
        columns = [document.attribute(settings.name_by)]
    report("Finding clusters")
    rows, edges, method = document.rows, document.edges, FINDERS[settings.method]
    if method is propagation:
        edges = as_written(edges, document.shown_pairs)
    clusters = method(edges, settings)
    names = cluster_names(clusters, [each.take(rows) for each in columns])
    found = coloured_set(f"{METHODS[settings.method]} clusters", zip(names, map(rows.take, clusters), strict=True))
    if settings.replicates and len(clusters):
        confidence = jackknife(method, edges, settings, clusters)
        groups = zip(found.groups, confidence.clusters.tolist(), strict=True)
        found = replace(found, groups=tuple(replace(group, confidence=share) for group, share in groups))
        members = np.full(document.size, np.nan)
        np.fmax.at(members, rows[clusters.members], confidence.members)
        document = document.with_attributes(Attribute(CONFIDENCE, members, Gradient(low=0.0, high=1.0)))
    return document.with_group_set(found)


def summary_of(clustered: Document) -> str:
    """Of what `with_clusters` returned."""
    groups, items = clustered.groups.groups, len(clustered.rows)
    if not groups:
        return f"No clusters were found among {counted(items, 'item')} and {counted(len(clustered.edges), 'edge')}."
    inside = len(np.unique(np.concatenate([group.rows for group in groups])))
    largest = len(groups[0].rows)
    text = f"{counted(len(groups), 'cluster')} with {inside:,} of {items:,} items; the largest has {largest:,}."
    if groups[0].confidence is not None:
        steady = sum(1 for group in groups if (group.confidence or 0) >= 0.5)
        text += f" Found unchanged in at least half of the replicates: {steady:,}."
    return text
