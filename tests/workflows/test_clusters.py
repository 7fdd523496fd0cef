from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import KDTree

from clansqt.analysis.clusters.cohesion import cohesion
from clansqt.analysis.clusters.graph import Clusters
from clansqt.analysis.clusters.jackknife import agreement
from clansqt.analysis.clusters.settings import METHODS
from clansqt.cli.main import main
from clansqt.core.errors import UserError
from clansqt.core.progress import Cancelled, watched
from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.pairs import Kind
from clansqt.workflows.clusters import CONFIDENCE, summary_of, with_clusters
from clansqt.workflows.opening import make_recipe, open_recipe
from clansqt.workflows.saving import save
from tests.support.documents import families, pair_list
from tests.support.planted import planted, recovery


def members(document):
    return [group.rows.tolist() for group in document.groups.groups]


def names(document):
    return [group.name for group in document.groups.groups]


def attractions(size, triples):
    return Document(tuple(map(str, range(size))), pair_list(size, Kind.ATTRACTION, triples))


def test_leiden_recovers_large_and_small_families():
    document, truth = planted(8000, noise=0.1)
    assert min(recovery(truth, with_clusters(document, min_size=1).groups.owners(8000))) > 0.95


def test_a_ring_of_cliques_is_not_merged_in_pairs():
    """Fortunato & Barthélemy's example of what modularity cannot resolve."""
    inside = [(5 * k + i, 5 * k + j, 1) for k in range(100) for i, j in combinations(range(5), 2)]
    ring = [(5 * k, (5 * k + 6) % 500, 1) for k in range(100)]
    assert members(with_clusters(attractions(500, inside + ring))) == np.arange(500).reshape(100, 5).tolist()


def test_a_drawn_out_family_does_not_crumble():
    """Modularity cuts it into 16 pieces. Looking inside those again and again would leave 78."""
    points = np.random.default_rng(0).normal(size=(1500, 3))
    nearest = KDTree(points).query(points, 11)[1][:, 1:].tolist()
    links = {(min(i, j), max(i, j), 1) for i, partners in enumerate(nearest) for j in partners}
    assert len(members(with_clusters(attractions(1500, sorted(links))))) < 35


def test_resolution_sets_the_number_of_clusters():
    document = planted(400, noise=1)[0]
    low, high = (len(members(with_clusters(document, resolution=each))) for each in (0.2, 5))
    assert low < high


@pytest.mark.parametrize("method", ["leiden", "convex", "linkage"])
def test_clusters_are_a_new_set_beside_the_old(method):
    document = families()
    clustered = with_clusters(document, method=method)
    assert sorted(members(clustered)) == members(document)
    assert names(clustered) == ["Cluster 0", "Cluster 1", "Cluster 2"]
    assert [each.name for each in clustered.group_sets] == ["Families", f"{METHODS[method]} clusters"]
    assert summary_of(clustered) == "3 clusters with 36 of 36 items; the largest has 12."


def test_only_the_items_in_scope_are_clustered():
    clustered = with_clusters(families().inside(as_rows(range(14, 30))), replicates=2)
    assert members(clustered) == [list(range(14, 24)), list(range(24, 30))]
    assert np.flatnonzero(~np.isnan(clustered.attribute(CONFIDENCE).values)).tolist() == list(range(14, 30))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("size", "triples"), [(0, []), (1, []), (3, []), (3, [(0, 1, -1), (1, 2, 0)])])
def test_maps_without_attraction(method, size, triples):
    clustered = with_clusters(attractions(size, triples), method=method, offset="none", replicates=2)
    if method == "linkage" and triples:
        assert members(clustered) == [[0, 1, 2]]
    else:
        assert summary_of(clustered).startswith("No clusters")


def test_network_labels_follow_the_direction_that_attractions_were_written_in():
    def star(*edges):
        return members(with_clusters(attractions(4, [(*each, 1) for each in edges]), method="network", offset="none"))

    assert star((3, 0), (3, 1), (3, 2)) == [[0, 1, 2, 3]]
    assert star((0, 3), (1, 3), (2, 3)) == [[0, 3]]


def test_clusters_are_named_after_the_column_that_fits_best():
    columns = {
        "Kingdom": ["Animals"] * 36,
        "Name": list(map(str, range(36))),
        "Coin": ["heads", "heads", "tails"] * 12,
        "Genus": ["Felis"] * 12 + ["Canis"] * 8 + ["Vulpes"] * 4 + [""] * 12,
        "Order": ["Carnivora"] * 24 + [""] * 12,
    }
    document = families().with_attributes(*(Attribute.of_texts(*column) for column in columns.items()))
    assert names(with_clusters(document)) == ["Felis", "Mostly Canis", "Cluster 2"]
    assert names(with_clusters(document, name_by="order")) == ["Carnivora (1)", "Carnivora (2)", "Cluster 2"]
    assert names(with_clusters(document, name_by="Kingdom")) == ["Cluster 0", "Cluster 1", "Cluster 2"]
    family = Attribute.of_texts("Family", [""] * 12 + ["Dogs"] * 12 + [""] * 12)
    codes = Attribute.of_texts("Collector", [""] * 24 + ["26;4"] * 12)
    assert names(with_clusters(document.with_attributes(family, codes))) == ["Felis", "Dogs", "Cluster 2"]
    with pytest.raises(UserError, match="no column"):
        with_clusters(document, name_by="Colour")


def test_agreement_with_a_replicate_follows_javas_formula():
    random = np.random.default_rng(0)

    def overlapping():
        sizes = random.integers(1, 6, random.integers(0, 6))
        return Clusters.of_lists([as_rows(np.sort(random.choice(6, size, replace=False))) for size in sizes])

    for _ in range(100):
        clusters, replicate = overlapping(), overlapping()
        own, others = ([each.tolist() for each in side] for side in (clusters, replicate))
        expected = [
            sum((len({*c} & {*x}) - 1) / len(c) - len({*c} - {*x}) / len(x) for x in others if member in x)
            for c in own
            for member in c
        ]
        found = agreement(clusters, replicate)
        assert found.clusters.tolist() == [each in others for each in own]
        assert found.members.tolist() == pytest.approx(expected)


def test_the_jackknife_drops_the_stated_share_of_edges():
    clique = [(i, j, 1) for i, j in combinations(range(8), 2)]
    clustered = with_clusters(attractions(11, [*clique, (8, 9, 1)]), method="linkage", replicates=400, dropped=0.25)
    assert [group.confidence for group in clustered.groups.groups] == pytest.approx([1, 0.75], abs=0.05)
    expected = [7 / 8] * 8 + [0.75 / 2] * 2 + [np.nan]
    assert clustered.attribute(CONFIDENCE).values.tolist() == pytest.approx(expected, abs=0.03, nan_ok=True)


@pytest.mark.parametrize("method", METHODS)
def test_the_jackknife_depends_on_the_seed_and_not_on_the_cores(method, monkeypatch):
    def confidences(seed, cores):
        monkeypatch.setenv("CLANSQT_CORES", cores)
        document = with_clusters(planted(300, degree=4)[0], method=method, replicates=5, seed=seed)
        return document.attribute(CONFIDENCE).values.tobytes()

    assert confidences(1, "1") == confidences(1, "3") != confidences(2, "1")


def test_cancel_ends_a_jackknife():
    def cancel(stage, share):
        if stage.startswith("Repeating") and share:
            raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        with_clusters(families(), replicates=100_000)


def test_cohesion_parts_edges_inside_from_those_leaving():
    edges = attractions(5, [(0, 1, 0.9), (1, 2, 0.5), (2, 3, 0.1), (3, 4, 1)]).edges
    assert str(cohesion(edges, as_rows([0, 1, 2]))) == (
        "2 edges inside (attraction 0.7 ± 0.2), 1 edge leaving (attraction 0.1 ± 0)."
    )
    assert str(cohesion(edges, as_rows([]))) == "No edges inside, no edges leaving."


def test_the_command_saves_clusters_with_their_confidence(tmp_path, capsys):
    source, target = tmp_path / "in.clans", tmp_path / "out.clans"
    save(families(), source)
    command = ["cluster", str(source), "-o", str(target)]
    assert main([*command, "--links", "2"]) == 1
    assert "--links needs --method linkage" in capsys.readouterr().err
    assert main([*command, "--method", "linkage", "--links", "2", "--replicates", "3"]) == 0
    saved = open_recipe(make_recipe([target])).document
    assert sorted(members(saved)) == members(families())
    assert [group.confidence for group in saved.groups.groups] == [1, 1, 1]
    assert main([*command, "--cutoff", "1e-200"]) == 0
    assert "No clusters" in capsys.readouterr().err


def test_default_clusters_of_real_languages_follow_their_genera(data):
    document = with_clusters(open_recipe(make_recipe([data / "asjp/listss18_indo_european.txt"])).document)
    assert {"ROMANCE", "CELTIC", "ALBANIAN"} <= {name.split(" (")[0] for name in names(document)}
    assert sum(len(group.rows) for group in document.groups.groups if group.name.startswith("Cluster")) < 20
