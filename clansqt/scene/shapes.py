"""The outlines of the markers, which both painters and the legend share."""

import numpy as np

from clansqt.model.arrays import Floats

REACH = 1.4
"""How far any outline lies from its centre, in radii. Spiky shapes reach out to look as large as a disc."""


def _star(points: int, first_degrees: float, outer: float, inner: float | None = None) -> Floats:
    radii = np.tile([outer] if inner is None else [outer, inner], points)
    angles = np.radians(first_degrees + 360 * np.arange(len(radii)) / len(radii))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _spokes(count: int, first_degrees: float, length: float = 1.2, half_width: float = 0.36) -> Floats:
    crotch = half_width / np.tan(np.pi / count)
    spoke = np.array([length - 1j * half_width, length + 1j * half_width, crotch + 1j * half_width])
    corners = np.outer(np.exp(1j * np.radians(first_degrees + 360 * np.arange(count) / count)), spoke).ravel()
    return np.column_stack([corners.real, corners.imag])


_DOWN, _UP = 90, -90

OUTLINES: tuple[Floats, ...] = (
    _star(48, 0, 1),
    _star(4, 45, 1.27),
    _star(4, 0, 1.25),
    _star(3, _DOWN, 1.35),
    _star(3, _UP, 1.35),
    _star(4, 0, 1.4, 0.56),
    _star(4, 45, 1.4, 0.56),
    _star(6, _UP, 1.3, 0.72),
    _star(5, _DOWN, 1.38, 0.62),
    _star(5, _UP, 1.38, 0.62),
    _spokes(4, 0),
    _spokes(4, 45),
    _spokes(3, _UP),
    _spokes(3, _DOWN),
)
"""In the order of `model.groups.SHAPES`, for a radius of 1, with y downwards."""


def distance_field(outline: Floats, reach: float, samples: int) -> Floats:
    """The distance to the outline, negative inside, at the centres of a grid over ±`reach`."""
    steps = (np.arange(samples) + 0.5) * 2 * reach / samples - reach
    corners = outline[:, 0] + 1j * outline[:, 1]
    sides = np.roll(corners, -1) - corners
    offsets = (steps + 1j * steps[:, None])[..., None] - corners
    along = np.clip((offsets / sides).real, 0, 1)
    turns = np.angle((offsets - sides) * offsets.conj()).sum(axis=-1)
    return np.abs(offsets - along * sides).min(axis=-1) * np.where(np.abs(turns) > np.pi, -1, 1)
