import numpy as np
import pytest
from scipy.spatial.distance import pdist

from tests.measures.making import compared, texts_of
from tests.measures.scripts import digram_shares


def random_texts(count, length):
    random = np.random.default_rng(0)
    signs = list("aabcdeEßñЖщ水😀-.,1   \n\t\xa0\u0301")
    return ["".join(random.choice(signs, random.integers(length // 2, length))) for _ in range(count)]


def odds(shares):
    square = shares.reshape(27, 27)
    expected = np.outer(square.sum(axis=1), square.sum(axis=1))
    return np.divide(square, expected, out=np.zeros_like(square), where=expected > 0).ravel()


@pytest.mark.parametrize(("count", "length"), [(40, 60), (3, 100_000)])
@pytest.mark.parametrize("measure", ["digrams", "odds"])
@pytest.mark.parametrize("distance", ["frobenius", "mean"])
def test_values_match_the_plain_definition(measure, distance, count, length):
    texts = random_texts(count, length)
    signatures = [odds(each) if measure == "odds" else each for each in map(digram_shares, texts)]
    expected = pdist(signatures) if distance == "frobenius" else pdist(signatures, "cityblock") / 27**2
    np.testing.assert_allclose(compared(measure, texts_of(*texts), distance=distance)[1], expected, rtol=1e-9)


@pytest.mark.parametrize("alphabet", ["latin", "own"])
def test_case_punctuation_and_spacing_do_not_count(alphabet):
    texts = texts_of("élan vital", "  E\u0301lan,\r\n 1. VITAL! ")
    assert compared("digrams", texts, alphabet=alphabet)[1] == [0]


def test_the_own_alphabet_tells_letters_apart():
    texts = texts_of("ab да", "áb da")
    assert compared("digrams", texts)[1] == [0]
    # Of four digrams each, they share "b␣".
    assert compared("digrams", texts, alphabet="own")[1] == [pytest.approx(np.sqrt(6) / 4)]


@pytest.mark.parametrize("alphabet", ["latin", "own"])
def test_texts_without_letters_are_named_and_left_out(alphabet):
    rows, _, notes = compared("odds", texts_of("abc", "12 34", "", "bcd"), alphabet=alphabet)
    assert rows == [0, 3]
    assert notes[0].items == ("L1", "L2")
