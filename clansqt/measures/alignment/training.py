"""The aligner: IBM model 1, then a hidden Markov model, in both directions at once."""

import numpy as np
from numpy.typing import NDArray

from clansqt.core.progress import report
from clansqt.core.vectors import WIDTH
from clansqt.measures.alignment.coding import CodedText
from clansqt.measures.alignment.lanes import TAG_MASK
from clansqt.measures.alignment.lexicon import (
    Blend,
    Vocabularies,
    match_by_company,
    match_by_links,
)
from clansqt.measures.alignment.links import Links, packed, symmetrised, unpacked
from clansqt.measures.alignment.posteriors import CANDIDATES, FAR, REACH, Batches, Grid, Singles, expect_links
from clansqt.model.arrays import starts_of

# Chosen on every second sentence of two gold sets; the benchmark reports the other sentences.
# After changing what the aligner finds, raise `cache.REVISION`.
_MODEL_ONE_PASSES = 2
_MODEL_ONE_NULL = 3.0
_BLEND = Blend(word_share=0.5, prior=2.0, own_discount=0.9, floor=0.1, least_links=0.1)
_NULL = 0.1
_JUMP_FLOOR = 0.0005
_JUMP_ROUNDS = 2
_JUMP_BATCHES = 40
_LEAST_CHANCE = 0.2

_NO_JUMPS, _NO_COUNTS = np.zeros((0, FAR + 1), np.float32), np.zeros((0, FAR + 1))


def aligned(first: CodedText, second: CodedText, passes: int) -> Links:
    """The symmetrised links of two texts with the same verses. Swapping the texts swaps the links."""
    # The wordier text gives the rows, since each row keeps only a few links.
    if (len(first.words), first.words.tobytes()) < (len(second.words), second.words.tobytes()):
        verses, second_words, first_words = unpacked(aligned(second, first, passes))
        return np.sort(packed(verses, first_words, second_words))

    grid, known = _laid_out(first, second)
    batches = Batches.of(first.lengths, second.lengths)
    match_by_company(grid, known, _BLEND)
    for done in range(_MODEL_ONE_PASSES):
        report("Aligning words", done, _MODEL_ONE_PASSES + passes)
        if done:
            match_by_links(grid, known, _BLEND)
        expect_links(grid, batches, _MODEL_ONE_NULL, _NO_JUMPS, _NO_COUNTS)

    # All jumps start out equally likely: a preference for the diagonal would bias what is measured.
    jumps = np.ones((2, FAR + 1), np.float32)
    sample = batches.sample(_JUMP_BATCHES)
    lengths = sample.heights.ravel(), sample.widths.ravel()
    openings = np.array([_openings(*lengths), _openings(*lengths[::-1])])
    for done in range(passes):
        report("Aligning words", _MODEL_ONE_PASSES + done, _MODEL_ONE_PASSES + passes)
        match_by_links(grid, known, _BLEND)
        for _ in range(_JUMP_ROUNDS):
            counts = np.zeros((2, FAR + 1))
            expect_links(grid, sample, _NULL, jumps, counts)
            jumps = _jump_weights(counts / openings)
        expect_links(grid, batches, _NULL, jumps, _NO_COUNTS)
    return symmetrised(*_best_links(grid, known))


def _laid_out(first: CodedText, second: CodedText) -> tuple[Grid, Vocabularies]:
    word_rows = starts_of(np.bincount(first.words, minlength=first.stem_starts[-1]))
    # numpy sorts numbers of 16 bits by their digits, in linear time.
    by_word = np.argsort(first.words.astype(np.min_scalar_type(len(word_rows))), kind="stable")
    row_of = np.empty(len(by_word), np.int32)
    row_of[by_word] = np.arange(len(by_word))
    row_verses = np.repeat(np.arange(len(first.ids), dtype=np.int32), first.lengths)[by_word]
    row_starts = starts_of(second.lengths[row_verses])
    cells = np.zeros(row_starts[-1] + second.lengths.max() + WIDTH, np.float32)
    candidates = np.zeros((len(row_of), CANDIDATES), np.float32)
    stem_sizes = np.diff(second.stem_starts)
    known = Vocabularies(
        stem_words=first.stem_starts,
        word_rows=word_rows,
        row_verses=row_verses,
        row_columns=second.starts.astype(np.uint32)[row_verses],
        words=second.words,
        stems=np.repeat(np.arange(len(stem_sizes), dtype=np.uint32), stem_sizes)[second.words],
        word_count=int(second.stem_starts[-1]),
        stem_count=len(stem_sizes),
    )
    return Grid(cells, row_starts, row_of, first.starts, second.starts, candidates), known


def _openings(sources: NDArray[np.int64], targets: NDArray[np.int64]) -> NDArray[np.float64]:
    """How often each kind of jump stays inside the verse, if all positions are left equally often."""
    positions = sources[:, None] + 1
    near = (np.maximum(positions - np.abs(np.arange(-REACH, REACH + 1)), 0) / positions * targets[:, None]).sum(0)
    return np.append(near, (targets * (sources + 1)).sum() - near.sum()) + 1


def _jump_weights(rates: NDArray[np.float64]) -> Singles:
    rates = np.maximum(rates, 1e-12)
    weights = rates / rates.sum(axis=1, keepdims=True) + _JUMP_FLOOR
    return np.maximum(weights, weights[:, FAR:]).astype(np.float32)


def _best_links(grid: Grid, known: Vocabularies) -> tuple[Links, Links]:
    """Each word's likeliest link, unless that is unlikely: for the first text, and for the second."""
    candidates = grid.candidates[grid.row_of].ravel()
    likely = np.flatnonzero(candidates > _LEAST_CHANCE)
    chances, (words, ranks) = candidates[likely], np.divmod(likely, CANDIDATES)
    verses, columns = known.row_verses[grid.row_of[words]], chances.view(np.int32) & TAG_MASK
    links = packed(verses, words - grid.first_starts[verses], columns)
    partners = grid.second_starts[verses] + columns
    best = np.zeros(len(known.words), np.float32)
    np.maximum.at(best, partners, chances)
    return links[ranks == 0], links[chances == best[partners]]
