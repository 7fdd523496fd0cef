import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.core.vectors import WIDTH
from clansqt.measures.alignment import pair
from clansqt.measures.alignment.coding import starts_of
from clansqt.measures.alignment.lanes import TAG_MASK
from clansqt.measures.alignment.pair import computed
from clansqt.measures.alignment.posteriors import CANDIDATES, FAR, REACH, Batches, Grid, expect_links
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.model.parallel import Bitext
from tests.support.gold_links import error_rate, gold_set
from tests.support.parallel_texts import bitext, meanings, reordered

SETTINGS = AlignerSettings()


def all_links(alignment):
    return {(id, *link) for verse, id in enumerate(alignment.bitext.ids) for link in alignment.links_of(verse)}


def plain_model_one(match, null):
    return match / (match.sum(axis=0) + null)


def plain_markov(match, null, jumps):
    """The chance that target j (a column) is linked to source i. State 0 is the start; NULL keeps the state."""
    sources, targets = match.shape
    distance = np.arange(1, sources + 2) - np.arange(sources + 1)[:, None]
    moves = np.where(np.abs(distance) <= REACH, jumps[np.clip(distance + REACH, 0, FAR)], jumps[FAR])
    moves = moves / moves.sum(axis=1, keepdims=True)
    linking = [np.pad(moves[:, :-1] * match[:, j], ((0, 0), (1, 0))) for j in range(targets)]
    before, after = [np.eye(sources + 1)[0]], [moves[:, -1]]
    for j in range(targets):
        before.append(before[-1] @ (linking[j] + null * np.eye(sources + 1)))
        after.insert(0, (linking[-1 - j] + null * np.eye(sources + 1)) @ after[0])
    chances = [before[j] @ linking[j] * after[j + 1] for j in range(targets)]
    return np.array(chances).T[1:] / (before[0] @ after[0])


@pytest.mark.parametrize("with_jumps", [False, True])
def test_the_likeliest_links_are_those_of_a_plain_forward_backward(with_jumps):
    random = np.random.default_rng(0)
    heights, widths = random.integers(1, 25, (2, 37))
    matches = [random.random(shape) ** 8 * 10 for shape in zip(heights, widths, strict=True)]
    cells = np.concatenate([*map(np.ravel, matches), np.zeros(25 + WIDTH)]).astype(np.float32)
    rows, candidates = np.arange(heights.sum(), dtype=np.int32), np.zeros((heights.sum(), CANDIDATES), np.float32)
    grid = Grid(cells, starts_of(np.repeat(widths, heights)), rows, starts_of(heights), starts_of(widths), candidates)
    jumps = random.uniform(0.02, 1, (2 * with_jumps, FAR + 1)).astype(np.float32)
    jumps[:, FAR] = 0.01
    expect_links(grid, Batches.of(heights, widths), 0.1, jumps, np.zeros((0, FAR + 1)))
    for match, found in zip(matches, np.split(candidates[:, 0], np.cumsum(heights)), strict=False):
        if with_jumps:
            expected = plain_markov(match, 0.1, jumps[0]) * plain_markov(match.T, 0.1, jumps[1]).T
        else:
            expected = plain_model_one(match, 0.1) * plain_model_one(match.T, 0.1).T
        assert found == pytest.approx(expected.max(axis=1), rel=1e-3, abs=1e-6)
        clear = found > 1e-4
        assert (found.copy().view(np.int32) & TAG_MASK)[clear].tolist() == expected.argmax(axis=1)[clear].tolist()


@pytest.mark.parametrize("language", [0, 2, 20])
def test_true_links_are_found_in_any_word_order(language):
    """Language 20 runs backwards, which a preference for the diagonal would get wrong."""
    verses = meanings(400)
    texts = bitext(verses, 0, language)
    true = {
        (id, i, reordered(verse, language).index(meaning))
        for id, verse in zip(texts.ids, verses, strict=True)
        for i, meaning in enumerate(verse)
    }
    assert len(all_links(computed(texts, SETTINGS)) ^ true) < 0.02 * len(true)


@pytest.mark.parametrize(("verses", "words"), [(25, 25), (60, 300)])
def test_few_or_long_verses_are_linked_too(verses, words):
    sentences = (2000 ** np.random.default_rng(0).random((verses, words))).astype(int).tolist()
    assert computed(bitext(sentences, 0, 1), SETTINGS).score.edits > 0.9


def test_the_order_of_the_texts_and_of_their_verses_changes_nothing():
    texts = bitext(meanings(100))
    expected = all_links(computed(texts, SETTINGS))
    assert all_links(computed(texts.only(range(99, -1, -1)), SETTINGS)) == expected
    swapped = computed(Bitext(texts.ids, texts.second, texts.first), SETTINGS)
    assert {(id, j, i) for id, i, j in all_links(swapped)} == expected


def test_links_stay_inside_verses_of_any_shape():
    random = np.random.default_rng(0)
    for _ in range(25):
        count, vocabulary = random.integers(1, 40), random.choice([1, 3, 1000])
        lengths = random.choice([1, 2, 15, 16, 17, 33, 500], (2, count), p=[0.3, 0.2, 0.1, 0.1, 0.1, 0.19, 0.01])
        sides = [[list(map(str, random.integers(vocabulary, size=each))) for each in side] for side in lengths]
        alignment = computed(Bitext(list(map(str, range(count))), *sides), AlignerSettings(longest_verse=500))
        assert all(i < lengths[0, int(id)] and j < lengths[1, int(id)] for id, i, j in all_links(alignment))
        assert 0 <= alignment.score.bigrams <= 1


def test_overlong_verses_are_skipped_and_named():
    ids, first, second = bitext(meanings(20))
    alignment = computed(Bitext([*ids, "LONG.1.1"], [*first, ["a"] * 100_000], [*second, ["b"] * 100_000]), SETTINGS)
    assert (alignment.bitext.ids, alignment.overlong) == (ids, ["LONG.1.1"])


def test_texts_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(pair, "MAX_WORD_PAIRS", 100)
    with pytest.raises(UserError, match="more than the limit of 100"):
        computed(bitext(meanings(20)), SETTINGS)


@pytest.mark.parametrize(("name", "most"), [("enfr", 0.16), ("roen", 0.39)])
def test_errors_against_held_out_gold_links(data, name, most):
    texts, gold = gold_set(data, name)
    assert error_rate(computed(texts, SETTINGS), gold, held_out=True) <= most
