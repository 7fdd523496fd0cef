from itertools import permutations

import numpy as np
import pytest

from clansqt.analysis.separation import separation_notes, separation_of
from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.model.groups import Group, GroupLook, GroupSet
from clansqt.workflows.opening import open_document
from clansqt.workflows.views import with_view
from tests.support.metrics import cloud, matrix_document


def plain_ratio(square, labels):
    same = np.equal.outer(labels, labels)
    return square[same & ~np.eye(len(square), dtype=bool)].mean() / square[~same].mean()


def test_the_shuffles_follow_the_exact_distribution():
    square, labels = cloud(7), list("aabbbac")
    exact = np.array([plain_ratio(square, each) for each in set(permutations(labels))])
    test = separation_of(matrix_document(square, groups=labels))
    assert test.ratio == pytest.approx(plain_ratio(square, labels))
    assert np.unique(test.shuffled.round(10)) == pytest.approx(np.unique(exact.round(10)))
    assert test.p == pytest.approx(np.mean(exact <= test.ratio + 1e-12), abs=0.02)


def test_a_shuffle_that_repeats_the_grouping_counts_as_at_least_as_low():
    points = np.array([0, 0.1, 0.3, 7, 7.2, 7.3])
    test = separation_of(matrix_document(np.abs(points - points[:, None]), groups=list("aaabbb")))
    assert test.p == pytest.approx(0.1, abs=0.01)


def test_ungrouped_items_are_left_out_and_named():
    square, labels = cloud(6), ["a", "", "b", "a", "b", "b"]
    document = matrix_document(square, groups=labels)
    kept = [0, 2, 3, 4, 5]
    assert separation_of(document).ratio == pytest.approx(plain_ratio(square[np.ix_(kept, kept)], list("ababb")))
    assert separation_notes(document)[-1].items == ("item1",)


def test_the_seed_decides_the_shuffles():
    def shuffled(seed):
        document = matrix_document(cloud(20), groups=list("ab") * 10)
        return separation_of(with_view(document, "separation", seed=seed, shuffles=300)).shuffled.tolist()

    assert shuffled(1) == shuffled(1) != shuffled(2)
    assert len(set(shuffled(1))) > 290


@pytest.mark.parametrize(
    ("groups", "message"), [(None, "there are none"), ("aaaa", "only one"), ("abcd", "a single item")]
)
def test_groups_that_cannot_be_compared(groups, message):
    with pytest.raises(UserError, match=message):
        separation_of(matrix_document(cloud(4), groups=groups))


def test_groups_without_any_distance_between_them():
    with pytest.raises(UserError, match="between the groups are zero"):
        separation_of(matrix_document([1, 0, 0, 0, 0, 2], groups="aabb"))


def test_romance_texts_are_separated_by_language(data):
    test = separation_of(open_document(data / "romance", group_by="language"))
    assert (test.items, test.groups, test.p) == (44, 5, 1 / 10_001)


def test_an_item_counts_for_the_group_that_it_shows():
    square, labels = cloud(8), list("aaaabbbb")
    document = matrix_document(square, groups=labels)
    hidden = (Group("Hidden", as_rows(rows), GroupLook(hidden=True)) for rows in ([0, 2, 4, 6], [1, 3, 5, 7]))
    document = document.regrouped(GroupSet(groups=(*hidden, *document.groups.groups)))
    assert separation_of(document).ratio == pytest.approx(plain_ratio(square, labels))


def test_p_is_written_as_a_bound_if_no_shuffle_does_as_well():
    points = np.append(np.arange(20), 100 + np.arange(20))
    test = separation_of(matrix_document(np.abs(points - points[:, None]), groups=["a"] * 20 + ["b"] * 20))
    assert test.p == 1 / 10_001 and test.verdict.endswith("p < 0.0001")
