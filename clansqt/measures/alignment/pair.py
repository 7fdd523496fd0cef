"""One pair of translations, from words to scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.measures.alignment.cache import PairScore
from clansqt.measures.alignment.coding import CodedText, coded
from clansqt.measures.alignment.links import Links, Tally, packed, symmetrised, tallied, unpacked
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.measures.alignment.training import aligned
from clansqt.model.parallel import Bitext, OutsideLinks, ParallelTexts, translations_of
from clansqt.model.texts import Texts
from clansqt.model.tokens import bitext_of

FEW_VERSES = 200
"""The aligner learns from the two texts alone, and less than this is too little."""
MAX_WORD_PAIRS = 250_000_000
"""Summed over the verses of two texts. Each takes four bytes; two whole Bibles have about 25 million."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """The linked verses of two translations. `links` number the verses by their place in `bitext`."""

    bitext: Bitext
    links: Links
    overlong: Sequence[str]
    """The ids of the verses that were skipped for their length."""

    @cached_property
    def tally(self) -> Tally:
        return tallied(self.links, _lengths(self.bitext.first), _lengths(self.bitext.second))

    @property
    def score(self) -> PairScore:
        return _score(self.tally, len(self.overlong))

    @cached_property
    def link_starts(self) -> NDArray[np.intp]:
        return np.searchsorted(unpacked(self.links)[0], np.arange(len(self.bitext.ids) + 1))

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        return np.array(unpacked(self.links)[1:])

    def links_of(self, verse: int) -> list[tuple[int, int]]:
        """Places of words, counted from 0."""
        return list(zip(*self._places[:, self.link_starts[verse] : self.link_starts[verse + 1]].tolist(), strict=True))


def alignment_of(texts: Texts, first: int, second: int, settings: AlignerSettings) -> Alignment:
    """From another aligner's files where the data set has them, and otherwise by the built-in one."""
    outside = texts.outside_links if isinstance(texts, ParallelTexts) else {}
    if (first, second) in outside:
        alignment = adopted(outside[first, second](), settings)
    elif (second, first) in outside:
        alignment = adopted(outside[second, first]().swapped(), settings)
    else:
        alignment = computed(bitext_of(*translations_of(texts, (first, second))), settings)
    if not alignment.bitext.ids:
        who = f"“{texts.names[first]}” and “{texts.names[second]}”"
        raise nothing_shared(who, bool(alignment.overlong), settings)
    return alignment


def nothing_shared(who: str, any_overlong: bool, settings: AlignerSettings) -> UserError:
    if any_overlong:
        return UserError(
            f"{who} share no verse of at most {settings.longest_verse} words. "
            "Put each verse or sentence on a line of its own."
        )
    return UserError(
        f"{who} share no verses, so there is nothing to align. Verses are joined by their ids: "
        "check that the texts cover the same books, and name them alike."
    )


def _lengths(verses: Sequence[list[str]]) -> NDArray[np.int64]:
    return np.fromiter(map(len, verses), np.int64, len(verses))


def _usable(bitext: Bitext, settings: AlignerSettings) -> tuple[Bitext, NDArray[np.bool_], list[str]]:
    """The verses that are neither empty nor overlong, their mask, and the ids of the overlong."""
    lengths = np.array([_lengths(bitext.first), _lengths(bitext.second)])
    filled, fits = lengths.min(axis=0) > 0, lengths.max(axis=0) <= settings.longest_verse
    kept = bitext.only(np.flatnonzero(filled & fits).tolist())
    return kept, filled & fits, [bitext.ids[place] for place in np.flatnonzero(filled & ~fits).tolist()]


def adopted(outside: OutsideLinks, settings: AlignerSettings) -> Alignment:
    bitext, kept, overlong = _usable(outside.bitext, settings)
    places = np.cumsum(kept) - 1
    directions = []
    for rows in outside.directions:
        verses, first, second = rows[kept[rows[:, 0]]].T
        directions.append(np.unique(packed(places[verses], first, second)))
    return Alignment(bitext, symmetrised(directions[0], directions[-1]), overlong)


def computed(whole: Bitext, settings: AlignerSettings) -> Alignment:
    bitext, _, overlong = _usable(whole, settings)
    sides = [coded(zip(bitext.ids, side, strict=True), settings.stem_letters) for side in bitext[1:]]
    links, _, _ = _linked(sides[0], sides[1], settings)
    verses, first, second = unpacked(links)
    by_id = np.argsort(np.array([verse.encode() for verse in bitext.ids], dtype=np.bytes_))
    return Alignment(bitext, np.sort(packed(by_id[verses], first, second)), overlong)


def _linked(first: CodedText, second: CodedText, settings: AlignerSettings) -> tuple[Links, Tally, int]:
    """The links in the shared verses, their counts, and how many verses were too long."""
    _, left, right = np.intersect1d(first.ids, second.ids, assume_unique=True, return_indices=True)
    fits = np.maximum(first.lengths[left], second.lengths[right]) <= settings.longest_verse
    first, second = first.only(left[fits]), second.only(right[fits])
    word_pairs = int(first.lengths @ second.lengths)
    if word_pairs > MAX_WORD_PAIRS:
        raise UserError(
            f"The verses of two texts hold {word_pairs:,} pairs of words, more than the limit of "
            f"{MAX_WORD_PAIRS:,} (about ten whole Bibles). Use a part of the texts, or shorter verses."
        )
    links = aligned(first, second, settings.alignment_passes) if word_pairs else np.zeros(0, np.int64)
    return links, tallied(links, first.lengths, second.lengths), int(np.count_nonzero(~fits))


def _score(tally: Tally, overlong: int) -> PairScore:
    if verses := len(tally.first_words):
        return PairScore(float(tally.edit_scores.mean()), float(tally.bigram_scores.mean()), verses, overlong)
    return PairScore(np.nan, np.nan, 0, overlong)


class PairTasks(NamedTuple):
    """What every worker gets once."""

    texts: dict[int, CodedText]
    pairs: NDArray[np.int32]
    settings: AlignerSettings


def score_pairs(tasks: PairTasks, start: int, stop: int) -> list[PairScore]:
    return [
        _score(*_linked(tasks.texts[first], tasks.texts[second], tasks.settings)[1:])
        for first, second in tasks.pairs[start:stop].tolist()
    ]
