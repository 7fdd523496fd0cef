"""ASJP's own distances: the normalised Levenshtein distance, plain (LDN) and divided (LDND)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from clansqt.measures.measure import Comparison, Evidence, Measure
from clansqt.measures.sample import Sample, times_drawn
from clansqt.measures.vocabulary import WordSettings, sounds_option, vocabulary_of
from clansqt.model.arrays import Rows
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
    from clansqt.measures.word_kernels import normalised_distances

    vocabulary = vocabulary_of(lists, rows, settings)
    weights = times_drawn(len(vocabulary.meanings), random)
    return vocabulary.comparison(Kind.DISTANCE, normalised_distances, weights, divided)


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
