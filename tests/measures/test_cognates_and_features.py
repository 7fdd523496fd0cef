import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from clansqt.core.errors import UserError
from tests.measures.making import compared, lists_of, table_of


def test_cognates_match_the_plain_definition():
    cells = np.random.default_rng(0).choice(["1", "2", "3", "1, 2", "2 3 4", "?"], (25, 12)).tolist()
    sets = [[set(cell.replace(",", "").split()) - {"?"} for cell in row] for row in cells]
    expected = [
        np.mean([not one & other for one, other in zip(*pair, strict=True) if one and other])
        for pair in combinations(sets, 2)
    ]
    np.testing.assert_allclose(compared("cognates", lists_of(cognates=cells))[1], expected)


@pytest.mark.parametrize(
    ("forms", "sets", "distance"),
    [
        pytest.param(["a", "b"], ["", "7"], 0.5, id="a form without a set is cognate with nothing"),
        pytest.param(["a", "b"], ["", ""], 0, id="unless its meaning was never judged"),
        pytest.param(["", "b"], ["", "7"], 0, id="a gap does not count"),
        pytest.param(["a", "b"], ["0", "7"], 0, id="0 is unjudged"),
        pytest.param(["a", "b"], ["7.0", "7"], 0, id="a spreadsheet's 7.0 is 7"),
        pytest.param(["a", "b"], ["-7", "7"], 0.5, id="a loan is not inherited"),
    ],
)
def test_what_counts_as_a_judgement(forms, sets, distance):
    lists = lists_of([["x", form] for form in forms], [["1", each] for each in sets])
    assert compared("cognates", lists)[1] == [distance]


def test_two_forms_without_a_set_are_not_cognate():
    assert compared("cognates", lists_of([["a"], ["b"], ["c"]], [[""], [""], ["1"]]))[1] == [1, 1, 1]


def test_loans_can_be_left_out():
    assert compared("cognates", lists_of(cognates=[["1", "-2"], ["1", "3"]]), loans=False)[1] == [0]


def test_a_pair_with_nothing_in_common_has_no_value():
    rows, values, notes = compared("cognates", lists_of(cognates=[["1", ""], ["", "1"], ["1", "2"], ["", ""]]))
    assert rows == [0, 1, 2]
    np.testing.assert_array_equal(values, [np.nan, 0, 1])
    assert notes[0].items == ("L3",)
    assert notes[1].text.startswith("1 of 3 pairs")


def test_characters_without_meanings_give_the_share_that_differs():
    assert compared("cognates", table_of(["0101?", "0111?", "?0010"]))[1] == pytest.approx([1 / 4, 1 / 3, 2 / 3])


def information(pairs):
    joint, values, families = Counter(pairs), *(Counter(each) for each in zip(*pairs, strict=True))
    size = len(pairs)
    return sum(
        n / size * math.log2(n * size / values[value] / families[family]) for (value, family), n in joint.items()
    )


def test_features_match_the_plain_definition():
    random = np.random.default_rng(1)
    rows = random.choice(list("abc?"), (30, 24)).tolist()
    families = random.choice(["A", "B", "C", ""], 30).tolist()
    own = [family or row for row, family in enumerate(families)]
    weights = [
        information([pair for pair in zip(column, own, strict=True) if pair[0] != "?"])
        for column in zip(*rows, strict=True)
    ]
    sums, shares = [], []
    for pair in combinations(rows, 2):
        both = [(weight, a != b) for weight, a, b in zip(weights, *pair, strict=True) if "?" not in (a, b)]
        sums.append(sum(weight for weight, differs in both if differs) if len(both) >= 10 else np.nan)
        shares.append(sums[-1] / sum(weight for weight, _ in both))
    table = table_of(rows, Family=families)
    assert np.isnan(sums).any()
    np.testing.assert_allclose(compared("features-sum", table)[1], sums)
    np.testing.assert_allclose(compared("features", table)[1], shares)


def test_without_families_features_count_equally():
    _, values, notes = compared("features-sum", table_of(["aaaa", "aabb", "abbb"]))
    assert values == [2, 3, 1]
    assert "count equally" in notes[0].text


def test_a_named_family_column_must_exist():
    with pytest.raises(UserError, match="no column “Stock”"):
        compared("features", table_of(["ab", "bb"]), family="Stock")


def test_poorly_described_languages_are_left_out():
    table = table_of(["aaaaaa", "bbb???", "aa????", "abbbb?"])
    assert compared("features", table)[0] == [0, 1, 3]
    assert compared("features", table, min_features=2)[0] == [0, 1, 2, 3]
    assert compared("features", table, top=2)[0] == [0, 3]


def test_a_small_table_needs_half_of_its_features_shared():
    table = table_of(["aaaa??", "??bbbb"])
    assert np.isnan(compared("features", table)[1]).all()
    assert compared("features", table, min_shared=2)[1] == [1]


def test_a_minus_is_a_value_beside_a_plus_and_else_a_gap():
    assert compared("features", table_of(["++", "+-"]))[1] == [0.5]
    assert compared("features", table_of(["aa", "a-"]))[1] == [0]


@pytest.mark.parametrize("heading", ["Family", "language family", "Family_name"])
def test_the_family_column_is_found_by_its_heading(heading):
    table = table_of(["aa", "ab", "ba", "bb"], Subfamily=list("XYXY"), **{heading: list("AABB")})
    assert compared("features-sum", table)[1] == [0, 1, 1, 1, 1, 0]
