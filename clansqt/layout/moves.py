"""Kernels that pass once over the nodes. They work in float64, and let nothing infinite through."""

from typing import Any

import numpy as np

from clansqt.layout.arrays import FARTHEST, Quads, Singles
from clansqt.layout.lanes import helper, lean_kernel

_STRONGEST = 1e30


@helper
def _within(value: float, limit: float) -> float:
    if -limit <= value <= limit:
        return value
    return limit if value > 0 else -limit if value < 0 else 0.0


@helper
def _shortening(x: float, y: float, z: float, longest: float) -> float:
    square = x * x + y * y + z * z
    return longest / np.sqrt(square) if square > longest * longest else 1.0


@helper
def _triple(quads: Quads, row: int, factor: float) -> tuple[float, float, float]:
    return quads[row, 0] * factor, quads[row, 1] * factor, quads[row, 2] * factor


@lean_kernel()
def add_up(parts: Any, factors: Any, counted: Singles, net: Quads) -> tuple[float, float]:
    """Write the net force on the `counted` nodes. Return its squared norm, and that of the first part."""
    net_square = first_square = 0.0
    (push, pull, strut_push, nodes), (a, b, c, d) = parts, factors
    for row in range(len(net)):
        for axis in range(3):
            force = 0.0
            if counted[row]:
                first = push[row, axis] * a
                force = first + pull[row, axis] * b + strut_push[row, axis] * c + nodes[row, axis] * d
                net_square += force * force
                first_square += first * first
            net[row, axis] = _within(force, _STRONGEST)
    return net_square, first_square


@lean_kernel()
def classic_move(nodes: Quads, force: Quads, longest: float, factor: float, out: Quads) -> None:
    for row in range(len(nodes)):
        x, y, z = _triple(force, row, 1 / len(nodes))
        scale = factor * _shortening(x, y, z, longest) / len(nodes)
        for axis in range(3):
            out[row, axis] = _within(nodes[row, axis] + _within(force[row, axis] * scale, FARTHEST), FARTHEST)


@lean_kernel()
def inner(one: Quads, other: Quads) -> float:
    summed = 0.0
    for row in range(len(one)):
        x, y, z = _triple(one, row, 1.0)
        summed += x * other[row, 0] + y * other[row, 1] + z * other[row, 2]
    return summed


@lean_kernel()
def glide(nodes: Quads, step: Quads, rate: float, longest: float, momentum: float, velocity: Quads, out: Quads) -> None:
    """Nesterov's update, with `nodes` at the look-ahead point."""
    for row in range(len(nodes)):
        x, y, z = _triple(step, row, rate)
        scale = rate * _shortening(x, y, z, longest)
        for axis in range(3):
            move = _within(step[row, axis] * scale, longest)
            speed = momentum * velocity[row, axis] + move
            velocity[row, axis] = speed
            out[row, axis] = _within(nodes[row, axis] + momentum * speed + move, FARTHEST)
