"""Symmetrisation and the two measures: the paper's worked examples, and their rules stated plainly."""

from itertools import pairwise

import numpy as np
import pytest

from clansqt.measures.alignment.links import packed, symmetrised, tallied, unpacked

EXAMPLE_4 = [
    [1], [], [3], [6], [5, 7, 8], [10], [9], [10], [11], [18], [18], [], [14], [15], [], [17], [], [17],
    [13, 18, 19], [18], [], [20],
]  # fmt: skip
"""For each of 22 target words, its places among 20 source words."""


def links(*verses):
    rows = [(verse, i, j) for verse, pairs in enumerate(verses) for i, j in pairs]
    return np.sort(packed(*np.array(rows, np.int64).reshape(-1, 3).T))


def places(found):
    return list(zip(*(each.tolist() for each in unpacked(found)[1:]), strict=True))


def test_the_papers_examples_1c_and_2_are_symmetrised():
    from_english = [(1, 1), (3, 2), (2, 3), (4, 6), (6, 7), (7, 8), (8, 10), (10, 11)]
    from_spanish = [(1, 1), (2, 3), (3, 2), (4, 4), (4, 6), (6, 7), (7, 8), (8, 10), (10, 11)]
    found = places(symmetrised(links(from_english), links(from_spanish)))
    assert " ".join(f"{i}-{j}" for i, j in found) == "1-1 2-3 3-2 4-4 4-6 6-7 7-8 8-10 10-11"


def test_the_papers_example_4_is_scored():
    example = links([(i - 1, j) for j, sources in enumerate(EXAMPLE_4) for i in sources])
    tally = tallied(example, np.array([20]), np.array([22]))
    assert (tally.unaligned[0], tally.splits[0], tally.moves[0]) == (9, 9, 6)
    assert (tally.first_bigrams[0], tally.second_bigrams[0]) == (9, 9)
    assert tally.edit_scores[0] == pytest.approx(1 - 24 / 42)
    assert tally.bigram_scores[0] == pytest.approx((9 / 21 + 9 / 19) / 2)


def random_pairs(random, height, width):
    return {(int(i), int(j)) for i, j in np.argwhere(random.random((height, width)) < random.uniform(0, 0.4))}


def plain_symmetrised(forward, backward):
    union = forward | backward
    alone = {link for link in union if any(sum(link[k] == other[k] for other in union) == 1 for k in (0, 1))}
    return sorted((forward & backward) | alone)


def plain_scores(pairs, lengths):
    edits, bigrams, chains = 0, [], {}
    for side, length in enumerate(lengths):
        partners = [[link[1 - side] for link in pairs if link[side] == word] for word in range(length)]
        edits += sum(abs(len(each) - 1) for each in partners)
        shared = sum(max(one) < min(other) for one, other in pairwise(filter(None, partners)))
        bigrams.append(shared / (length - 1) if length > 1 else 1)
    for i, j in sorted(pairs):
        chains[i, j] = 1 + max((length for link, length in chains.items() if link[1] <= j), default=0)
    return 1 - (edits + len(pairs) - max(chains.values(), default=0)) / sum(lengths), np.mean(bigrams)


def test_random_verses_follow_the_rules():
    random = np.random.default_rng(0)
    lengths = random.integers(1, 9, (400, 2))
    forward, backward = ([random_pairs(random, *each) for each in lengths] for _ in range(2))
    kept = list(map(plain_symmetrised, forward, backward))
    assert symmetrised(links(*forward), links(*backward)).tolist() == links(*kept).tolist()
    tally = tallied(links(*kept), *lengths.T.copy())
    expected = np.array(list(map(plain_scores, kept, lengths)))
    assert np.column_stack([tally.edit_scores, tally.bigram_scores]) == pytest.approx(expected)
    assert tally.moved.sum() == tally.moves.sum()
