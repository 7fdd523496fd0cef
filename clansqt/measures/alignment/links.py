"""Word links: the paper's symmetrisation, and the counts behind its two measures (Buch et al., §5.2–5.3).

A link is one int64, which sorts by verse, then by the first text's word, then by the second's.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel

Links = NDArray[np.int64]
Integers = NDArray[np.int64]

_BITS = 10
_WORDS = 1 << _BITS


def packed(verses: Any, first: Any, second: Any) -> Links:
    return (np.asarray(verses, np.int64) * _WORDS + first) * _WORDS + second


def unpacked(links: Links) -> tuple[Integers, Integers, Integers]:
    return links >> 2 * _BITS, links >> _BITS & _WORDS - 1, links & _WORDS - 1


def symmetrised(forward: Links, backward: Links) -> Links:
    """Mutual links, and each one-way link that is the only link of at least one of its words.

    Neither direction may repeat a link.
    """
    return _symmetrised(np.sort(np.concatenate([forward, backward])))


@kernel()
def _symmetrised(both: Links) -> Links:
    kept, count = np.empty_like(both), 0
    first_links, second_links = np.zeros(_WORDS, np.int32), np.zeros(_WORDS, np.int32)
    start = 0
    while start < len(both):
        stop = start
        while stop < len(both) and both[stop] >> 2 * _BITS == both[start] >> 2 * _BITS:
            is_new = stop == start or both[stop] != both[stop - 1]
            first_links[both[stop] >> _BITS & _WORDS - 1] += is_new
            second_links[both[stop] & _WORDS - 1] += is_new
            stop += 1
        for place in range(start, stop):
            link = both[place]
            is_only = first_links[link >> _BITS & _WORDS - 1] == 1 or second_links[link & _WORDS - 1] == 1
            is_repeat = place > start and link == both[place - 1]
            kept[count] = link
            # A mutual link comes twice, and is kept the first time or the second.
            count += is_only != is_repeat
        for place in range(start, stop):
            first_links[both[place] >> _BITS & _WORDS - 1] = second_links[both[place] & _WORDS - 1] = 0
        start = stop
    return kept[:count]


class Tally(NamedTuple):
    """Counts for each verse."""

    first_words: Integers
    second_words: Integers
    unaligned: Integers
    splits: Integers
    """And merges."""
    moves: Integers
    first_bigrams: Integers
    """Successive aligned words of the first text that keep their order in the second."""
    second_bigrams: Integers
    moved: NDArray[np.bool_]
    """For each link, whether it is outside the longest chain."""

    @property
    def edit_scores(self) -> NDArray[np.float64]:
        return 1 - (self.unaligned + self.splits + self.moves) / (self.first_words + self.second_words)

    @property
    def bigram_scores(self) -> NDArray[np.float64]:
        first, second = (
            np.where(words > 1, shared / np.maximum(words - 1, 1), 1.0)
            for shared, words in (
                (self.first_bigrams, self.first_words),
                (self.second_bigrams, self.second_words),
            )
        )
        return (first + second) / 2


def tallied(links: Links, first_words: Integers, second_words: Integers) -> Tally:
    """`links` are sorted and distinct."""
    counts = np.zeros((5, len(first_words)), np.int64)
    tally = Tally._make((first_words, second_words, *counts, np.ones(len(links), bool)))
    _count(links, tally)
    return tally


@kernel()
def _count(links: Links, tally: Tally) -> None:
    lowest, highest = np.empty((2, _WORDS), np.int64), np.empty((2, _WORDS), np.int64)
    chain_ends, before = np.empty(len(links), np.int64), np.empty(len(links), np.int64)
    stop = 0
    for verse in range(len(tally.first_words)):
        words = tally.first_words[verse], tally.second_words[verse]
        for side in range(2):
            for word in range(words[side]):
                lowest[side, word], highest[side, word] = _WORDS, -1
        start, chain = stop, 0
        while stop < len(links) and links[stop] >> 2 * _BITS == verse:
            i, j = links[stop] >> _BITS & _WORDS - 1, links[stop] & _WORDS - 1
            lowest[0, i], highest[0, i] = min(lowest[0, i], j), j
            lowest[1, j], highest[1, j] = min(lowest[1, j], i), i
            # Patience sorting. The search starts at the long end, where most links belong.
            length = chain
            while length and links[chain_ends[length - 1]] & _WORDS - 1 > j:
                length -= 1
            before[stop] = chain_ends[length - 1] if length else -1
            chain_ends[length], chain = stop, max(chain, length + 1)
            stop += 1
        link = chain_ends[chain - 1] if chain else -1
        while link >= 0:
            tally.moved[link], link = False, before[link]

        aligned = 0
        for side, bigrams in enumerate((tally.first_bigrams, tally.second_bigrams)):
            previous = _WORDS
            for word in range(words[side]):
                if highest[side, word] >= 0:
                    aligned += 1
                    bigrams[verse] += previous < lowest[side, word]
                    previous = highest[side, word]
        tally.unaligned[verse] = words[0] + words[1] - aligned
        tally.splits[verse] = 2 * (stop - start) - aligned
        tally.moves[verse] = stop - start - chain
