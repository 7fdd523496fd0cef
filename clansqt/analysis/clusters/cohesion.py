"""How strongly a group holds together, against how strongly it is tied to the rest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.wording import counted
from clansqt.model.arrays import Rows, mask_of
from clansqt.model.edges import Edges


class Ties(NamedTuple):
    """Some edges, with the mean and standard deviation of their attraction."""

    edges: int
    mean: float
    spread: float

    def worded(self, where: str) -> str:
        if not self.edges:
            return f"no edges {where}"
        return f"{counted(self.edges, 'edge')} {where} (attraction {self.mean:.2g} ± {self.spread:.2g})"


class Cohesion(NamedTuple):
    inside: Ties
    leaving: Ties

    def __str__(self) -> str:
        return f"{self.inside.worded('inside')}, {self.leaving.worded('leaving')}.".capitalize()


def cohesion(edges: Edges, places: Rows) -> Cohesion:
    """`places` are the members, numbered as the edges' ends are."""
    is_member = mask_of(places, edges.size)
    first, second = is_member[edges.first], is_member[edges.second]
    return Cohesion(_ties(edges.attraction[first & second]), _ties(edges.attraction[first != second]))


def _ties(attraction: NDArray[np.float32]) -> Ties:
    if not len(attraction):
        return Ties(0, np.nan, np.nan)
    return Ties(len(attraction), float(attraction.mean(dtype=np.float64)), float(attraction.std(dtype=np.float64)))
