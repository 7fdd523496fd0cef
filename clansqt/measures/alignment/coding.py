"""Translations as arrays of word numbers."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from clansqt.model.arrays import starts_of

_ACCENTS = regex.compile(r"\P{Canonical_Combining_Class=0}")


@dataclass(frozen=True, eq=False)
class CodedText:
    """Verses are ordered by id and words by spelling, so that the order of a file changes nothing."""

    ids: NDArray[np.bytes_]
    starts: NDArray[np.int64]
    """Where each verse begins in `words`, and the end."""
    words: NDArray[np.unsignedinteger[Any]]
    stem_starts: NDArray[np.int64]
    """The words with one stem have successive numbers. This is the first of each stem, and the end."""

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def only(self, verses: NDArray[np.intp]) -> "CodedText":
        """With the given verses, which ascend."""
        kept = np.zeros(len(self.ids), dtype=bool)
        kept[verses] = True
        words = self.words[np.repeat(kept, self.lengths)].astype(np.uint32)
        return replace(self, ids=self.ids[verses], starts=starts_of(self.lengths[verses]), words=words)


def coded(verses: Iterable[tuple[str, list[str]]], stem_letters: int) -> CodedText:
    ordered = sorted((verse.encode(), words) for verse, words in verses)
    running = list(chain.from_iterable(words for _, words in ordered))
    distinct = list(set(running))
    # Decomposing makes letters of Korean syllables, and sets accents and vowel points apart.
    letters = _ACCENTS.sub("", unicodedata.normalize("NFD", "\n".join(distinct))).split("\n")
    vocabulary = sorted(zip((word[:stem_letters] for word in letters), distinct, strict=False))
    numbers = {word: number for number, (_, word) in enumerate(vocabulary)}
    _, stem_sizes = np.unique([stem for stem, _ in vocabulary], return_counts=True)
    return CodedText(
        ids=np.array([verse for verse, _ in ordered], dtype=np.bytes_),
        starts=starts_of([len(words) for _, words in ordered]),
        words=np.fromiter(map(numbers.__getitem__, running), np.min_scalar_type(len(numbers)), len(running)),
        stem_starts=starts_of(stem_sizes),
    )
