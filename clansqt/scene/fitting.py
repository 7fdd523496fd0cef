"""The projection that shows a whole scene, with the labels that stick out of it."""

import numpy as np

from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats
from clansqt.scene.labels import font_of, headings
from clansqt.scene.layers import Image, Labels, Layer, Markers, Points, Polygons, Scene
from clansqt.scene.projection import Box, Projection, along
from clansqt.scene.text import Typesetter

_MEASURED_LABELS = 1000
_LEAST_SHARE_LEFT_BY_LABELS = 0.3


def fitted(scene: Scene, rotation: Floats, area: Box, typesetter: Typesetter) -> Projection:
    low, high = extent_of(scene, rotation)
    flip = np.array([1, -1 if scene.y_up else 1])
    room = np.array([area.width, area.height]) - 2 * _margin(scene, area)

    # Each thing to fit has a place in the scene, and reaches some pixels before and after it.
    places, before, after = [np.array([low[:2], high[:2]]) * flip], [np.zeros((2, 2))], [np.zeros((2, 2))]
    for layer in scene.layers:
        if isinstance(layer, Labels) and layer.directions is not None and len(layer.positions):
            chosen, lengths, heights = _label_sizes(layer, typesetter)
            heading = headings(layer, chosen, flip[:, None] * rotation[:2])
            tips, thickness = heading * lengths[:, None], np.abs(heading[:, ::-1]) * heights[:, None] / 2
            places.append(np.column_stack([along(layer.positions[chosen], axis) for axis in rotation[:2]]) * flip)
            before.append(np.minimum(tips, 0) - thickness)
            after.append(np.maximum(tips, 0) + thickness)
    place, starts, stops = np.concatenate(places), np.concatenate(before), np.concatenate(after)

    def extent(scale: Floats) -> tuple[Floats, Floats]:
        return (place * scale + starts).min(axis=0), (place * scale + stops).max(axis=0)

    widths = (high - low)[:2]
    spread = widths > 1e-12 * np.abs(high[:2])
    largest = room / np.where(spread, widths, 1.0)
    if scene.scaling == "equal":
        largest = np.full(2, largest[spread].min() if spread.any() else largest.min())
    scale = largest
    if len(place) > 2:
        scale = largest * _LEAST_SHARE_LEFT_BY_LABELS
        for _ in range(12):
            trial = (scale + largest) / 2
            first, last = extent(trial)
            fits = last - first <= room
            fits = fits.all() if scene.scaling == "equal" else fits
            scale, largest = np.where(fits, trial, scale), np.where(fits, largest, trial)
    middle = np.mean(extent(scale), axis=0) / scale * flip
    return Projection(area, rotation, np.append(middle, (low[2] + high[2]) / 2) @ rotation, scale * flip)


def extent_of(scene: Scene, rotation: Floats) -> tuple[Floats, Floats]:
    arrays = {id(points): points for layer in scene.layers if len(points := _points_of(layer))}
    return bounds(list(arrays.values()), rotation)


def bounds(arrays: list[Points], rotation: Floats) -> tuple[Floats, Floats]:
    """The least and greatest coordinates along the screen's axes. Missing positions are ignored."""
    low, high = np.full(3, np.nan), np.full(3, np.nan)
    for points in arrays:
        for axis, direction in enumerate(rotation):
            values = along(points if points.dtype.kind == "f" else points.astype(float), direction)
            low[axis] = np.fmin(low[axis], np.fmin.reduce(values))
            high[axis] = np.fmax(high[axis], np.fmax.reduce(values))
    return np.nan_to_num(low), np.nan_to_num(high)


def _points_of(layer: Layer) -> Points:
    if isinstance(layer, Image):
        return np.array([[layer.left, layer.top], [layer.right, layer.bottom]], dtype=float)
    if isinstance(layer, Polygons):
        return np.concatenate(layer.rings) if len(layer.rings) else np.zeros((0, 2))
    if isinstance(layer, Labels) and layer.directions is None:
        return layer.positions[:0]
    return layer.positions


def _margin(scene: Scene, area: Box) -> float:
    side = min(area.width, area.height)
    widest = max((np.max(each.sizes, initial=0) for each in scene.layers if isinstance(each, Markers)), default=0)
    roaming = any(isinstance(each, Labels) and each.directions is None for each in scene.layers)
    return min(side / 4, 0.7 * float(widest) + 6 + (0.04 * side if roaming else 0))


@remember_last
def _label_sizes(layer: Labels, typesetter: Typesetter) -> tuple[np.ndarray, Floats, Floats]:
    chosen = np.arange(0, len(layer.positions), len(layer.positions) // _MEASURED_LABELS + 1)
    fonts = [font_of(layer, index, typesetter.font) for index in chosen.tolist()]
    widths = [typesetter.measure(layer.texts[index], font) for index, font in zip(chosen.tolist(), fonts, strict=True)]
    gaps = np.broadcast_to(layer.gaps, len(layer.positions))[chosen]
    return chosen, gaps + widths, np.array([font.height for font in fonts])
