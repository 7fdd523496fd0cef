"""NeighborNet's agglomeration (Bryant & Moulton 2004), which puts the items on a circle."""

from copy import deepcopy
from itertools import pairwise, product

import numpy as np

from clansqt.core.progress import report
from clansqt.model.arrays import Floats, Rows, as_rows


def circular_orders(square: Floats) -> list[Rows]:
    """One to six orders, since the criterion always ties among the last four chains and the last three."""
    size = len(square)
    chains = _Chains(square)
    while chains.count > 4:
        report("Ordering the items", size**3 - chains.count**3, size**3)
        chains.join(*chains.closest())
    return [as_rows(order) for order in sorted(_endings(chains))]


class _Chains:
    """Each step joins two chains of items end to end. Only a chain's ends keep their distances."""

    def __init__(self, square: Floats):
        self.count = len(square)
        self.members = [[item] for item in range(self.count)]
        self._heads, self._tails = np.arange(self.count), np.arange(self.count)
        self._between_ends, self._between_chains = square.copy(), square.copy()

    def closest(self) -> tuple[int, int]:
        between = self._between_chains[: self.count, : self.count]
        means = between.sum(axis=1) / (self.count - 2)
        criterion = between - means
        np.fill_diagonal(criterion, np.inf)
        a = int((criterion.min(axis=1) - means).argmin())
        return a, int(criterion[a].argmin())

    def join(self, a: int, b: int) -> None:
        members, heads, tails = self.members, self._heads, self._tails
        # Folding is not symmetric. Taking the chains in this order gives SplitsTree's circle.
        a, b = sorted((a, b), key=lambda c: (0, heads[c]) if len(members[c]) == 1 else (1, -heads[c]))
        others = np.delete(np.arange(self.count, dtype=np.int32), (a, b))
        near_a, near_b = self._facing_ends(a, b, others)
        left = members[a] if tails[a] == near_a else members[a][::-1]
        right = members[b] if heads[b] == near_b else members[b][::-1]
        self._fold(list(dict.fromkeys((left[0], left[-1], right[0], right[-1]))))
        members[a], heads[a], tails[a] = left + right, left[0], right[-1]

        between, joined = self._between_chains, self._between_ends[heads[a]] + self._between_ends[tails[a]]
        between[a, others] = between[others, a] = (joined[heads[others]] + joined[tails[others]]) / 4
        last = self.count = self.count - 1
        members[b], heads[b], tails[b] = members[last], heads[last], tails[last]
        between[b] = between[last]
        between[:, b] = between[:, last]
        members.pop()

    def _facing_ends(self, a: int, b: int, others: Rows) -> tuple[int, int]:
        """Neighbour joining's choice among the ends of two chains, as if those ends were clusters."""
        between = self._between_ends
        own, facing = (sorted({self._heads[c], self._tails[c]}) for c in (a, b))
        ends, far_ends = own + facing, np.append(self._heads[others], self._tails[others])
        sums = {end: between[end, ends].sum() + between[end, far_ends].sum() / 2 for end in ends}
        factor = len(others) + len(ends) - 2
        return min(product(own, facing), key=lambda two: factor * between[two] - sums[two[0]] - sums[two[1]])

    def _fold(self, ends: list[int]) -> None:
        """Fold the inner ones of a chain's two to four ends into the outer two."""
        between = self._between_ends
        for inner, outer in pairwise(ends[1:]):
            for end in (ends[0], outer):
                between[end] = between[:, end] = (2 * between[end] + between[inner]) / 3
                between[end, end] = 0


def _endings(chains: _Chains) -> set[tuple[int, ...]]:
    if chains.count == 1:
        order = np.roll(chains.members[0], -chains.members[0].index(0)).tolist()
        return {min(tuple(order), (0, *order[:0:-1]))}
    choices: list[tuple[int, ...]] = [(0, 1), (0, 2), (1, 2)] if chains.count == 3 else [(0, 1)]
    if chains.count == 4:
        best = chains.closest()
        choices = [best, tuple(each for each in range(4) if each not in best)]
    orders = set()
    for choice in choices:
        joined = deepcopy(chains)
        joined.join(*choice)
        orders |= _endings(joined)
    return orders
