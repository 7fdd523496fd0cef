"""The maximisation step: how well two words match, given the likely links.

Both directions share one count c(e, f) of links. Their t(f | e) = c(e, f) / c(e) and t(e | f) differ from
c(e, f) · total / (c(e) · c(f)) only by a factor that all sources of a word share, so that one number, the
match, serves both. It is a blend of the words' own and their stems'.

No table of word pairs exists. The rows of one word lie together, so its counts are gathered into one
dense vector that stays in the CPU's cache, written out to its cells, and forgotten.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.measures.alignment.lanes import TAG_MASK, lanes_kernel
from clansqt.measures.alignment.posteriors import CANDIDATES, Grid, Singles

_NEGLIGIBLE = np.float32(1e-12)
"""Cells that only pad a verse are less likely than this."""


class Vocabularies(NamedTuple):
    """Indices are unsigned, which spares numba's test for negative ones."""

    stem_words: NDArray[np.int64]
    """The first word of each stem of the first text, and the end."""
    word_rows: NDArray[np.int64]
    """The first row of each word of the first text, and the end."""
    row_verses: NDArray[np.int32]
    row_columns: NDArray[np.uint32]
    """For each row, the running word of the second text that is its column 0."""
    words: NDArray[np.uint32]
    stems: NDArray[np.uint32]
    """For each running word of the second text."""
    word_count: int
    stem_count: int


class Blend(NamedTuple):
    word_share: float
    """The rest is the stems'."""
    prior: float
    """Links added to each word's total, so that a rare word is not sure of anything."""
    own_discount: float
    """The share of a link's own count that is no evidence for it."""
    floor: float
    """The match of words that were never linked."""
    least_links: float
    """For each word. Fewer are scaled up: in few or long verses the prior would otherwise smother them all."""


@kernel()
def match_by_company(grid: Grid, known: Vocabularies, blend: Blend) -> None:
    """The first guess, for stems alone: all links in a verse are equally likely."""
    cells, row_starts, stems = grid.cells, grid.row_starts, known.stems
    shares = np.zeros(len(grid.first_starts) - 1, np.float32)
    totals, total = np.zeros(known.stem_count, np.float64), 0.0
    for verse in range(len(shares)):
        height = grid.first_starts[verse + 1] - grid.first_starts[verse]
        start, stop = grid.second_starts[verse], grid.second_starts[verse + 1]
        shares[verse] = 1 / max(height, stop - start)
        total += min(height, stop - start)
        for column in range(start, stop):
            totals[stems[column]] += height * shares[verse]
    rarity, counts = _rarity(totals, blend.prior), np.zeros(known.stem_count, np.float32)
    floor = np.float32(blend.floor)
    for stem in range(len(known.stem_words) - 1):
        rows = range(known.word_rows[known.stem_words[stem]], known.word_rows[known.stem_words[stem + 1]])
        own_total = blend.prior
        for row in rows:
            share, width = shares[known.row_verses[row]], row_starts[row + 1] - row_starts[row]
            own_total += share * width
            for j in range(np.uint64(width)):
                counts[stems[known.row_columns[row] + j]] += share
        scale = np.float32(total / own_total)
        for row in rows:
            cell, column = np.uint64(row_starts[row]), known.row_columns[row]
            own = np.float32(shares[known.row_verses[row]] * blend.own_discount)
            for j in range(np.uint64(row_starts[row + 1]) - cell):
                cells[cell + j] = (counts[stems[column + j]] - own) * rarity[stems[column + j]] * scale + floor
        for row in rows:
            for j in range(np.uint64(row_starts[row + 1] - row_starts[row])):
                counts[stems[known.row_columns[row] + j]] = 0


@kernel(no_cpython_wrapper=True)
def _rarity(totals: NDArray[np.float64], prior: float) -> Singles:
    rarity = np.zeros(len(totals), np.float32)
    for index, total in enumerate(totals):
        rarity[index] = 1 / (total + prior)
    return rarity


def match_by_links(grid: Grid, known: Vocabularies, blend: Blend) -> None:
    expected = float(grid.candidates.sum(dtype=np.float64))
    _match_by_links(grid, known, blend, np.float32(max(1, blend.least_links * len(known.words) / expected)))


@lanes_kernel()
def _match_by_links(grid: Grid, known: Vocabularies, blend: Blend, boost: np.float32) -> None:
    cells, row_starts, words, stems = grid.cells, grid.row_starts, known.words, known.stems
    chances, tags = grid.candidates.reshape(-1), grid.candidates.reshape(-1).view(np.uint32)
    link_words, link_stems = np.zeros(len(chances), np.uint32), np.zeros(len(chances), np.uint32)
    link_cells = np.zeros(len(chances), np.uint32)
    word_totals, stem_totals = np.zeros(known.word_count, np.float64), np.zeros(known.stem_count, np.float64)
    own_totals = np.zeros(len(known.word_rows) - 1, np.float64)
    # Unlikely candidates are dropped here, without a branch; `word_links` says where each word's begin.
    word_links, weights, count = np.zeros(len(known.word_rows), np.uint64), np.zeros(len(chances), np.float32), 0
    for word in range(len(own_totals)):
        for row in range(known.word_rows[word], known.word_rows[word + 1]):
            for link in range(row * CANDIDATES, (row + 1) * CANDIDATES):
                chance = chances[np.uint64(link)]
                j = tags[np.uint64(link)] & np.uint32(TAG_MASK) if chance > _NEGLIGIBLE else np.uint32(0)
                column, slot = known.row_columns[row] + j, np.uint64(count)
                link_words[slot], link_stems[slot] = words[column], stems[column]
                link_cells[slot], weights[slot] = row_starts[row] + j, chance * boost
                count += chance * boost > 1e-4
        word_links[word + 1] = count
        for link in range(word_links[word], word_links[word + 1]):
            own_totals[word] += weights[link]
            word_totals[link_words[link]] += weights[link]
            stem_totals[link_stems[link]] += weights[link]
    word_rarity, stem_rarity = _rarity(word_totals, blend.prior), _rarity(stem_totals, blend.prior)
    total, floor, discount = own_totals.sum(), np.float32(blend.floor), np.float32(blend.own_discount)

    by_word, by_stem = np.zeros(known.word_count, np.float32), np.full(known.stem_count, floor)
    for stem in range(len(known.stem_words) - 1):
        first, last = known.stem_words[stem], known.stem_words[stem + 1]
        stem_scale = np.float32(total * (1 - blend.word_share) / (own_totals[first:last].sum() + blend.prior))
        for link in range(word_links[first], word_links[last]):
            by_stem[link_stems[link]] += weights[link] * stem_scale * stem_rarity[link_stems[link]]
        for word in range(first, last):
            word_scale = np.float32(total * blend.word_share / (own_totals[word] + blend.prior))
            for link in range(word_links[word], word_links[word + 1]):
                by_word[link_words[link]] += weights[link] * word_scale * word_rarity[link_words[link]]
            for row in range(known.word_rows[word], known.word_rows[word + 1]):
                cell, start = np.uint64(row_starts[row]), known.row_columns[row]
                for k in range(np.uint64(row_starts[row + 1]) - cell):
                    cells[cell + k] = by_word[words[start + k]] + by_stem[stems[start + k]]
            for link in range(word_links[word], word_links[word + 1]):
                own = word_scale * word_rarity[link_words[link]] + stem_scale * stem_rarity[link_stems[link]]
                cells[link_cells[link]] -= discount * weights[link] * own
                by_word[link_words[link]] = 0
        for link in range(word_links[first], word_links[last]):
            by_stem[link_stems[link]] = floor
