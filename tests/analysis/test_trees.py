import numpy as np
import pytest

from clansqt.analysis.trees import tree_notes, tree_of
from clansqt.core.errors import UserError
from clansqt.core.progress import Cancelled, watched
from clansqt.model.arrays import as_rows
from clansqt.workflows.opening import open_document
from clansqt.workflows.views import with_view
from tests.support.metrics import (
    cloud,
    matrix_document,
    metric_of,
    plain_neighbour_joining,
    random_tree_splits,
    tree_splits,
)


def root_sides(tree):
    return [set(tree.clade(node).tolist()) for node in np.flatnonzero(tree.parents == 0)]


@pytest.mark.parametrize("size", [3, 4, 5, 17, 140])
@pytest.mark.parametrize("metric", [True, False])
def test_the_bounded_search_joins_as_the_plain_algorithm_does(size, metric):
    square = cloud(size, seed=size)
    if not metric:
        square = np.triu(np.random.default_rng(size).random((size, size)) ** 3, 1)
        square += square.T
    assert tree_splits(tree_of(matrix_document(square))) == pytest.approx(plain_neighbour_joining(square))


def test_a_tree_is_recovered_from_its_path_lengths():
    splits = random_tree_splits(300)
    assert tree_splits(tree_of(matrix_document(metric_of(splits, 300)))) == pytest.approx(splits)


def test_ties_and_identical_items_still_give_the_path_lengths():
    family = np.arange(90) % 4
    square = 2.0 * (family[:, None] != family)
    assert metric_of(tree_splits(tree_of(matrix_document(square))), 90) == pytest.approx(square)


def test_saitou_and_neis_example_is_reproduced_exactly(data):
    document = open_document(data / "matrices/saitou_nei1987.nex")
    paths = metric_of(tree_splits(tree_of(document)), 8)
    assert paths[np.triu_indices(8, 1)] == pytest.approx(document.pairs.condensed(), abs=1e-12)


@pytest.mark.parametrize(
    "name",
    [
        "huon_languages.phy",
        "ceolin2021_syntax_jaccard.phy",
        "primates_lower.phy",
        "treezilla_lower.phy",
        "fitch_margoliash1967.nex",
        "nz_north_lower.nex",
    ],
)
def test_scikit_bio_finds_the_same_tree(data, name):
    skbio = pytest.importorskip("skbio")
    document = open_document(data / "matrices" / name)
    ids = [str(row) for row in range(document.size)]
    theirs = skbio.tree.nj(skbio.DistanceMatrix(document.pairs.condensed(), ids)).cophenet().filter(ids).data
    assert np.allclose(metric_of(tree_splits(tree_of(document)), document.size), theirs)


@pytest.mark.parametrize("seed", range(8))
def test_the_midpoint_is_equally_far_from_the_deepest_leaf_on_each_side(seed):
    square = metric_of(random_tree_splits(3 + 4 * seed, seed), 3 + 4 * seed)
    tree = tree_of(matrix_document(square))
    depths = np.zeros(len(square))
    for node in range(len(tree.parents)):
        depths[tree.clade(node)] += tree.lengths[node]
    assert [depths[list(each)].max() for each in root_sides(tree)] == pytest.approx([square.max() / 2] * 2)


def test_any_item_can_be_the_outgroup_without_changing_the_branches():
    document = matrix_document(cloud(9))
    for row in range(9):
        tree = tree_of(with_view(document, "tree", outgroup=f" ITEM{row}"))
        assert root_sides(tree)[0] == {row}
        assert tree_splits(tree) == pytest.approx(tree_splits(tree_of(document)))


def test_a_group_can_be_the_outgroup():
    splits = random_tree_splits(20)
    clade = next(each for each in splits if 3 <= len(each) <= 10)
    groups = ["out" if row in clade else "in" for row in range(20)]
    document = with_view(matrix_document(metric_of(splits, 20), groups=groups), "tree", outgroup="out")
    assert clade in root_sides(tree_of(document))
    scattered = matrix_document(metric_of(splits, 20), groups=["out", "in"] * 10)
    assert "not one clade" in tree_notes(with_view(scattered, "tree", outgroup="out"))[0].text


def test_several_names_make_one_outgroup_unless_they_are_one_name():
    document = matrix_document(metric_of(dict.fromkeys([(0,), (1,), (2,), (3,), (4,), (0, 1), (3, 4)], 1), 5))
    document = document.changed(names=("a", "b", "a, b", "d", "e"))
    for text, outgroup in {"d, E": {3, 4}, "a; b": {0, 1}, "a, b": {2}}.items():
        assert root_sides(tree_of(with_view(document, "tree", outgroup=text)))[0] == outgroup
    with pytest.raises(UserError, match="“z” is not among"):
        tree_of(with_view(document, "tree", outgroup="d, z"))


def test_an_unknown_outgroup_is_refused_with_a_suggestion():
    document = matrix_document(cloud(4), names=["Basque", "Czech", "Danish", "Dutch"])
    with pytest.raises(UserError, match=r"“Bask” is not among the items. Did you mean “Basque”"):
        tree_of(with_view(document, "tree", outgroup="Bask"))


def test_a_subset_has_its_own_tree_even_without_the_outgroup():
    document = with_view(matrix_document(cloud(9)), "tree", outgroup="item0").inside(as_rows([2, 3, 5, 8]))
    assert sorted(tree_of(document).leaves) == [2, 3, 5, 8]
    assert "midpoint, since “item0” is not in it" in tree_notes(document)[0].text


def test_the_tree_is_joined_once_and_heeds_cancel():
    def cancel(*_):
        raise Cancelled

    document = matrix_document(cloud(30))
    with watched(cancel), pytest.raises(Cancelled):
        tree_of(document)
    tree = tree_of(document)
    with watched(cancel):
        assert tree_of(document.moved(np.ones((30, 3)))) is tree
        assert tree_of(with_view(document, "tree", outgroup="item3")).leaves[0] == 3


def test_an_outgroup_of_names_that_hold_semicolons_is_given_a_name_a_line():
    names = [f"protein {row}; partial" for row in range(6)]
    points = np.array([0, 1, 3, 7, 20, 22.0])
    document = matrix_document(np.abs(points - points[:, None]), names=names)
    rooted = with_view(document, "tree", outgroup="\n".join(names[:2]))
    assert tree_of(rooted).clade(1).tolist() in ([0, 1], [1, 0])
