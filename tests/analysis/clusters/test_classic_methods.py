"""The three methods of Java CLANS, against plain statements of their rules and against Java itself."""

import os
import shutil
from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest

from clansqt.analysis.clusters import linkage
from clansqt.analysis.clusters.settings import ClusterSettings
from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.model.edges import Edges
from clansqt.workflows.clusters import FINDERS
from clansqt.workflows.opening import make_recipe, open_recipe
from tests.support.java_clusters import java_clusters


def edges_from(size, triples):
    first, second, values = np.array(triples, float).reshape(-1, 3).T
    return Edges(size, as_rows(first).copy(), as_rows(second).copy(), values.astype(np.float32))


def found(edges, method, **options):
    return [each.tolist() for each in FINDERS[method](edges, ClusterSettings(method, **options))]


def random_triples(seed):
    """Eighths add up exactly, so there are many true ties."""
    random = np.random.default_rng(seed)
    size, lowest = int(random.integers(2, 40)), int(random.choice([1, -3]))
    blocks, inside, outside = random.integers(4, size=size), random.uniform(0.2, 1), random.uniform(0, 0.2)
    pairs = combinations(range(size), 2)
    linked = [(i, j) for i, j in pairs if random.random() < (inside if blocks[i] == blocks[j] else outside)]
    return size, [(i, j, random.integers(lowest, 9) / 8) for i, j in linked]


def neighbours_of(size, triples):
    neighbours = [{} for _ in range(size)]
    for i, j, value in triples:
        neighbours[i][j] = neighbours[j][i] = value
    return neighbours


def plain_convex(size, triples, spread):
    near, pairs = neighbours_of(size, triples), size * (size - 1) / 2
    values = [value for *_, value in triples if value >= 0]
    mean = sum(values) / (pairs - len(triples) + len(values) or 1)
    threshold = mean + spread * (sum(abs(each - mean) for each in values) + (pairs - len(values)) * mean) / pairs

    def affinity(node):
        ties = [near[node].get(member, 0) for member in members]
        counted = [each for each in ties if each >= 0]
        return sum(counted) / len(counted) if counted else -np.inf

    unused, clusters = list(range(size)), []
    while unused and sum(near[seed := max(unused, key=lambda node: sum(near[node].values()))].values()) > 0:
        members = [seed]
        unused.remove(seed)
        while unused and affinity(best := max(unused, key=affinity)) >= threshold:
            members.append(best)
            unused.remove(best)
        clusters.append(sorted(members))
    return sorted(clusters + [[node] for node in unused], key=len, reverse=True)


def plain_linkage(size, triples, links):
    near, states, clusters = neighbours_of(size, triples), ["free"] * size, []

    def best_free(nodes):
        usable = [node for node in nodes if states[node] == "free" and len(near[node]) >= links]
        return sorted(usable, key=lambda node: (-len(near[node]), node))

    def linked_to(nodes):
        return {node for node in range(size) if len(near[node].keys() & nodes) >= links}

    while seeds := best_free(range(size)):
        core = {seeds[0], *best_free(near[seeds[0]])[:links]}
        states[seeds[0]] = "rejected"
        if len(core) <= links:
            continue
        members = linked_to(core)
        if len(members) < links:
            states = ["free" if node in members and state == "taken" else state for node, state in enumerate(states)]
            continue
        while more := linked_to(members) - members:
            members |= more
        states = ["taken" if node in members else state for node, state in enumerate(states)]
        clusters.append(sorted(members))
    return sorted((each for each in clusters if len(each) > 2), key=len, reverse=True)


def plain_network(size, triples, offset, rounds):
    heard = [[(i, float(np.float32(value) - offset)) for i, j, value in triples if j == node] for node in range(size)]
    labels, records = list(range(size)), [-1] * size
    for _ in range(rounds + 1):
        proposals = []
        for sources in heard:
            totals = defaultdict(float)
            for source, weight in sources:
                totals[labels[source]] += weight
            positive = sorted(entry for entry in totals.items() if entry[1] > 0)
            proposals.append(max(positive, key=lambda entry: entry[1], default=(-1, 0)))
        for node, (label, support) in enumerate(proposals):
            if label > labels[node]:
                support -= sum(max(weight, 0) for source, weight in heard[node] if proposals[source][0] == labels[node])
            if support > max(records[node], 0):
                labels[node], records[node] = label, support
    return sorted([node for node in range(size) if labels[node] == label] for label in set(labels))


@pytest.mark.parametrize("spread", [-2.1, 0.51, 2.03])
def test_convex_follows_its_rules(spread):
    for size, triples in map(random_triples, range(60)):
        expected = plain_convex(size, triples, spread)
        assert found(edges_from(size, triples), "convex", spread=spread, min_size=1) == expected


@pytest.mark.parametrize("links", [2, 3, 4])
def test_linkage_follows_its_rules(links):
    for size, triples in map(random_triples, range(80)):
        assert found(edges_from(size, triples), "linkage", links=links) == plain_linkage(size, triples, links)


def test_one_link_gives_the_connected_components():
    from scipy.cluster.hierarchy import DisjointSet

    for size, triples in map(random_triples, range(40)):
        components = DisjointSet(range(size))
        for i, j, _ in triples[::4]:
            components.merge(i, j)
        expected = sorted((sorted(each) for each in components.subsets() if len(each) > 1), key=lambda c: (-len(c), c))
        assert found(edges_from(size, triples[::4]), "linkage") == expected


@pytest.mark.parametrize(("offset", "rounds"), [("edges", 30), ("pairs", 30), ("none", 30), ("none", 0)])
def test_network_follows_its_rules(offset, rounds):
    for size, triples in map(random_triples, range(40)):
        divisor = {"edges": len(triples) or 1, "pairs": size**2, "none": np.inf}[offset]
        expected = plain_network(size, triples, np.float32(sum(each[2] for each in triples) / divisor), rounds)
        clusters = found(edges_from(size, triples), "network", offset=offset, max_rounds=rounds, min_size=1)
        assert sorted(clusters) == expected


def test_no_links_needed_gives_one_cluster():
    assert found(edges_from(3, []), "linkage", links=0) == [[0, 1, 2]]


def test_linkage_ends_on_the_clique_where_java_does_not():
    clique = edges_from(4, [(i, j, 1) for i, j in combinations(range(4), 2)])
    assert found(clique, "linkage", links=2) == [[0, 1, 2, 3]]


def test_clusters_that_overlap_without_end_are_refused(monkeypatch):
    monkeypatch.setattr(linkage, "MOST_CLUSTERS_AN_ITEM", 0)
    with pytest.raises(UserError, match="overlap"):
        found(edges_from(4, [(i, j, 1) for i, j in combinations(range(4), 2)]), "linkage", links=2)


@pytest.mark.parametrize(
    "name", ["0_tiny", "3dclans_500_cleaned", "Cereblon_829_custom_settings_added_groups_params", "propellers_ecod_F70"]
)  # fmt: skip
def test_published_maps_give_javas_clusters(data, tmp_path, name):
    if not (jar := os.environ.get("CLANSQT_JAVA_CLANS")) or not shutil.which("javac"):
        pytest.skip("needs CLANSQT_JAVA_CLANS and a JDK")
    edges = open_recipe(make_recipe([data / "clans" / f"{name}.clans"])).document.edges
    cases = [*map(ClusterSettings, ("convex", "linkage", "network")), ClusterSettings("linkage", links=3)]
    for settings, (_, expected) in zip(cases, java_clusters(jar, tmp_path, edges, cases), strict=True):
        assert sorted(each.tolist() for each in FINDERS[settings.method](edges, settings)) == sorted(expected)
