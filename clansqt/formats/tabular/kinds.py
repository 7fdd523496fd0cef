"""Whether numbers are distances, similarities or E-values. A wrong guess would turn the map inside out."""

import re
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.formats.tabular.cells import folded
from clansqt.model.arrays import Floats
from clansqt.model.pairs import Kind

HEADINGS = {kind: str(kind) for kind in Kind} | {Kind.SCORE: "alignment_score"}
"""What clansqt writes. A bare "score" could run either way."""

_NAMED = {
    Kind.DISTANCE: r"dist|.*distances?|dissimilarit(y|ies)|rmsd|ldnd?",
    Kind.SIMILARITY: r"similarit(y|ies)|(percent|seq|sequence)?identity|[pf]ident|tmscore",
    Kind.EVALUE: r"[ep]val(ue)?s?",
    Kind.SCORE: r"(bit|alignment)scores?|bits",
    Kind.ATTRACTION: r"att|attractions?",
}
_ANSWERS: dict[object, str] = {
    Kind.DISTANCE: "Distances: smaller is closer",
    Kind.SIMILARITY: "Similarities: larger is closer",
    Kind.EVALUE: "E-values: 1e-50 is closer than 1e-5",
}
_SAMPLE = 100_000


def kind_named(heading: str) -> Kind | None:
    return next((kind for kind, names in _NAMED.items() if re.fullmatch(names, folded(heading))), None)


def look_like_evalues(values: Floats) -> bool:
    """Rounding leaves a few tiny distances too, but not many, and none this tiny."""
    positive = _sample(values)
    positive = positive[positive > 0]
    return bool(len(positive)) and bool(positive.min() < 1e-25 or np.mean(positive < 1e-5) > 0.15)


def kind_from_diagonal(diagonal: Floats, largest: Floats, values: Floats) -> Kind | None:
    """`largest` is each item's largest value with another item."""
    known, sample = ~np.isnan(diagonal), _sample(values)
    if known.mean() < 0.9 or not len(sample) or look_like_evalues(sample):
        return None
    diagonal, largest = diagonal[known], largest[known]
    if np.abs(diagonal).max() <= 1e-6 * np.abs(sample).max():
        # A network's adjacency matrix has a zero diagonal too, but there zero means "no link".
        is_sparse = np.mean(sample == 0) > (0.25 if len(sample) > 10 else 0.5)
        is_binary = bool(np.isin(sample, (0, 1)).all())
        return None if is_sparse or is_binary or sample.min() < -1e-6 else Kind.DISTANCE
    tops = np.mean(~(largest > diagonal + 1e-6 * np.abs(diagonal))) >= 0.9
    return Kind.SIMILARITY if tops and np.median(diagonal) > sample.mean() else None


def which_kind(path: Path) -> Question:
    question = "The file does not say for certain what its numbers are."
    advice = "Add --values distance, --values similarity or --values evalue."
    return Question(question, path, "values", _ANSWERS, advice)


def check_values(kind: Kind, values: Floats, path: Path) -> None:
    if np.isnan(values).all():
        raise UserError("The file has no value for any pair of items.", path)
    if kind is Kind.EVALUE and (lowest := np.nanmin(values)) < 0:
        advice = "Logarithms of E-values are distances, and their negatives are similarities."
        raise UserError(f"E-values cannot be negative, but one is {lowest:g}. {advice}", path)


def _sample(values: Floats) -> Floats:
    sample = values if len(values) <= _SAMPLE else values[~np.isnan(values)]
    sample = sample[:: len(sample) // _SAMPLE + 1]
    return sample[np.isfinite(sample)]
