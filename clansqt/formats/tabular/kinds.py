"""Whether numbers are distances, similarities or E-values. A wrong guess would turn the map inside out."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.formats.tabular.cells import folded
from clansqt.model.arrays import Floats
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Note

HEADINGS = {kind: str(kind) for kind in Kind} | {Kind.SCORE: "alignment_score"}
"""What clansqt writes. A bare "score" could run either way."""

_NAMED = {
    Kind.DISTANCE: r"dist|.*distances?(matrix)?|.*dissimilarit(y|ies)|rmsd|ldnd?|distanz|abstand|distancia",
    Kind.SIMILARITY: r".*similarit(y|ies)(matrix)?|(percent|%)?(seq|sequence)?identity|[pf]ident|.*tmscore"
    r"|ähnlichkeit|similarité|similitude?|(percent|%)?sharedcognates",
    Kind.EVALUE: r"[ep]val(ue)?s?",
    Kind.SCORE: r"(bit|alignment)scores?|bits",
    Kind.ATTRACTION: r"att|attractions?",
}
_TRANSFORMED = re.compile(r"(?i)^-|\b1\s*[-−–/]|inv|neg|minus|recip|compl|exp\b|rank|dist.*simil|simil.*dist")
_UNIT = re.compile(r"(?<=\w)\s+[(\[].*[)\]]$")
_CLOSENESS = re.compile(
    r"(?i)(?<!dis)simil|ähnlich|gemeinsam|identit|shared|correlat|intelligib|adjacen|affinit|occurrence"
)
_ANSWERS: dict[object, str] = {
    Kind.DISTANCE: "Distances: smaller is closer",
    Kind.SIMILARITY: "Similarities: larger is closer",
    Kind.EVALUE: "E-values: 1e-50 is closer than 1e-5",
}
_REASONS = {
    Kind.DISTANCE: "distances, since each item's value with itself is 0",
    Kind.SIMILARITY: "similarities, since each item's value with itself is the largest",
}
_SAMPLE = 100_000
_PROFILED_ITEMS = 150


@dataclass(frozen=True)
class Clues:
    chosen: Kind | None
    """The user's word."""
    stated: Kind | None = None
    """The format's or the heading's."""
    captions: str = ""
    """Titles and names, which can raise a doubt but settle nothing."""

    def decide(self, shown: Kind | None, path: Path | None) -> tuple[Kind, list[Note]]:
        """`shown` is what the diagonal says. A diagonal of zeros is weak, since scripts also blank it so."""
        if self.chosen:
            return self.chosen, []
        if self.stated and not (self.stated is Kind.DISTANCE and shown is Kind.SIMILARITY):
            return self.stated, []
        if shown and not self.stated and not (shown is Kind.DISTANCE and _CLOSENESS.search(self.captions)):
            return shown, [Note(f"The values were read as {_REASONS[shown]}.")]
        question = "The file does not say for certain what its numbers are."
        advice = "Add --values distance, --values similarity or --values evalue."
        raise Question(question, path, "values", _ANSWERS, advice)


def kind_named(heading: str) -> Kind | None:
    if _TRANSFORMED.search(heading):
        return None
    key = folded(_UNIT.sub("", heading))
    return next((kind for kind, names in _NAMED.items() if re.fullmatch(names, key)), None)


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


def behaves_as_similarity(square: Floats) -> bool:
    """Close items have alike rows. Is it the large values that go with alike rows, beyond chance?"""
    step = -(-len(square) // _PROFILED_ITEMS)
    values = np.fmax(square[::step, ::step], square[::step, ::step].T)
    known = np.triu(np.isfinite(values), 1)
    if not known.any() or not (spread := np.ptp(values[known])):
        return False
    centred = np.where(known | known.T, (values - values[known].mean()) / spread, 0)
    products = centred @ centred.T
    # The two items' own columns hold their value, and would correlate with it whatever it means.
    unlikeness = products.diagonal()[:, None] + products.diagonal() - 2 * products - 2 * centred**2
    own, other = centred[known], np.sqrt(np.abs(unlikeness[known]))
    other -= other.mean()
    least = max(0.45, 4 / np.sqrt(len(own)))
    return bool(own @ other < -least * np.linalg.norm(own) * np.linalg.norm(other) - 1e-6)


def check_values(kind: Kind | None, values: Floats, path: Path | None) -> None:
    lowest = np.fmin.reduce(values, initial=np.inf)
    if lowest == np.inf:
        raise UserError("There is no value for any pair of items.", path)
    if kind is Kind.EVALUE and lowest < 0:
        advice = "Logarithms of E-values are distances, and their negatives are similarities."
        raise UserError(f"E-values cannot be negative, but one is {lowest:g}. {advice}", path)


def _sample(values: Floats) -> Floats:
    # An odd step does not fall in with the rows of a matrix.
    sample = values[:: len(values) // _SAMPLE | 1]
    return sample[np.isfinite(sample)]
