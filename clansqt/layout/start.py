"""Starting positions. Nothing here needs a compiled kernel."""

import numpy as np
from numpy.typing import NDArray

from clansqt.layout.arrays import FARTHEST
from clansqt.model.arrays import Floats


def random_positions(size: int, dims: int, seed: int) -> Floats:
    positions = np.random.default_rng(seed).uniform(-1, 1, (size, 3))
    positions[:, dims:] = 0
    return positions


def loosened(positions: Floats, dims: int, movable: NDArray[np.bool_]) -> Floats:
    """The positions in `dims` dimensions, without the symmetries that no force could break.

    Nodes that coincide are nudged apart, and a map without extent along an axis is given some.
    """
    positions = np.nan_to_num(positions)
    positions[:, dims:] = 0
    positions[movable] /= max(1, np.abs(positions[movable]).max(initial=0) / FARTHEST)
    np.clip(positions, -FARTHEST, FARTHEST, out=positions)
    axes = positions.T[:dims].astype(np.float32, order="C")
    if len(positions) < 2:
        return positions
    flat = np.ptp(axes, axis=1) < 1e-6
    keys = (axes * np.array([[1], [np.pi], [np.e]])[:dims]).sum(axis=0)
    order = np.argsort(keys)
    repeats = np.flatnonzero(np.diff(keys[order]) == 0)
    if not flat.any() and not len(repeats):
        return positions
    reach = np.zeros_like(positions)
    if flat.any():
        radius = np.median(np.abs(axes - np.median(axes, axis=1, keepdims=True)), axis=1).max()
        reach[:, :dims] = 0.1 * max(radius, 1e-2) * flat
    twins = order[np.union1d(repeats, repeats + 1)]
    reach[twins, :dims] += 1e-3 + 1e-5 * np.abs(positions[twins, :dims])
    return positions + reach * movable[:, None] * random_positions(len(positions), dims, seed=0)
