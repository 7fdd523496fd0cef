"""Word similarity (Buch, Erschler, Jäger & Lupas §4.1): how unlikely resemblances are by chance."""

from functools import cache
from typing import Any

import numpy as np

from clansqt.measures.lexical.vocabulary import WordSettings, vocabulary_of
from clansqt.measures.measure import Comparison, Evidence, Measure
from clansqt.measures.sample import Sample, times_drawn
from clansqt.model.arrays import Rows
from clansqt.model.pairs import Kind
from clansqt.model.wordlists import WordLists


def compare(
    lists: WordLists, rows: Rows, settings: WordSettings, random: np.random.Generator | None = None
) -> Comparison:
    from clansqt.measures.lexical.word_kernels import LOG_UNIT, word_similarities

    vocabulary = vocabulary_of(lists, rows, settings)
    size = len(vocabulary.meanings)
    logs = np.rint(np.log(np.arange(size * size + 1).clip(1)) / LOG_UNIT).astype(np.int64)
    ranks = _ranks(int(vocabulary.lengths.max()))
    return vocabulary.comparison(Kind.SIMILARITY, word_similarities, times_drawn(size, random), ranks, logs)


@cache
def _ranks(longest: int) -> Any:
    """[height, matches, summed length] to the rank of σ among those open to words up to that height."""
    matches, summed = np.indices((longest + 1, 2 * longest + 1))
    ranks = np.zeros((longest + 1, *matches.shape), dtype=np.int64)
    for height in range(1, longest + 1):
        possible = (matches > 0) & (matches <= height) & (2 * matches <= summed) & (summed <= height + longest)
        ranks[height][possible] = 1 + np.unique(matches[possible] / summed[possible], return_inverse=True)[1]
    return ranks


def evidence(lists: WordLists, rows: Rows, settings: WordSettings, first: int, second: int) -> Evidence:
    vocabulary = vocabulary_of(lists, rows, settings)
    pair = [Sample(lists, vocabulary.rows).place_of(row) for row in (first, second)]
    shared, distances, longer, summed = vocabulary.word_pairs(*pair)
    sigma = 2 * (longer - distances) / summed
    own = np.diagonal(sigma)
    chance = 1 - np.searchsorted(np.sort(sigma, axis=None), own) / max(sigma.size, 1)
    surprise = np.log(1 / chance)
    table = tuple(
        (
            vocabulary.meanings[shared[each]],
            *vocabulary.forms[pair, shared[each]],
            f"{surprise[each]:.2f}",
            f"{own[each]:.2f}",
            f"{chance[each]:.4f}",
        )
        for each in np.argsort(-surprise, kind="stable")
    )
    summary = f"{len(shared)} shared meanings add up to {surprise.sum():.2f}. The least likely matches come first."
    columns = ("Meaning", lists.names[first], lists.names[second], "Adds", "Similarity σ", "Chance p")
    return Evidence(summary if table else "They share no meaning.", columns, table)


MEASURES = (
    Measure(
        "words",
        "Word similarity",
        "How unlikely it is that words of the same meaning resemble each other by chance.",
        WordSettings,
        compare,
        evidence,
        compare,
    ),
)
