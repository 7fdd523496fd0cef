"""Small documents made for tests."""

import numpy as np

from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.groups import groups_by_label
from clansqt.model.pairs import Kind, PairList


def pair_list(size, kind, triples, **options):
    first, second, values = zip(*triples, strict=True) if triples else ((), (), ())
    return PairList(size, kind, as_rows(first), as_rows(second), np.array(values, dtype=float), **options)


def families(count=3, members=12, seed=0):
    """Complete families of E-values, laid out as separate blobs on a ring, each a group."""
    random = np.random.default_rng(seed)
    size = count * members
    family = np.arange(size) // members
    first, second = np.nonzero(np.triu(family[:, None] == family, 1))
    values = 10 ** -random.uniform(10, 60, len(first))
    angles = 2 * np.pi * family / count
    positions = 10 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return Document(
        names=tuple(f"family{family[row]} item{row}" for row in range(size)),
        pairs=PairList(size, Kind.EVALUE, as_rows(first), as_rows(second), values),
        positions=positions + random.normal(size=(size, 3)),
        laid_out=True,
        group_sets=(groups_by_label("Families", [f"Family {each}" for each in family]),),
    )


def described(document, seed=0):
    """With the attributes and sequences that every view and command can use."""
    numbers, size = np.random.default_rng(seed), document.size
    sequences = tuple("".join(numbers.choice(list("ACDEFGHIKL"), 30)) + "MKVLAWWHHCCPYF" for _ in range(size))
    return document.changed(sequences=sequences).with_attributes(
        Attribute("Weight", np.where(numbers.random(size) < 0.2, np.nan, numbers.random(size))),
        Attribute("Latitude", numbers.uniform(-60, 60, size)),
        Attribute("Longitude", numbers.uniform(-180, 180, size)),
        Attribute("Year", numbers.integers(-200, 1900, size).astype(float)),
        Attribute.of_texts("Kind", (f"kind {row % 4}" for row in range(size))),
    )
