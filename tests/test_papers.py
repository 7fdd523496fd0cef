"""What the manual's page on the papers claims."""

import numpy as np
import pytest

from clansqt.analysis.distances import as_square, distances_of
from clansqt.analysis.networks import network_of
from clansqt.analysis.separation import separation_of
from clansqt.analysis.time_series import time_series_of
from clansqt.analysis.trees import tree_of
from clansqt.workflows.opening import open_document
from clansqt.workflows.views import with_view


def closest(document):
    square = as_square(distances_of(document).condensed, document.size)
    np.fill_diagonal(square, np.inf)
    return square.argmin(axis=1)


@pytest.mark.parametrize(
    ("path", "choices"),
    [
        ("cognates/dyen/iedata-with-intro.txt", {}),
        ("asjp/listss13.txt.xz", {"where": {"Family": "IE"}, "group_by": "Genus"}),
    ],
)
def test_the_closest_language_is_of_the_same_branch(data, path, choices):
    document = open_document(data / path, **choices)
    nearest = closest(document)
    assert all(np.isin(nearest[each.rows], each.rows).all() for each in document.groups.groups if len(each.rows) >= 3)


def test_the_fit_and_the_families_of_wals(data):
    document = open_document(data / "wals", measure="features-sum", top=133, group_by="Family")
    assert network_of(document).fit == pytest.approx(0.992, abs=5e-4)
    assert separation_of(document).ratio == pytest.approx(0.80, abs=5e-3)


@pytest.mark.parametrize(("measure", "misplaced"), [("digrams", ["Breton"]), ("odds", ["Breton", "English"])])
def test_but_for_the_misplaced_languages_each_branch_is_a_clade(data, measure, misplaced):
    document = with_view(open_document(data / "udhr", measure=measure, group_by="branch"), "tree", outgroup="Basque")
    tree = tree_of(document)

    def all_are_clades(without):
        rows = {document.names.index(name) for name in without}
        clades = [set(tree.clade(node)) - rows for node in range(len(tree.parents))]
        return all(set(group.rows) - rows in clades for group in document.groups.groups)

    assert all_are_clades(misplaced)
    assert not any(all_are_clades(set(misplaced) - {name}) for name in misplaced)


@pytest.mark.parametrize(
    ("measure", "ratio", "ranges"),
    [("digrams", 0.40, [0.023, 0.036, 0.071, 0.086]), ("odds", 0.67, [0.34, 0.72, 0.52, 1.09])],
)
def test_the_romance_texts_part_by_language_and_by_date(data, measure, ratio, ranges):
    document = open_document(data / "romance", measure=measure, group_by="language")
    test, series = separation_of(document), time_series_of(document)
    assert test.ratio == pytest.approx(ratio, abs=5e-3) and test.p < 0.0001
    latin = series.distances[(series.years < 1000) & (series.rows != series.reference)]
    later = series.distances[series.years > 1000]
    assert [latin.min(), latin.max(), later.min(), later.max()] == pytest.approx(ranges, rel=0.02)
