"""The normalised Hamming distance between cognate judgements (Buch, Erschler, Jäger & Lupas §3.1)."""

from dataclasses import dataclass

import numpy as np

from clansqt.core.limits import check_cells
from clansqt.core.settings import Settings
from clansqt.measures.features import differences, differing
from clansqt.measures.lexical.vocabulary import loans_option
from clansqt.measures.measure import Comparison, Evidence, LazyMatrix, Measure
from clansqt.measures.sample import Counts, Sample, times_drawn
from clansqt.model.arrays import Floats, Rows, mask_of, places_of
from clansqt.model.cells import coded
from clansqt.model.features import FeatureTable
from clansqt.model.pairs import Kind
from clansqt.model.wordlists import UNIQUE, Entries, WordLists, ranges


@dataclass(frozen=True)
class CognateSettings(Settings):
    loans: bool = loans_option()


def compare(
    data: WordLists | FeatureTable,
    rows: Rows,
    settings: CognateSettings,
    random: np.random.Generator | None = None,
) -> Comparison:
    if isinstance(data, FeatureTable):
        has_any = data.values[rows].max(axis=1) >= 0
        sample = Sample(data, rows).keeping(has_any, "languages without a known character.")
        weights = times_drawn(len(data.features), random).astype(float)
        return Comparison(sample.rows, differing(data.values[sample.rows], weights, 1, True), sample.notes)
    judgements = _counted(data, settings)
    has_any = mask_of(judgements.language, len(data.names))[rows]
    sample = Sample(data, rows).keeping(has_any, "languages without a cognate judgement.")
    language = places_of(sample.rows, len(data.names))[judgements.language]
    judgements = judgements.take(language >= 0)
    in_use, meaning = np.unique(judgements.meaning, return_inverse=True)
    if unjudged := np.setdiff1d(data.forms.meaning, in_use).tolist():
        text = f"{len(unjudged):,} of the {len(data.meanings):,} meanings have no judgement, and do not count."
        sample = sample.noting(text, tuple(data.meanings[each] for each in unjudged))
    labels, label = coded(judgements.texts.tolist())
    if "0" in labels:
        sample = sample.noting("0 was taken as a cognate set like any other. Write ? where a meaning is unjudged.")
    sets = np.where(judgements.texts == UNIQUE, -1, meaning * len(labels) + label)
    matrix = _not_cognate(len(sample.rows), language[language >= 0], meaning, sets, times_drawn(len(in_use), random))
    return Comparison(sample.rows, matrix, sample.notes)


def _counted(lists: WordLists, settings: CognateSettings) -> Entries:
    return lists.judgements if settings.loans else lists.judgements.take(~lists.judgements.loan)


def _not_cognate(size: int, language: Rows, meaning: Counts, sets: Counts, weights: Counts) -> LazyMatrix:
    """Each judgement has a language, a meaning and a set, which is negative for "cognate with nothing"."""
    check_cells(size, len(weights), "meanings")
    times = weights.astype(np.float32)
    judged = np.zeros((size, len(weights)), dtype=np.float32)
    judged[language, meaning] = 1
    order = np.flatnonzero(sets >= 0)
    order = order[np.argsort(sets[order], kind="stable")]
    language, sets, cells = language[order], sets[order], (meaning * size + language)[order]
    # The members of a judgement's set are a run of `cells`.
    run_starts, run_ends = np.searchsorted(sets, sets, "left"), np.searchsorted(sets, sets, "right")
    own = np.split(np.argsort(language, kind="stable"), np.cumsum(np.bincount(language, minlength=size)))

    def block(start: int, stop: int, first: int) -> Floats:
        both = ((judged[start:stop] * times) @ judged[first:].T).astype(float)
        cognate = np.empty_like(both)
        for row in range(start, stop):
            shares = np.zeros((len(weights), size), dtype=np.float32)
            shares.ravel()[cells[ranges(run_starts[own[row]], run_ends[own[row]])]] = 1
            shares[:, row] = judged[row]
            cognate[row - start] = times @ shares[:, first:]
        with np.errstate(invalid="ignore"):
            return (both - cognate) / both

    return LazyMatrix(size, Kind.DISTANCE, block)


def evidence(
    data: WordLists | FeatureTable, rows: Rows, settings: CognateSettings, first: int, second: int
) -> Evidence:
    if isinstance(data, FeatureTable):
        return differences(data, np.ones(len(data.features)), first, second)
    sets = [_counted(data, settings).by_meaning(row) for row in (first, second)]
    forms = [data.forms.by_meaning(row) for row in (first, second)]
    table = []
    for meaning in sorted(sets[0].keys() & sets[1].keys()):
        shared = sorted(set(sets[0][meaning]) & set(sets[1][meaning]) - {UNIQUE})
        words = (", ".join(own.get(meaning) or of[meaning]) for own, of in zip(forms, sets, strict=True))
        table.append((data.meanings[meaning], *words, ", ".join(shared)))
    cognate = sum(bool(row[-1]) for row in table)
    return Evidence(
        f"They share a cognate in {cognate:,} of the {len(table):,} meanings judged in both.",
        ("Meaning", data.names[first], data.names[second], "Shared set"),
        tuple(sorted(table, key=lambda row: not row[-1])),
    )


MEASURES = (
    Measure(
        "cognates",
        "Cognates not shared",
        "The share of meanings in which two languages have no cognate in common, or of differing characters.",
        CognateSettings,
        compare,
        evidence,
        compare,
    ),
)
