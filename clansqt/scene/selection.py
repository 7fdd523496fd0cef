"""How selected items are marked."""

from dataclasses import replace
from typing import Any

import numpy as np

from clansqt.model.arrays import Rows
from clansqt.scene.layers import Layer, Markers, Scene
from clansqt.scene.theme import Theme

_MOST_RINGED = 20_000


def marked_layers(scene: Scene, selection: Rows, theme: Theme) -> list[Layer]:
    """Selected markers come to the top, inside a ring. A vast selection is tinted, which costs no drawing."""
    layers: list[Layer] = []
    for layer in scene.layers:
        layers.append(layer)
        if not isinstance(layer, Markers) or layer.rows is None or not len(selection):
            continue
        chosen = np.flatnonzero(np.isin(layer.rows, selection))
        if len(chosen) > _MOST_RINGED:
            colours = np.broadcast_to(theme.resolved(layer.colours), (len(layer.rows), 4)).copy()
            colours[chosen] = theme.selection
            layers[-1] = replace(layer, colours=colours)
        elif len(chosen):
            selected = _only(layer, chosen)
            sizes = np.asarray(selected.sizes, dtype=np.float32) * layer.scale
            rings = (1.15 * sizes + np.clip(sizes, 2.5, 5)).astype(np.float32)
            if scene.style.selection_size:
                # Java CLANS's files set sizes that the point itself would cover.
                rings = np.maximum(np.float32(scene.style.selection_size), sizes + 3)
            # In a crowd the markers cover each other's rings, so their own outlines take the colour too.
            selected = replace(selected, outlines=np.full((len(chosen), 4), theme.selection, np.uint8))
            layers += [Markers(selected.positions, theme.selection, rings, outline_width=0), selected]
    return layers


def _only(layer: Markers, chosen: np.ndarray) -> Markers:
    arrays: dict[str, Any] = {name: each for name, each in vars(layer).items() if isinstance(each, np.ndarray)}
    return replace(layer, **{name: each[chosen] for name, each in arrays.items() if each.ndim})
