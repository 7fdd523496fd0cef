import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.pairs import Kind
from clansqt.workflows import selecting
from tests.support.documents import families, pair_list

NAMES = ["sp|P1|ONE first (a)", "sp|P12|TWO second", "Straße", "strasse"]


def test_search_is_literal_unless_a_pattern_is_asked_for():
    assert selecting.matching(NAMES, "(A)").tolist() == [0]
    assert selecting.matching(NAMES, "STRASSE").tolist() == [2, 3]
    assert selecting.matching(NAMES, "stra", match_case=True).tolist() == [3]
    assert selecting.matching(NAMES, r"p\d\d", pattern=True).tolist() == [1]


def test_a_broken_or_endless_pattern_is_explained():
    with pytest.raises(UserError, match="not a regular expression"):
        selecting.matching(NAMES, "(", pattern=True)
    with pytest.raises(UserError, match="too long"):
        selecting.matching(["a" * 80 + "!"], "(a|aa)+$", pattern=True)


def test_a_pasted_list_matches_whole_fields_and_reports_the_rest():
    rows, unmatched = selecting.listed(NAMES, [">p1 ", "", "Straße", "P2"])
    assert (rows.tolist(), unmatched) == ([0, 2], ["P2"])


def test_growing_follows_the_edges_within_the_scope():
    chain = Document(tuple("abcdef"), pair_list(6, Kind.SIMILARITY, [(i, i + 1, 1) for i in range(4)]))
    assert selecting.with_neighbours(chain, as_rows([1])).tolist() == [0, 1, 2]
    assert selecting.with_connected(chain, as_rows([1])).tolist() == [0, 1, 2, 3, 4]
    cut = selecting.leaving_out(chain, as_rows([1]))
    assert selecting.with_connected(cut, as_rows([4])).tolist() == [2, 3, 4]
    assert selecting.singletons(cut).tolist() == [0, 5]


def test_removing_items_keeps_everything_else_with_its_item():
    document = families().with_attributes(Attribute("row", np.arange(36.0))).inside(as_rows(range(6, 30)))
    smaller = selecting.without(document, as_rows(range(10)))
    assert smaller.names == document.names[10:]
    assert smaller.attribute("row").values.tolist() == list(range(10, 36))
    assert smaller.pairs.value(3, 5) == document.pairs.value(13, 15)
    assert smaller.groups.groups[0].rows.tolist() == [0, 1]
    assert smaller.rows.tolist() == list(range(20))
    np.testing.assert_array_equal(smaller.outside().positions, document.positions[10:])
    with pytest.raises(UserError, match="no items"):
        selecting.without(document, document.rows)
