"""Markers whose size follows the zoom: smaller where they would hide each other, larger when few are in sight."""

from dataclasses import replace

import numpy as np

from clansqt.scene.layers import Layer, Markers, Scene
from clansqt.scene.looks import automatic_size
from clansqt.scene.projection import Projection

_SAMPLE = 4000
_LEAST_SHRUNK_SIZE = 4.0
_SCALE_BY_SHARE_SEEN = {0.3: 0.6, 0.85: 1.0}


def suited_to(scene: Scene, pane: Projection) -> Scene:
    """With the layers and the sizes of markers that suit this zoom."""

    def scaled(layer: Layer) -> Layer:
        if isinstance(layer, Markers) and layer.adapts != "no":
            scale = _scale(layer, pane)
            return replace(layer, scale=scale, outline_width=layer.outline_width * min(scale, 1))
        return layer

    return replace(scene, layers=[scaled(layer) for layer in (scene.adapted(pane) if scene.adapted else scene.layers)])


def _scale(layer: Markers, pane: Projection) -> float:
    count = len(layer.positions)
    step = count // _SAMPLE + 1
    x, y = pane.pixels(layer.positions[::step])
    seen = pane.area.holds(x, y)
    growth = automatic_size(step * max(int(seen.sum()), 1)) / automatic_size(count) if layer.adapts == "both" else 1
    sizes = np.broadcast_to(layer.sizes, count)[::step][seen]
    usual = growth * float(np.median(sizes)) if len(sizes) else 0
    if usual <= _LEAST_SHRUNK_SIZE:
        return growth
    # The markers of one item in several groups coincide, and count once.
    places = np.unique(x[seen] + 1j * y[seen])
    cells = np.unique(np.round(places / (0.7 * usual)))
    shrinking = np.interp(len(cells) / len(places), list(_SCALE_BY_SHARE_SEEN), list(_SCALE_BY_SHARE_SEEN.values()))
    return growth * max(float(shrinking), _LEAST_SHRUNK_SIZE / usual)
