"""Starting positions, and ways out of bad ones. Nothing here needs a compiled kernel."""

import numpy as np
from numpy.typing import NDArray

from clansqt.layout.arrays import FARTHEST, Quads, Singles, new_quads
from clansqt.model.arrays import NO_ROWS, Floats, Rows, rows_of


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
    if len(positions) < 2:
        return positions
    axes = positions.T[:dims].astype(np.float32, order="C")
    flat, twins = np.ptp(axes, axis=1) < 1e-6, coincident(axes.T)
    if not flat.any() and not len(twins):
        return positions
    reach = np.zeros_like(positions)
    if flat.any():
        radius = np.median(np.abs(axes - np.median(axes, axis=1, keepdims=True)), axis=1).max()
        reach[:, :dims] = 0.1 * max(radius, 1e-2) * flat
    reach[twins, :dims] += 1e-3 + 1e-5 * np.abs(positions[twins, :dims])
    return positions + reach * movable[:, None] * random_positions(len(positions), dims, seed=0)


def coincident(points: Singles) -> Rows:
    """The points that share their place with another. No force could part them."""
    keys = np.einsum("ij,j", points, np.pi ** np.arange(points.shape[1]))
    if np.diff(np.sort(keys)).all():
        return NO_ROWS
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return rows_of(counts[places] > 1)


def flattened(nodes: Quads) -> Quads:
    """Projected onto their two principal axes, with the longer one as x."""
    points = nodes[:, :3].astype(np.float64)
    axes = np.linalg.eigh(np.einsum("ij,ik", points, points)).eigenvectors[:, :0:-1]
    flat = new_quads(len(nodes))
    flat[:, :2] = np.einsum("ij,jk", points, axes)
    return flat
