"""CLANS's force law in float64, written for clarity and sharing nothing with the kernels."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist


def repulsion(positions, exponent, rows=None):
    """For a factor of 1, on `rows` or on all."""
    targets = positions if rows is None else positions[rows]
    pushes = []
    for block in np.array_split(targets, len(targets) * len(positions) // 1_000_000 + 1):
        distances = cdist(block, positions)
        distances[distances == 0] = np.inf
        pushes.append(np.einsum("ij,ijk->ik", distances ** -(exponent + 1.0), block[:, None] - positions))
    return np.concatenate(pushes)


def attraction(positions, edges, forces):
    offsets = positions[edges.second] - positions[edges.first]
    lengths = np.linalg.norm(offsets, axis=1)
    sizes = forces.attraction * edges.attraction.astype(float) * lengths**forces.attraction_exponent
    sizes[sizes < 0] = 1 / sizes[sizes < 0]
    pulls = offsets * (sizes / np.where(lengths, lengths, 1))[:, None]
    return np.column_stack(
        [np.bincount(edges.first, axis, edges.size) - np.bincount(edges.second, axis, edges.size) for axis in pulls.T]
    )


def net_and_repulsion(document, rows=slice(None)):
    positions, forces = document.shown_positions, document.forces
    push = forces.repulsion * repulsion(positions, forces.repulsion_exponent, rows)
    return push + (attraction(positions, document.edges, forces) - forces.gravity * positions)[rows], push


def imbalance(document, rows=slice(None)):
    net, push = net_and_repulsion(document, rows)
    return np.linalg.norm(net) / np.linalg.norm(push)


def energy_per_pair(document):
    """For exponents of 1."""
    forces, edges = document.forces, document.edges
    positions = document.shown_positions[:, : forces.dims]
    size = len(positions)
    squares = ((positions[edges.first] - positions[edges.second]) ** 2).sum(axis=1)
    logarithms = 0.0
    for start in range(0, size, 200):
        distances = cdist(positions[start : start + 200], positions)
        logarithms += np.log(distances[distances > 0]).sum() / 2
    springs = forces.attraction * (edges.attraction * squares).sum() + forces.gravity * (positions**2).sum()
    return (springs / 2 - forces.repulsion * logarithms) / (forces.repulsion * size * (size - 1) / 2)


def classic_round(document):
    """The positions after one round."""
    forces = document.forces
    move = net_and_repulsion(document)[0] / len(document.rows)
    move *= np.minimum(1, forces.max_move / np.linalg.norm(move, axis=1, keepdims=True))
    return document.shown_positions + forces.temperature * forces.cooling * (2 - forces.dampening) * move


def purity(positions, labels):
    """The share of each node's 10 nearest neighbours that have its label."""
    nearest = KDTree(positions).query(positions, 11)[1][:, 1:]
    return (labels[nearest] == labels[:, None]).mean()
