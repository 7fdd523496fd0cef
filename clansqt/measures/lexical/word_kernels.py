"""Edit distances between whole word lists, with one language's words side by side in a vector.

The other languages' distinct words are walked in alphabetical order, so that common prefixes are
computed once. That gives a table with a row of bytes for each word. A pair of languages then needs
no edit distance of its own, only the rows of its words.
"""

from typing import Any

import numba  # noqa: F401 (before its submodule, or two threads that import numba can deadlock)
import numpy as np
from numba.cpython.unsafe import numbers

from clansqt.core.kernels import kernel
from clansqt.measures.lexical.byte_lanes import (
    LANES,
    bits_of,
    both,
    equal,
    exceeds,
    larger,
    load,
    minus,
    plus,
    repeated,
    signed_least,
    store,
    total_of,
)

_lane_kernel = kernel(uses=("byte_lanes",))
_trailing_zeros: Any = numbers.trailing_zeros

_BAND = 254
"""How many ranks fit in a byte between "below all" (0) and "above all" (255)."""
_FOREIGN = 255
_SIGNED = 128
"""Added to ranks, it keeps their order when bytes are compared as signed."""
LOG_UNIT = 2.0**-44
"""Logarithms are summed as integers, so that the order of the terms cannot change a result."""
EDIT_UNIT = 80_313_433_200.0
"""So are shares of a word. This number is divisible by every length up to 28."""


@kernel()
def _zeros(size: int) -> Any:
    """Starting at a cache line."""
    spare = np.zeros(size + LANES, np.uint8)
    return spare[-np.intp(spare.ctypes.data) % LANES :]


@kernel()
def walk(sounds: Any, starts: Any, words: Any) -> Any:
    """Steps (depth, sound, row) that spell the ascending `words`, each going on from the prefix that it
    shares with the one before. A step that completes no word has the spare row `len(words)`."""
    most = 0
    for word in words:
        most += starts[word + 1] - starts[word]
    steps = np.empty((most, 3), np.uint32)
    count = before = before_length = 0
    for row in range(len(words)):
        start = starts[words[row]]
        length = starts[words[row] + 1] - start
        shared = 0
        while shared < min(length, before_length) and sounds[start + shared] == sounds[before + shared]:
            shared += 1
        for depth in range(shared, length):
            steps[count, 0] = depth
            steps[count, 1] = sounds[start + depth]
            steps[count, 2] = row if depth == length - 1 else len(words)
            count += 1
        before, before_length = start, length
    return steps[:count]


@kernel()
def _side_by_side(own: Any, starts: Any) -> Any:
    """The meanings that a language has, one a lane, and its words' lengths padded to whole vectors."""
    meanings = np.empty(len(own), np.uint32)
    lengths = _zeros(len(own) + LANES)
    count = height = 0
    for meaning in range(len(own)):
        if own[meaning]:
            length = starts[own[meaning] + 1] - starts[own[meaning]]
            meanings[count], lengths[count] = meaning, length
            height = max(height, length)
            count += 1
    return meanings[:count], lengths[: -(-count // LANES) * LANES], height


@_lane_kernel
def _edit_distances(own: Any, sounds: Any, starts: Any, alphabet: int, steps: Any, table: Any) -> None:
    """Fill the table's rows with the distances from their word to each lane's word (Wagner & Fischer).

    Shorter words are padded in front with rows that cost nothing, so all lanes end in the last row.
    """
    meanings, lengths, height = _side_by_side(own, starts)
    width, column = len(lengths), (height + 1) * LANES
    byte_of = np.full(alphabet, _FOREIGN, np.uint8)
    used = 0
    for first_lane in range(0, width, LANES):
        letters, columns = _zeros(column), _zeros(column * (LANES + 1))
        for lane in range(min(LANES, len(meanings) - first_lane)):
            start, length = starts[own[meanings[first_lane + lane]]], np.intp(lengths[first_lane + lane])
            for place in range(length):
                sound = sounds[start + place]
                if byte_of[sound] == _FOREIGN:
                    used += 1
                    byte_of[sound] = used
                cell = (height - length + place + 1) * LANES + lane
                letters[cell], columns[cell] = byte_of[sound], place + 1
        one = repeated(1)
        for step in range(len(steps)):
            depth, letter = np.intp(steps[step, 0]), repeated(byte_of[steps[step, 1]])
            old, new = depth * column, (depth + 1) * column
            diagonal, above = repeated(depth), repeated(depth + 1)
            for cell in range(LANES, column, LANES):
                left = load(columns, old + cell)
                replaced = plus(diagonal, equal(load(letters, cell), letter))
                above = plus(signed_least(signed_least(replaced, left), above), one)
                store(columns, new + cell, above)
                diagonal = left
            store(table, np.intp(steps[step, 2]) * width + first_lane, above)


@_lane_kernel
def _to_ranks(table: Any, row_lengths: Any, lengths: Any, height: int, ranks: Any, below: int) -> None:
    """Replace each distance by the rank of its σ, less `below`, clipped to a byte."""
    width, longest = len(lengths), ranks.shape[0] - 1
    by_matches = _zeros((longest + 1) * (height + 1) * LANES)
    for first_lane in range(0, width, LANES):
        for other in range(1, longest + 1):
            for matches in range(1, min(other, height) + 1):
                for lane in range(LANES):
                    rank = ranks[matches, other + lengths[first_lane + lane]] - below
                    by_matches[(other * (height + 1) + matches) * LANES + lane] = min(max(rank, 0), 255)
        own_lengths = load(lengths, first_lane)
        for row in range(1, len(row_lengths)):
            length: Any = np.intp(row_lengths[row])
            cell = row * width + first_lane
            found = minus(larger(own_lengths, repeated(length)), load(table, cell))
            best = repeated(0)
            for matches in range(1, min(length, height) + 1):
                offered = load(by_matches, (length * (height + 1) + matches) * LANES)
                best = larger(best, both(offered, exceeds(found, repeated(matches - 1))))
            store(table, cell, best)


@_lane_kernel
def _add_surprise(table: Any, width: int, meanings: Any, others: Any, weights: Any, logs: Any, values: Any) -> None:
    """Add -ln p of the meanings whose own pair has a rank inside the table's band."""
    count = len(meanings)
    cells, is_shared, occurs = _zeros(count * count + width), _zeros(width), _zeros(256)
    rows, own_ranks, drawn = np.empty(count, np.intp), np.empty(count, np.uint8), np.empty(count, np.int64)
    for lane in range(count):
        drawn[lane] = weights[meanings[lane]]
    ranks, reaching, surprise_at = np.zeros(256 + 4, np.uint8), np.zeros(4, np.uint64), np.zeros(256, np.int64)
    for other in range(len(others)):
        shared = 0
        for lane in range(count):
            row = np.intp(others[other, meanings[lane]])
            rows[np.uintp(shared)] = row * width
            is_shared[lane] = 255 * (row != 0)
            shared += row != 0
            rank = table[np.uintp(row * width + lane)]
            own_ranks[lane], occurs[rank] = rank, 1
        # Packed without gaps. The rows' last vectors go first, as the next row overwrites their padding.
        for first_lane in range(width - LANES, -1, -LANES):
            mask = load(is_shared, first_lane)
            for place in range(shared):
                lanes = both(load(table, rows[place] + first_lane), mask)
                store(cells, place * count + first_lane, plus(lanes, repeated(_SIGNED)))
        size = shared * count
        store(cells, size, repeated(_SIGNED))
        occurs[0] = occurs[255] = distinct = 0
        for first_rank in range(0, 256, LANES):
            bits = bits_of(load(occurs, first_rank))
            store(occurs, first_rank, repeated(0))
            while bits:
                ranks[np.uintp(distinct)] = first_rank + np.intp(_trailing_zeros(bits))
                bits &= bits - np.uint64(1)
                distinct += 1
        for spare in range(4):
            ranks[np.uintp(distinct + spare)] = 0
        for slot in range(0, distinct, 4):
            a, b = repeated(ranks[slot] + _SIGNED - 1), repeated(ranks[slot + 1] + _SIGNED - 1)
            c, d = repeated(ranks[slot + 2] + _SIGNED - 1), repeated(ranks[slot + 3] + _SIGNED - 1)
            for each in range(4):
                reaching[each] = 0
            for start in range(0, size, 255 * LANES):
                at_a = at_b = at_c = at_d = repeated(0)
                for cell in range(start, min(size, start + 255 * LANES), LANES):
                    lanes = load(cells, cell)
                    at_a = minus(at_a, exceeds(lanes, a))
                    at_b = minus(at_b, exceeds(lanes, b))
                    at_c = minus(at_c, exceeds(lanes, c))
                    at_d = minus(at_d, exceeds(lanes, d))
                reaching[0] += total_of(at_a)
                reaching[1] += total_of(at_b)
                reaching[2] += total_of(at_c)
                reaching[3] += total_of(at_d)
            for each in range(4):
                surprise_at[ranks[slot + each]] = logs[np.uintp(shared * shared)] - logs[reaching[each]]
        surprise_at[0] = surprise = 0
        for lane in range(count):
            surprise += drawn[lane] * surprise_at[own_ranks[lane]]
        values[other] += surprise * LOG_UNIT if shared else np.nan


@_lane_kernel
def word_similarities(
    own: Any, spelling: Any, others: Any, steps: Any, row_lengths: Any, weights: Any, ranks: Any, logs: Any
) -> Any:
    """S of Buch et al. §4.1 between the lists `own` (of words) and `others` (of the steps' rows).

    `ranks[height, matches, summed length]` orders σ for a list whose longest word has that height.
    """
    sounds, starts, alphabet = spelling
    values = np.zeros((len(own), len(others)))
    table = _zeros((len(row_lengths) + 1) * -(-own.shape[1] // LANES) * LANES)
    for language in range(len(own)):
        meanings, lengths, height = _side_by_side(own[language], starts)
        for cell in range(len(lengths)):
            table[cell] = 0
        # The highest rank is that of σ = 1.
        for below in range(0, ranks[height, 1, 2], _BAND):
            _edit_distances(own[language], sounds, starts, alphabet, steps, table)
            _to_ranks(table, row_lengths, lengths, height, ranks[height], below)
            _add_surprise(table, len(lengths), meanings, others, weights, logs, values[language])
    return values


@kernel()
def _per_edit(lengths: Any, row_lengths: Any) -> Any:
    """[a row's length, lane]: what one edit counts, in `EDIT_UNIT`s. It is 0 where either has no word."""
    shares = np.zeros((LANES + 1, len(lengths)))
    longest = 0
    for length in row_lengths:
        longest = max(longest, length)
    for length in range(1, longest + 1):
        for lane in range(len(lengths)):
            if lengths[lane]:
                shares[length, lane] = np.rint(EDIT_UNIT / max(length, lengths[lane]))
    return shares


@_lane_kernel
def add_edits(own: Any, spelling: Any, others: Any, steps: Any, row_lengths: Any, weight: int, sums: Any) -> None:
    """Add one meaning's normalised distances to `sums[other, own]`. Here each lane is a language."""
    sounds, starts, alphabet = spelling
    # A gap gets some word, so that each language stays in its lane.
    filled, lengths = own.copy(), np.empty(len(own), np.uint8)
    for lane in range(len(own)):
        filled[lane], lengths[lane] = own[lane] or 1, starts[own[lane] + 1] - starts[own[lane]]
    width = -(-len(own) // LANES) * LANES
    table, per_edit = _zeros((len(row_lengths) + 1) * width), _per_edit(lengths, row_lengths)
    _edit_distances(filled, sounds, starts, alphabet, steps, table)
    for other in range(len(others)):
        start, length = np.uintp(np.intp(others[other]) * width), row_lengths[others[other]]
        for lane in range(len(own)):
            sums[other, lane] += table[start + np.uintp(lane)] * per_edit[length, lane] * weight


@kernel(fastmath={"reassoc"})
def _row_totals(table: Any, row_lengths: Any, per_edit: Any, count: int) -> Any:
    totals = np.empty(len(row_lengths))
    for row in range(len(row_lengths)):
        start, total = np.uintp(row * per_edit.shape[1]), 0.0
        for lane in range(count):
            total += table[start + np.uintp(lane)] * per_edit[row_lengths[row], lane]
        totals[row] = total
    return totals


@kernel(uses=("byte_lanes",), fastmath={"reassoc"})
def divided_distances(own: Any, spelling: Any, others: Any, steps: Any, row_lengths: Any, weights: Any) -> Any:
    """LDND between lists given as for `word_similarities`."""
    sounds, starts, alphabet = spelling
    values = np.full((len(own), len(others)), np.nan)
    table = _zeros((len(row_lengths) + 1) * -(-own.shape[1] // LANES) * LANES)
    for language in range(len(own)):
        meanings, lengths, _ = _side_by_side(own[language], starts)
        count, width = len(meanings), len(lengths)
        _edit_distances(own[language], sounds, starts, alphabet, steps, table)
        per_edit, gaps = _per_edit(lengths, row_lengths), np.empty(count + 1, np.uintp)
        # Each word's distances to all lanes are summed once. A pair takes off the lanes that it does not share.
        row_totals = _row_totals(table, row_lengths, per_edit, count)
        for other in range(len(others)):
            missing = weight = 0
            same = weighted = total = 0.0
            for lane in range(count):
                row = others[other, meanings[lane]]
                distance = table[np.uintp(np.intp(row) * width + lane)] * per_edit[row_lengths[row], lane]
                same += distance
                weighted += distance * weights[meanings[lane]]
                weight += (row != 0) * weights[meanings[lane]]
                total += row_totals[row]
                gaps[np.uintp(missing)] = lane
                missing += row == 0
            for place in range(missing):
                gap = gaps[place]
                for lane in range(count):
                    row = others[other, meanings[lane]]
                    total -= table[np.uintp(np.intp(row) * width) + gap] * per_edit[row_lengths[row], gap]
            shared = count - missing
            if total > same:
                values[language, other] = (weighted / weight) / ((total - same) / (shared * (shared - 1)))
    return values


@_lane_kernel
def distance_table(own: Any, spelling: Any, steps: Any, rows: int) -> Any:
    """The edit distances from each of the steps' rows to each word that the list `own` has."""
    sounds, starts, alphabet = spelling
    meanings, lengths, _ = _side_by_side(own, starts)
    table = _zeros((rows + 1) * len(lengths))
    _edit_distances(own, sounds, starts, alphabet, steps, table)
    return table[: rows * len(lengths)].reshape(rows, len(lengths))[:, : len(meanings)]
