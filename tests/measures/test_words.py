"""The word-list kernels against plain rapidfuzz and numpy."""

from itertools import combinations

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.measures.lexical import vocabulary
from tests.measures import scripts
from tests.measures.making import compared, lists_of, random_words


def expected(measure, words):
    lists = [{meaning: word for meaning, word in enumerate(own) if word} for own in words]
    reference = {
        "words": scripts.word_similarity,
        "ldn": lambda *pair: scripts.ldn_and_ldnd(*pair)[0],
        "ldnd": lambda *pair: scripts.ldn_and_ldnd(*pair)[1],
    }[measure]
    return [reference(*pair) for pair in combinations(lists, 2)]


@pytest.mark.parametrize("measure", ["words", "ldn", "ldnd"])
@pytest.mark.parametrize(
    ("languages", "meanings", "longest", "letters", "gaps"),
    [
        pytest.param(20, 40, 9, "aeptkmn", 0.1, id="usual"),
        pytest.param(12, 3, 2, "ap", 0.4, id="pairs that share nothing"),
        pytest.param(5, 64, 6, "apt", 0, id="a full vector"),
        pytest.param(5, 200, 7, "aeiptkmns", 0.2, id="counts beyond a byte"),
        pytest.param(6, 20, 64, "apt", 0.1, id="more ranks than a byte holds"),
        pytest.param(70, 2, 4, "apt", 0, id="several blocks"),
    ],
)
def test_values_match_the_plain_definition(measure, languages, meanings, longest, letters, gaps):
    words = random_words(languages, meanings, longest, letters, gaps)
    _, values, _ = compared(measure, lists_of(words), sounds="asjp", notation="asjp", coverage=0)
    np.testing.assert_allclose(values, expected(measure, words), atol=1e-9)


@pytest.mark.parametrize("measure", ["words", "ldnd"])
def test_lists_that_need_several_tables(measure, monkeypatch):
    monkeypatch.setattr(vocabulary, "_TABLE_BYTES", 300)
    words = random_words(11, 10)
    _, values, _ = compared(measure, lists_of(words), sounds="asjp", notation="asjp", coverage=0)
    np.testing.assert_allclose(values, expected(measure, words), atol=1e-9)


def test_ldn_with_more_languages_at_once_than_a_vector_holds():
    from clansqt.measures.registry import measure_named

    words, measure = random_words(70, 4, gaps=0), measure_named("ldn")
    settings = measure.settings(notation="asjp")
    square = measure.compare(lists_of(words), np.arange(70), settings).values.block(0, 70, 0)
    np.testing.assert_allclose(square[np.triu_indices(70, 1)], expected("ldn", words), atol=1e-9)


@pytest.mark.parametrize("measure", ["words", "ldn", "ldnd"])
def test_more_segments_in_all_than_a_byte_holds(measure):
    segments = [letter + mark for letter in "ptkbdgmnslrfvzxq" for mark in "ʰʱʲʳʴʵʶʷʸˀˁˠˡˢˣˤːˑʼ"]
    signs = [chr(0x4E00 + place) for place in range(len(segments))]
    words = random_words(16, 6, 40, signs, 0)
    spelt = [[word.translate(str.maketrans(dict(zip(signs, segments, strict=True)))) for word in own] for own in words]
    _, values, _ = compared(measure, lists_of(spelt), sounds="segments")
    np.testing.assert_allclose(values, expected(measure, words), atol=1e-9)


def test_only_the_first_form_counts_and_loans_can_be_left_out():
    lists = lists_of([["%pata, kuna", "mi"], ["kuna; pata", "mi"]])
    assert compared("ldn", lists)[1] == [pytest.approx(0.375)]
    assert compared("ldn", lists, loans=False)[1] == [0]


def test_lists_with_few_meanings_are_named_and_left_out():
    lists = lists_of([["pa"] * 10, ["ta"] * 7 + ["?"] * 3, ["ka"] * 6 + ["-"] * 4])
    rows, _, notes = compared("words", lists)
    assert rows == [0, 1]
    assert notes[-1].items == ("L2",)
    assert "fewer than 7 of the 10" in notes[-1].text
    assert compared("words", lists, coverage=60)[0] == [0, 1, 2]


def test_invented_and_reconstructed_lists_are_left_out_unless_asked_for():
    lists = lists_of([["pa"], ["ta"], ["ka"], ["ma"]], kind=["attested", "invented", "", "Reconstructed"])
    assert compared("words", lists)[0] == [0, 2]
    assert compared("words", lists, all_kinds=True)[0] == [0, 1, 2, 3]


def test_too_few_lists_is_an_error_that_says_why():
    with pytest.raises(UserError, match=r"Fewer than two.*--coverage"):
        compared("words", lists_of([["pa", "ta"], ["pa", ""]]))


def test_unknown_symbols_and_overlong_forms_are_told():
    _, _, notes = compared("words", lists_of([["pa§", "ta" * 40], ["pa", "ta"]]))
    assert [note.items for note in notes[1:]] == [("§ (U+00A7 SECTION SIGN)",), ("ta" * 40,)]
