"""How firmly each node is held: the settler's model of the energy's curvature."""

from typing import NamedTuple

import numpy as np

from clansqt.layout.arrays import FARTHEST, Singles
from clansqt.layout.field import Field
from clansqt.layout.springs import SparseSprings


class Stiffness(NamedTuple):
    """The matrix `factor` · Laplacian + diag(`shifts`), and the lengths that follow from it."""

    factor: float
    shifts: Singles
    inverses: Singles
    """1 / the matrix's diagonal, or 0 for a fixed node."""
    give: Singles
    """For each clump, how much further it yields to a load than its nodes do one by one."""
    floors: Singles
    """(n, 1): squared distances within which a node's push stops growing."""
    lengths: Singles
    """How far from its neighbours each node is likely to rest."""


def stiffness_of(field: Field, core: float) -> Stiffness:
    """For the field's last update. `core` scales the floors.

    With an exponent of 1, two nodes held with stiffness k rest at d² = 2 · repulsion / k or further
    apart. Capping the push well inside that distance leaves the balance as it is, and keeps near
    collisions from flinging nodes across the map.
    """
    forces = field.forces
    exponent = forces.repulsion_exponent
    factor = float(forces.attraction * max(forces.attraction_exponent, 1))
    springs = factor * field.springs.sums.astype(np.float64)
    # Without gravity something else must keep the matrix regular.
    anchor = forces.gravity or forces.attraction / 10 or 1.0
    shifts = np.full(len(springs), float(anchor))
    if field.struts:
        shifts += field.struts.sums.astype(np.float64) * field.strut_factor
    if exponent > 1:
        # A steep push is itself the stiffest thing in a crowd.
        shifts += (exponent - 1) / 2 * forces.repulsion * field.push[:, 3].astype(np.float64)
    shifts = np.clip(shifts, 1e-20, 1e30)
    diagonal = np.minimum(springs + shifts, 1e30)
    lengths = (forces.repulsion / diagonal) ** (1 / (exponent + 1))
    floors = core * lengths**2 if exponent == 1 else 0 * lengths
    give = np.zeros(1)
    if (clumps := field.clumps) is not None:
        assert isinstance(field.springs, SparseSprings)
        held = factor * field.springs.ties(clumps) + np.bincount(clumps, shifts)
        give = np.maximum(1 / held - 1 / np.bincount(clumps, diagonal), 0) * (np.bincount(clumps, field.movable) > 0)
    return Stiffness(
        factor,
        shifts.astype(np.float32),
        (field.movable / diagonal).astype(np.float32),
        give.astype(np.float32),
        np.clip(floors[:, None], field.least_floors, 1e18).astype(np.float32),
        np.minimum(lengths, FARTHEST).astype(np.float32),
    )
