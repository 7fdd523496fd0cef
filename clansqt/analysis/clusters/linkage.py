"""Java CLANS's linkage clustering: an item joins a cluster if it has enough edges into it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.analysis.clusters.graph import Clusters, Graph, Nodes, graph_of
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.errors import UserError
from clansqt.core.kernels import kernel
from clansqt.core.progress import report
from clansqt.model.arrays import Rows, as_rows
from clansqt.model.edges import Edges

MOST_CLUSTERS_AN_ITEM = 100
"""On average. With few links needed, nearly the same giant cluster can grow from thousands of seeds."""

_FREE, _REJECTED, _TAKEN = range(3)
_MOST_RELEASES = 100
"""Of one node. Nothing else keeps seeds from setting each other free for ever."""


def linkage(edges: Edges, settings: ClusterSettings) -> Clusters:
    if settings.links < 1:
        return Clusters.of_labels(np.zeros(edges.size, np.intp), 0)
    if settings.links == 1:
        roots = np.arange(edges.size, dtype=np.uint32)
        _join(edges.first.view(np.uint32), edges.second.view(np.uint32), roots)
        return Clusters.of_labels(roots, settings.min_size)
    return _grown_from_cores(graph_of(edges, weighted=False), settings)


@kernel()
def _join(first: Nodes, second: Nodes, roots: Nodes) -> None:
    """Rem's union–find. Each node ends up with the lowest node of its component."""
    for edge in range(len(first)):
        one, other = first[edge], second[edge]
        while roots[one] != roots[other]:
            if roots[one] < roots[other]:
                one, other = other, one
            above, roots[one] = roots[one], roots[other]
            one = above
    for node in range(len(roots)):
        roots[node] = roots[roots[node]]


class _Search(NamedTuple):
    order: NDArray[np.intp]
    """The nodes with enough edges, best first."""
    ranks: NDArray[np.intp]
    states: Rows
    releases: Rows
    links_in: Rows
    """Zeros between uses."""
    core: Rows
    members: Rows


def _grown_from_cores(graph: Graph, settings: ClusterSettings) -> Clusters:
    degrees = np.diff(graph.starts).astype(np.intp)
    order = np.argsort(-degrees, kind="stable")
    usable = order[: np.count_nonzero(degrees >= settings.links)]
    search = _Search(usable, np.argsort(order), *np.zeros((5, len(order)), np.int32))
    found, rank, room = [], 0, MOST_CLUSTERS_AN_ITEM * len(order)
    while rank < len(usable):
        report("Finding clusters", rank, len(usable))
        rank, size = _next_cluster(graph, search, settings.links, rank)
        if size > settings.min_size:
            found.append(as_rows(np.sort(search.members[:size])))
            room -= size
        if room < 0:
            raise UserError(
                f"The clusters overlap so much that an item is in more than {MOST_CLUSTERS_AN_ITEM} of them. "
                "Ask for more links, or use a stricter cutoff."
            )
    return Clusters.of_lists(found)


@kernel()
def _next_cluster(graph: Graph, search: _Search, links: int, rank: int) -> tuple[int, int]:
    """No node before `rank` is free. Returns the same for the next call, and the size of `search.members`."""
    order, ranks, states, releases, links_in, core, members = search
    while rank < len(order):
        seed = order[rank]
        rank += 1
        if states[seed] != _FREE:
            continue
        states[seed] = _REJECTED
        core[0] = seed
        if not _choose_core(graph, search, links):
            continue
        size = _count_links(graph, core[: links + 1], links, links_in, members, 0)
        _forget_links(graph, core[: links + 1], links_in)
        if size < links:
            for node in members[:size]:
                if states[node] == _TAKEN and releases[node] < _MOST_RELEASES:
                    states[node], releases[node], rank = _FREE, releases[node] + 1, min(rank, ranks[node])
            continue

        for node in members[:size]:
            links_in[node] = links
        counted = 0
        while counted < size < len(order):
            size = _count_links(graph, members[counted : counted + 1], links, links_in, members, size)
            counted += 1
        _forget_links(graph, members[:counted], links_in)
        for node in members[:size]:
            states[node], links_in[node] = _TAKEN, 0
        return rank, size
    return rank, 0


@kernel()
def _choose_core(graph: Graph, search: _Search, links: int) -> bool:
    """Put the seed's best free neighbours after it in `search.core`, if there are enough."""
    core, ranks, count = search.core, search.ranks, 0
    for partner in graph.partners[graph.starts[core[0]] : graph.starts[core[0] + 1]]:
        is_usable = search.states[partner] == _FREE and ranks[partner] < len(search.order)
        if is_usable and (count < links or ranks[partner] < ranks[core[count]]):
            place = count = min(count + 1, links)
            while place > 1 and ranks[core[place - 1]] > ranks[partner]:
                core[place], place = core[place - 1], place - 1
            core[place] = partner
    return count == links


@kernel()
def _count_links(graph: Graph, sources: Rows, links: int, links_in: Rows, members: Rows, size: int) -> int:
    """Count the edges of `sources` at their other ends, and append the nodes that thereby reach `links`."""
    for source in sources:
        for partner in graph.partners[graph.starts[source] : graph.starts[source + 1]]:
            links_in[partner] += 1
            if links_in[partner] == links:
                members[size], size = partner, size + 1
    return size


@kernel()
def _forget_links(graph: Graph, sources: Rows, links_in: Rows) -> None:
    if 16 * len(sources) > len(links_in):
        links_in[:] = 0
        return
    for source in sources:
        for partner in graph.partners[graph.starts[source] : graph.starts[source + 1]]:
            links_in[partner] = 0
