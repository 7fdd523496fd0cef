"""All pairs of a set of translations: from the cache, from other aligners' files, or computed."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.measures.alignment.cache import PairCache, key_of
from clansqt.measures.alignment.coding import coded
from clansqt.measures.alignment.pair import FEW_VERSES, PairTasks, adopted, nothing_shared, score_pairs
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.measures.distributed import spread
from clansqt.measures.measure import Comparison
from clansqt.model.arrays import Rows, rows_of
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.model.parallel import ParallelTexts, Translation, translations_of
from clansqt.model.recipe import Note
from clansqt.model.texts import Texts
from clansqt.model.tokens import words_by_verse

MAX_TRANSLATIONS = 5000
_SCORE = np.dtype([("edits", "f8"), ("bigrams", "f8"), ("verses", "i4"), ("overlong", "i4")])
_UNKNOWN = -1

Scores = NDArray[np.void]
"""A square of `PairScore` records."""


def compare_translations(texts: Texts, rows: Rows, settings: AlignerSettings, measure: str) -> Comparison:
    """`measure` is "edits" or "bigrams"."""
    if len(rows) < 2:
        raise UserError("Comparing word order needs at least two translations. Open them together.")
    if len(rows) > MAX_TRANSLATIONS:
        raise UserError(f"{len(rows):,} translations are more than the limit of {MAX_TRANSLATIONS:,}.")
    translations = translations_of(texts, rows.tolist())
    scores = np.zeros((len(rows), len(rows)), _SCORE)
    scores["verses"] = _UNKNOWN * ~np.eye(len(rows), dtype=bool)
    notes = [*_adopt(texts, rows, settings, scores), *_compute(translations, settings, scores)]

    kept = rows_of(scores["verses"].sum(axis=1) > 0)
    if not len(kept):
        who = " and ".join(f"“{each.name}”" for each in translations) if len(rows) == 2 else "The texts"
        raise nothing_shared(who, bool(scores["overlong"].any()), settings)
    values = scores[measure][np.ix_(kept, kept)][np.triu_indices(len(kept), 1)]
    notes += _remarks([each.name for each in translations], scores, settings)
    return Comparison(rows[kept], PairMatrix(len(kept), Kind.SIMILARITY, values), tuple(notes))


def _adopt(texts: Texts, rows: Rows, settings: AlignerSettings, scores: Scores) -> list[Note]:
    outside = texts.outside_links if isinstance(texts, ParallelTexts) else {}
    places = {row: place for place, row in enumerate(rows.tolist())}
    pairs = [(first, second) for first, second in outside if first in places and second in places]
    for done, (first, second) in enumerate(pairs):
        report("Reading alignments", done, len(pairs))
        i, j = places[first], places[second]
        scores[i, j] = scores[j, i] = adopted(outside[first, second](), settings).score
    if not pairs:
        return []
    total = len(rows) * (len(rows) - 1) // 2
    text = f"Pairs whose links were read from files: {len(pairs):,} of {total:,}."
    if len(pairs) < total:
        text += " The built-in aligner did the others, and values from different aligners differ a little."
    return [Note(text, tuple(f"{texts.names[i]} – {texts.names[j]}" for i, j in pairs))]


def _compute(translations: Sequence[Translation], settings: AlignerSettings, scores: Scores) -> list[Note]:
    """Fill in the unknown scores."""
    cache = PairCache()
    keys: list[str] = []
    for translation in translations:
        report("Looking for finished pairs", len(keys), 2 * len(translations))
        keys.append(key_of(translation, settings))
    for i, key in enumerate(keys):
        report("Looking for finished pairs", len(keys) + i, 2 * len(keys))
        partners = cache.partners(key)
        for j in np.flatnonzero(scores["verses"][i] == _UNKNOWN).tolist():
            if score := partners.get(keys[j]):
                scores[i, j] = scores[j, i] = score

    pairs = np.argwhere(np.triu(scores["verses"] == _UNKNOWN)).astype(np.int32)
    needed, texts = np.unique(pairs).tolist(), {}
    for done, row in enumerate(needed):
        report("Splitting the texts into words", done, len(needed))
        texts[row] = coded(words_by_verse(translations[row]).items(), settings.stem_letters)
    # Very many pairs go several to a task, so that one scheduler can feed hundreds of cores.
    block = min(1 + len(pairs) // 20_000, 8)
    blocks = spread("Aligning translations", len(pairs), block, score_pairs, PairTasks(texts, pairs, settings))
    for score, (i, j) in zip(chain.from_iterable(blocks), pairs, strict=True):
        scores[i, j] = scores[j, i] = score
        cache.add(keys[i], keys[j], score)
    if cache.problem:
        return [Note(f"The finished pairs could not be kept for next time: {cache.problem}.")]
    return []


def _remarks(names: Sequence[str], scores: Scores, settings: AlignerSettings) -> list[Note]:
    def pairs_where(mask: NDArray[np.bool_]) -> tuple[str, ...]:
        return tuple(f"{names[i]} – {names[j]}" for i, j in np.argwhere(np.triu(mask, 1))[:1000])

    verses = scores["verses"]
    kept = verses.sum(axis=1) > 0
    remarks = {
        "Texts that share no verses with any other are left out.": tuple(names[row] for row in rows_of(~kept)),
        "Pairs that share no verses have no value.": pairs_where((verses == 0) & kept & kept[:, None]),
        f"Pairs that share fewer than {FEW_VERSES} verses have unreliable values.": pairs_where(
            (verses > 0) & (verses < FEW_VERSES)
        ),
        f"Verses of more than {settings.longest_verse} words were skipped, "
        f"at most {scores['overlong'].max():,} in a pair.": pairs_where(scores["overlong"] > 0),
    }
    return [Note(text, items) for text, items in remarks.items() if items]
