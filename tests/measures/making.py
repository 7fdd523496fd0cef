"""Small data sets, and a measure's result on them."""

import numpy as np

from clansqt.measures.all_pairs import pairs_of
from clansqt.measures.registry import measure_named
from clansqt.model.attributes import Attribute
from clansqt.model.features import feature_table
from clansqt.model.texts import Texts
from clansqt.model.wordlists import word_lists


def names(count):
    return tuple(f"L{row}" for row in range(count))


def random_words(languages, meanings, longest=7, letters="aeiptkmns", gaps=0.1, seed=0):
    """A row a language. Half of its words are a common ancestor's, cut short. No row is all gaps."""
    random = np.random.default_rng(seed)

    def word():
        return "".join(random.choice(list(letters), random.integers(1, longest + 1)))

    ancestors = [word() for _ in range(meanings)]
    rows = [
        [old[: len(old) - random.integers(len(old)) // 3] if random.random() < 0.5 else word() for old in ancestors]
        for _ in range(languages)
    ]
    return [
        [word if random.random() >= gaps or place == row % meanings else "" for place, word in enumerate(words)]
        for row, words in enumerate(rows)
    ]


def attributes_of(columns):
    return [Attribute.of_texts(name, cells) for name, cells in columns.items()]


def lists_of(forms=None, cognates=None, **columns):
    """From rows of cells, a row a language."""
    size, meanings = np.shape(forms or cognates)
    cells = [rows and [cell for row in rows for cell in row] for rows in (forms, cognates)]
    glosses = [f"m{meaning}" for meaning in range(meanings)] * size
    return word_lists(names(size), np.repeat(range(size), meanings), glosses, *cells, None, attributes_of(columns))


def table_of(rows, **columns):
    features = [f"f{place}" for place in range(len(rows[0]))]
    return feature_table(names(len(rows)), features, list(zip(*rows, strict=True)), attributes_of(columns))


def texts_of(*texts):
    return Texts(names=names(len(texts)), texts=texts)


def compared(name, dataset, **options):
    """The rows that stayed, their values as a condensed triangle, and the notes."""
    measure = measure_named(name)
    comparison = measure.compare(dataset, np.arange(len(dataset.names), dtype=np.int32), measure.settings(**options))
    pairs, notes = pairs_of(comparison)
    return comparison.rows.tolist(), pairs.condensed().tolist(), notes
