"""ASJP's own distances: the normalised Levenshtein distance, plain (LDN) and divided (LDND)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from clansqt.measures.lexical.vocabulary import MOST_SOUNDS, Vocabulary, WordSettings, sounds_option, vocabulary_of
from clansqt.measures.measure import Comparison, Evidence, LazyMatrix, Measure
from clansqt.measures.sample import Counts, Sample, times_drawn
from clansqt.model.arrays import Floats, Rows
from clansqt.model.pairs import Kind
from clansqt.model.wordlists import WordLists


@dataclass(frozen=True)
class LevenshteinSettings(WordSettings):
    sounds: str = sounds_option("asjp")


def compare(
    divided: bool,
    lists: WordLists,
    rows: Rows,
    settings: LevenshteinSettings,
    random: np.random.Generator | None = None,
) -> Comparison:
    from clansqt.measures.lexical.word_kernels import divided_distances

    vocabulary = vocabulary_of(lists, rows, settings)
    weights = times_drawn(len(vocabulary.meanings), random)
    if divided:
        return vocabulary.comparison(Kind.DISTANCE, divided_distances, weights)
    matrix = LazyMatrix(len(vocabulary.rows), Kind.DISTANCE, partial(_mean_distances, vocabulary, weights))
    return Comparison(vocabulary.rows, matrix, vocabulary.notes)


def _mean_distances(vocabulary: Vocabulary, weights: Counts, start: int, stop: int, first: int) -> Floats:
    """LDN compares only words of one meaning, so it goes meaning by meaning."""
    from clansqt.measures.lexical.word_kernels import EDIT_UNIT, add_edits

    own, others = vocabulary.words[start:stop], vocabulary.words[first:]
    at_once = len(own) if vocabulary.spelling[2] <= MOST_SOUNDS else MOST_SOUNDS // int(vocabulary.lengths.max())
    parts = np.split(own, range(at_once, len(own), at_once))
    sums = [np.zeros((len(others), len(part))) for part in parts]
    for meaning in np.flatnonzero(weights):
        walk = vocabulary.walk(others[:, meaning])
        for part, part_sums in zip(parts, sums, strict=True):
            add_edits(part[:, meaning].copy(), vocabulary.spelling, *walk, weights[meaning], part_sums)
    with np.errstate(invalid="ignore"):
        return np.hstack(sums).T / ((own != 0) * (weights * EDIT_UNIT) @ (others != 0).T)


def evidence(
    divided: bool, lists: WordLists, rows: Rows, settings: LevenshteinSettings, first: int, second: int
) -> Evidence:
    vocabulary = vocabulary_of(lists, rows, settings)
    pair = [Sample(lists, vocabulary.rows).place_of(row) for row in (first, second)]
    shared, distances, longer, _ = vocabulary.word_pairs(*pair)
    columns = ("Meaning", lists.names[first], lists.names[second], "Edits", "Per sound")
    if not len(shared):
        return Evidence("They share no meaning.", columns, ())
    normalised = distances / longer
    own = np.diagonal(normalised)
    table = tuple(
        (
            vocabulary.meanings[shared[each]],
            *vocabulary.forms[pair, shared[each]],
            f"{distances[each, each]:.0f}",
            f"{own[each]:.2f}",
        )
        for each in np.argsort(own, kind="stable")
    )
    summary = f"Words of the same meaning differ by {own.mean():.3f} on average, over {len(shared)} meanings"
    if divided and len(shared) > 1:
        summary += f"; words of different meanings by {normalised[~np.eye(len(shared), dtype=bool)].mean():.3f}"
    return Evidence(f"{summary}. The closest come first.", columns, table)


def _measure(name: str, label: str, description: str, divided: bool) -> Measure:
    values = partial(compare, divided)
    return Measure(name, label, description, LevenshteinSettings, values, partial(evidence, divided), values)


MEASURES = (
    _measure("ldn", "Edit distance (LDN)", "The mean edits per sound between words of the same meaning.", False),
    _measure(
        "ldnd",
        "Edit distance against chance (LDND)",
        "LDN, divided by the same mean between words of different meanings.",
        True,
    ),
)
