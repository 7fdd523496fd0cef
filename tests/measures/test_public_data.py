"""Values from a separate implementation, and how well the default maps show the known classes."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from clansqt.measures.lexical.vocabulary import vocabulary_of
from clansqt.workflows.layout import settle
from clansqt.workflows.opening import make_recipe, open_document, plan_for, source_for

IE_COR = "cognates/iecor/cldf-metadata.json"
DYEN = "cognates/dyen/iedata-with-intro.txt"
WALS = "wals/StructureDataset-metadata.json"
ASJP_IE = "asjp/listss18_indo_european.txt"


def value(document, first, second):
    return document.pairs.value(document.names.index(first), document.names.index(second))


def map_distances(document):
    return squareform(pdist(settle(document, seed=0).positions)) + np.diag(np.full(document.size, np.inf))


def accuracy(document, column):
    """The share of items, in classes of three or more, whose nearest neighbour is of their own class."""
    labels = np.array(document.attribute(column).texts())
    sizes = Counter(labels)
    counted = np.array([bool(label) and sizes[label] >= 3 for label in labels])
    return (labels[map_distances(document).argmin(axis=1)] == labels)[counted].mean()


def test_ie_cor(data):
    document = open_document(data / IE_COR)
    assert round(value(document, "English", "German"), 6) == 0.441176
    assert round(value(document, "English", "French"), 6) == 0.8
    assert accuracy(document, "Clade") >= 0.99 - 0.03


@pytest.mark.parametrize(("path", "expected"), [(DYEN, 0.422), ("cognates/dyen/cldf", 0.437)])
def test_dyen_kruskal_black(data, path, expected):
    assert round(value(open_document(data / path), "English ST", "German ST"), 3) == expected


def test_the_branches_that_the_paper_names_are_separate_clusters(data):
    document = open_document(data / DYEN)
    assert accuracy(document, "Branch") >= 0.95
    # At the default cutoff Romani, Sinhalese and Ossetic have no link, and Pashto none to the rest of Iranian.
    distances = map_distances(document.changed(rule=replace(document.rule, cutoff=0.75)))
    for name in ("Albanian", "Germanic", "Greek", "Indo-Aryan", "Iranian", "Romance", "Slavic"):
        inside = document.attribute("Branch").values == name
        assert minimum_spanning_tree(distances[inside][:, inside]).max() < distances[inside][:, ~inside].min(), name


def test_wals(data):
    best = open_document(data / WALS, top=133)
    assert accuracy(best, "83A") >= 0.8 - 0.03
    document = open_document(data / WALS)
    assert document.size == 214
    others = sorted(set(document.names) - {"English"}, key=lambda name: value(document, "English", name))
    assert others[:5] == ["Italian", "Romanian", "Bulgarian", "Russian", "Dutch"]


def test_asjp_indo_european(data):
    document = open_document(data / ASJP_IE, all_kinds=True)
    assert document.size == 350
    assert round(value(document, "ENGLISH", "DUTCH"), 6) == 101.897426
    assert round(value(document, "SPANISH", "ITALIAN"), 6) == 101.996532
    assert round(value(document, "ENGLISH", "HINDI"), 6) == 51.213644
    assert accuracy(document, "Genus") >= 0.98 - 0.03


def test_asjp_as_text_and_as_a_table(data):
    vocabularies = []
    for path in ("asjp/listss18.txt.xz", "asjp/listss18_formatted.tab.xz"):
        recipe = make_recipe(data / path, all_kinds=True)
        plan = plan_for(source_for(recipe).reading.content, recipe)
        vocabulary = vocabulary_of(plan.dataset, plan.rows, replace(plan.settings, sounds="asjp"))
        words = np.array(vocabulary.distinct, dtype=object)[vocabulary.words].tolist()
        vocabularies.append({plan.dataset.names[row]: own for row, own in zip(vocabulary.rows, words, strict=True)})
    text, table = vocabularies
    assert len(text) == 6760
    # The published table has nothing but gaps in that row.
    assert [name for name in text.keys() | table.keys() if text.get(name) != table.get(name)] == ["HMONG_NJUA"]


@pytest.mark.parametrize(("measure", "expected", "least"), [("digrams", 0.051666, 0.95), ("odds", 0.371059, 0.85)])
def test_udhr(data, measure, expected, least):
    document = open_document(data / "udhr", measure=measure)
    assert round(value(document, "Spanish", "Portuguese"), 6) == expected
    assert accuracy(document, "branch") >= least - 0.03
