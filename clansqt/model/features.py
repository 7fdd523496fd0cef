"""Tables of languages × features or characters."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np

from clansqt.model.arrays import Rows, as_rows
from clansqt.model.attributes import Attribute
from clansqt.model.cells import GAPS, coded_loosely
from clansqt.model.dataset import Dataset

MOST_FEATURE_ATTRIBUTES = 500
_GAPS = GAPS | {"unknown", "Unknown", "nan", "na"}
_TICKS = {"x", "X", "×", "+", "✓", "✔", "1", "yes", "Yes"}
_DASHES = {"-", "–", "—", "−"}


@dataclass(frozen=True, eq=False, kw_only=True)
class FeatureTable(Dataset):
    features: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    """The names of each feature's values."""
    values: Rows
    """(languages, features): a place in the feature's states, or -1."""
    of_characters: bool = False
    """A phylogenetic character matrix, whose columns count equally."""

    @property
    def measures(self) -> tuple[str, ...]:
        weighted = ("features", "features-sum")
        return ("cognates", *weighted) if self.of_characters else (*weighted, "cognates")

    @property
    def summary(self) -> str:
        columns = f"{len(self.features):,} {'characters' if self.of_characters else 'features'}"
        return f"{len(self.names):,} languages, {columns}, {np.count_nonzero(self.values >= 0):,} values"

    def with_features_as_attributes(self) -> "FeatureTable":
        """So that the map can be grouped by a feature, unless there are too many to choose from."""
        if len(self.features) > MOST_FEATURE_ATTRIBUTES:
            return self
        taken = {each.name for each in self.attributes}
        columns = {
            name: Attribute(name, np.array([*states, ""], dtype=object)[values])
            for name, states, values in zip(self.features, self.states, self.values.T, strict=True)
            if name not in taken
        }
        return replace(self, attributes=(*self.attributes, *columns.values()))


def feature_table(
    names: Sequence[str],
    features: Sequence[str],
    columns: Sequence[Sequence[str]],
    attributes: Sequence[Attribute] = (),
) -> FeatureTable:
    """From a spreadsheet's columns, one a feature."""
    labelled = [coded_loosely(column) for column in columns]
    gaps = _gaps_among({label for labels, _ in labelled for label in labels})
    states = []
    values = np.empty((len(names), len(features)), dtype=np.int32)
    for feature, (labels, codes) in enumerate(labelled):
        places: dict[str, int] = {}
        known = [-1 if label in gaps else places.setdefault(_plain(label), len(places)) for label in labels]
        values[:, feature] = as_rows(known)[codes]
        states.append(tuple(places))
    return FeatureTable(
        names=tuple(names),
        attributes=tuple(attributes),
        features=tuple(features),
        states=tuple(states),
        values=values,
    ).with_features_as_attributes()


def _gaps_among(labels: Set[str]) -> Set[str]:
    """Beside `+` a dash means absent. So does an empty cell in a table that has nothing but ticks."""
    if "+" in labels and not _DASHES.isdisjoint(labels):
        return _GAPS - _DASHES
    return _GAPS - _DASHES - {""} if set() < labels - _GAPS <= _TICKS else _GAPS


def _plain(label: str) -> str:
    """One spelling for 1 and 1.0, and one for absence."""
    if label[-2:] in (".0", ",0") and label[:-2].isdecimal():
        return label[:-2]
    return "-" if label in _DASHES or not label else label
