"""How closely translations follow each other word by word (Buch et al., §5)."""

from functools import partial

import numpy as np

from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.measures.measure import Comparison, Evidence, Measure
from clansqt.model.arrays import Rows
from clansqt.model.texts import Texts


def _compare(measure: str, texts: Texts, rows: Rows, settings: AlignerSettings) -> Comparison:
    from clansqt.measures.alignment.corpus import compare_translations

    return compare_translations(texts, rows, settings, measure)


def _evidence(measure: str, texts: Texts, rows: Rows, settings: AlignerSettings, first: int, second: int) -> Evidence:
    from clansqt.measures.alignment.pair import alignment_of

    alignment = alignment_of(texts, first, second, settings)
    tally, ids = alignment.tally, alignment.bitext.ids
    counts = {"Words": tally.first_words + tally.second_words}
    if measure == "edits":
        scores = tally.edit_scores
        counts |= {"Unaligned": tally.unaligned, "Splits and merges": tally.splits, "Moves": tally.moves}
    else:
        scores = tally.bigram_scores
        counts |= {"Bigrams of the first": tally.first_bigrams, "Bigrams of the second": tally.second_bigrams}
    return Evidence(
        f"The mean over {len(ids):,} verses is {scores.mean():.3f}. The least similar come first.",
        ("Verse", "Similarity", *counts),
        tuple(
            (ids[verse], f"{scores[verse]:.3f}", *(str(column[verse]) for column in counts.values()))
            for verse in np.argsort(scores, kind="stable")
        ),
    )


MEASURES = tuple(
    Measure(
        f"alignment-{measure}",
        f"Word order ({measure})",
        description,
        AlignerSettings,
        partial(_compare, measure),
        partial(_evidence, measure),
        pair_by_pair=True,
    )
    for measure, description in {
        "edits": "How few words must be added, dropped, split, merged or moved between two translations.",
        "bigrams": "The share of neighbouring words that keep their order between two translations.",
    }.items()
)
