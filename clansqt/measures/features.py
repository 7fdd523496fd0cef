"""Weighted feature distance (Buch, Erschler, Jäger & Lupas §3.2)."""

import math
import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.limits import check_cells
from clansqt.core.settings import Settings, option
from clansqt.measures.measure import Comparison, Evidence, LazyMatrix, Measure
from clansqt.measures.sample import Sample, times_drawn
from clansqt.model.arrays import Floats, Rows, as_rows, mask_of, starts_of
from clansqt.model.attributes import Attribute, find_attribute
from clansqt.model.cells import GAPS, coded_loosely
from clansqt.model.features import FeatureTable
from clansqt.model.pairs import Kind

_FAMILY = re.compile(
    r"(?:language|sprach|wals|top)?[ _.]?famil(?:y|ie|ia|le)(?:[ _.]?(?:name|id))?|семья", re.IGNORECASE
)


@dataclass(frozen=True)
class FeatureSettings(Settings):
    top: int | None = option(
        None, "Best attested", "Keep this many of the best-attested languages.", of=int, limits=(2, 1e7)
    )
    min_features: int | None = option(
        None,
        "Least features",
        "Leave out languages with fewer features. Automatic is half as many as the best-attested one has.",
        of=int,
        limits=(0, 1e7),
    )
    min_shared: int | None = option(
        None,
        "Least shared features",
        "Pairs that share fewer features get no value. Automatic is 10, or half of a small table's.",
        of=int,
        limits=(0, 1e7),
    )
    family: str | None = option(
        None,
        "Family column",
        "A feature weighs as much as it tells about this column. Automatic is “Family”.",
        of=str,
        control="attribute",
    )
    weighted: bool = option(True, "Weigh features", "Weigh features by family; otherwise all count equally.")


def differing(values: Rows, weights: Floats, least_shared: int, as_share: bool) -> LazyMatrix:
    """The weight of the features that two rows of `values` both have and differ in."""
    # On this grid every sum is exact, so equal rows give 0 and the order of terms does not matter.
    grid = 2.0 ** (math.frexp(weights.sum())[1] - 52)
    weights = np.rint(weights / grid) * grid
    known = (values >= 0).astype(float)
    languages, features = np.nonzero(known)
    firsts = starts_of(values.max(axis=0) + 1)
    states = firsts[features] + values[languages, features]
    is_shared = np.bincount(states, minlength=firsts[-1]) > 1
    check_cells(len(values), columns := int(is_shared.sum()), "values of features")
    has = np.zeros((len(values), columns))
    shared = is_shared[states]
    has[languages[shared], (np.cumsum(is_shared) - 1)[states[shared]]] = 1
    state_weights = np.repeat(weights, np.diff(firsts))[is_shared]
    counted = known.astype(np.float32)

    def block(start: int, stop: int, first: int) -> Floats:
        both = (known[start:stop] * weights) @ known[first:].T
        distances = both - (has[start:stop] * state_weights) @ has[first:].T
        if as_share:
            with np.errstate(invalid="ignore"):
                distances /= both
        distances[counted[start:stop] @ counted[first:].T < max(least_shared, 1)] = np.nan
        own = np.arange(max(start, first), stop)
        distances[own - start, own - first] = 0
        return distances

    return LazyMatrix(len(values), Kind.DISTANCE, block)


def differences(table: FeatureTable, weights: Floats, first: int, second: int) -> Evidence:
    pair = table.values[[first, second]]
    shared = (pair >= 0).all(axis=0)
    differ = np.flatnonzero(shared & (pair[0] != pair[1]))
    summary = f"They differ in {len(differ):,} of the {shared.sum():,} features that both have"
    columns = ("Feature", table.names[first], table.names[second], "Weight")
    rows = tuple(
        (
            table.features[each],
            *(table.states[each][state] for state in pair[:, each]),
            f"{weights[each]:.3g}",
        )
        for each in differ[np.argsort(-weights[differ], kind="stable")]
    )
    if (weights == 1).all():
        return Evidence(f"{summary}.", columns[:-1], tuple(row[:-1] for row in rows))
    weighing = f"{weights[differ].sum():.2f} of {weights[shared].sum():.2f} bits"
    return Evidence(f"{summary}, weighing {weighing}. The heaviest come first.", columns, rows)


def mutual_information(values: Rows, families: Rows) -> Floats:
    """In bits, between each column and the family, over the rows that have a value in it."""
    languages, features = np.nonzero(values >= 0)
    sizes = np.bincount(features, minlength=values.shape[1])

    def entropy(labels: Rows) -> Floats:
        span = np.int64(labels.max(initial=0)) + 1
        keys, counts = np.unique(features * span + labels, return_counts=True)
        shares = counts / sizes[keys // span]
        return np.bincount(keys // span, -shares * np.log2(shares), len(sizes)).astype(float)

    state, family = values[languages, features], families[languages]
    information = entropy(state) + entropy(family) - entropy(state * (np.int64(families.max()) + 1) + family)
    return np.where(information > 1e-12, information, 0)


def _weighed(table: FeatureTable, rows: Rows, settings: FeatureSettings) -> tuple[Sample, Floats]:
    sample = _well_attested(table, rows, settings)
    equal = np.ones(len(table.features))
    column = _family_column(table, settings.family)
    if not settings.weighted:
        return sample, equal
    labels, families = coded_loosely(column.take(sample.rows).texts() if column else [])
    alone = np.array([label in GAPS for label in labels], dtype=bool)[families]
    if alone.all():
        return sample.noting("No families are given, so all features count equally."), equal
    families = as_rows(np.where(alone, len(labels) + np.arange(len(alone)), families))
    weights = mutual_information(table.values[sample.rows], families)
    if not weights.any():
        return sample.noting("No feature tells these languages' families apart, so all count equally."), equal
    return sample, weights


def _family_column(table: FeatureTable, name: str | None) -> Attribute | None:
    if name is None:
        return next((each for each in table.attributes if _FAMILY.fullmatch(each.name)), None)
    if column := find_attribute(table.attributes, name):
        return column
    raise UserError(f"There is no column “{name}” to take the families from.")


def _well_attested(table: FeatureTable, rows: Rows, settings: FeatureSettings) -> Sample:
    counts = np.count_nonzero(table.values[rows] >= 0, axis=1)
    least = settings.min_features
    if least is None:
        least = 1 if settings.top else math.ceil(counts.max(initial=0) / 2)
    kept = counts >= (least := max(least, 1))
    too_few = f"languages with fewer than {least} features. “Least features” (--min-features) changes that."
    sample = Sample(table, rows).keeping(kept, too_few if least > 1 else "languages without any feature.")
    best = mask_of(as_rows(np.argsort(-counts[kept], kind="stable")[: settings.top]), len(sample.rows))
    return sample.keeping(best, f"languages that are not among the {settings.top} best attested.")


def compare(
    as_share: bool,
    table: FeatureTable,
    rows: Rows,
    settings: FeatureSettings,
    random: np.random.Generator | None = None,
) -> Comparison:
    sample, weights = _weighed(table, rows, settings)
    least = min(10, math.ceil(len(weights) / 2)) if settings.min_shared is None else settings.min_shared
    matrix = differing(table.values[sample.rows], weights * times_drawn(len(weights), random), least, as_share)
    return Comparison(sample.rows, matrix, sample.notes)


def evidence(table: FeatureTable, rows: Rows, settings: FeatureSettings, first: int, second: int) -> Evidence:
    return differences(table, _weighed(table, rows, settings)[1], first, second)


def _measure(name: str, label: str, description: str, as_share: bool) -> Measure:
    values = partial(compare, as_share)
    return Measure(name, label, description, FeatureSettings, values, evidence, values)


MEASURES = (
    _measure("features", "Differing features", "The weighted share of common features that differ.", True),
    _measure(
        "features-sum",
        "Differing features, summed",
        "The summed weight of differing features. Poorly described languages look close to everything.",
        False,
    ),
)
