"""What lies under the pointer, or inside an outline."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from clansqt.core.memo import remember_last
from clansqt.model.arrays import NO_ROWS, Floats, Rows, as_rows
from clansqt.scene.labels import PlacedLabel
from clansqt.scene.layers import Image, Labels, Lines, Markers, Points
from clansqt.scene.projection import Projection
from clansqt.scene.shot import Shot

_SLACK = 4.0


@dataclass(frozen=True, eq=False)
class Hit:
    rows: Callable[[], Rows] = lambda: NO_ROWS
    """What a click selects."""
    item: int | None = None
    """The row, if this is one item's marker or label."""
    text: str = ""
    ring: tuple[float, float, float] | None = None
    """The middle and radius of the marker, in pixels."""
    strokes: Floats | None = None
    """(lines, 4): the ends in pixels of the lines that light up."""
    group_label: PlacedLabel | None = None


def hit_at(shot: Shot, x: float, y: float) -> Hit | None:
    """Labels lie on top, then markers, then whatever else can be picked."""
    pane = shot.pane_at(x)
    if not pane.area.holds(x, y):
        return None
    for label in shot.labels:
        if _is_on(label, x, y) and (hit := _label_hit(label)):
            return hit
    top_first = shot.scene.layers[::-1]
    for layer in top_first:
        if isinstance(layer, Markers) and (hit := _marker_hit(layer, pane, x, y)):
            return hit
    lines = [each for each in top_first if isinstance(each, Lines) and (each.picks or each.describe)]
    if hit := _line_hit(lines, pane, x, y):
        return hit
    return next(filter(None, (_image_hit(each, pane, x, y) for each in top_first if isinstance(each, Image))), None)


def rows_inside(shot: Shot, outline: Floats) -> Rows:
    """The items whose markers, or failing those their labels, lie inside a closed outline of pixels."""
    pane = shot.pane_at(outline[0, 0])
    named = [each for each in shot.scene.layers if isinstance(each, Markers | Labels) and each.rows is not None]
    found = [NO_ROWS]
    inside = _filled(outline, int(pane.area.right) + 1, int(pane.area.bottom) + 1)
    for layer in [each for each in named if isinstance(each, Markers)] or named:
        x, y = pane.pixels(layer.positions)
        seen = np.flatnonzero(pane.area.holds(x, y))
        assert layer.rows is not None
        found.append(layer.rows[seen[inside[y[seen].astype(np.intp), x[seen].astype(np.intp)]]])
    return np.concatenate(found)


def _filled(outline: Floats, width: int, height: int) -> NDArray[np.bool_]:
    """The pixels that the outline winds around, so that a lasso may overlap itself."""
    starts, stops = outline, np.roll(outline, -1, axis=0)
    first, last = (np.clip(np.ceil(each[:, 1] - 0.5), 0, height).astype(np.intp) for each in (starts, stops))
    counts = np.abs(last - first)
    sides = np.repeat(np.arange(len(outline)), counts)
    lines = np.minimum(first, last)[sides] + np.arange(len(sides)) - (np.cumsum(counts) - counts)[sides]
    (x, y), (dx, dy) = starts[sides].T, (stops - starts)[sides].T
    columns = np.clip(np.ceil(x + (lines + 0.5 - y) * dx / dy - 0.5), 0, width).astype(np.intp)
    crossings = np.zeros((height, width + 1), dtype=np.int16)
    np.add.at(crossings, (lines, columns), np.sign(dy).astype(np.int16))
    return crossings.cumsum(axis=1, dtype=np.int16) != 0


def _is_on(label: PlacedLabel, x: float, y: float) -> bool:
    text = label.text
    offset = complex(x - text.x, y - text.y)
    if text.degrees:
        offset *= np.exp(-1j * np.radians(text.degrees))
    return abs(offset.real) <= text.width / 2 + 1 and abs(offset.imag) <= text.font.height / 2


def _label_hit(label: PlacedLabel) -> Hit | None:
    if label.layer.groups is not None:
        return Hit(group_label=label)
    if label.layer.rows is None:
        return None
    row = int(label.layer.rows[label.index])
    return Hit(lambda: as_rows([row]), row)


@remember_last
def _pixels(layer: Markers | Lines, pane: Projection) -> tuple[Points, Points]:
    return pane.pixels(layer.positions)


def _marker_hit(layer: Markers, pane: Projection, x: float, y: float) -> Hit | None:
    if layer.rows is None:
        return None
    across, down = _pixels(layer, pane)
    near = np.flatnonzero(np.abs(across - x) <= layer.scale * np.max(layer.sizes, initial=0) / 2 + _SLACK)
    radii = np.broadcast_to(layer.sizes, len(across))[near] * layer.scale / 2
    beyond = np.hypot(across[near] - x, down[near] - y) - radii
    if not (beyond <= _SLACK).any():
        return None
    under = np.flatnonzero(beyond <= 0)
    place = under[-1] if len(under) else np.nanargmin(beyond)
    marker = near[place]
    row = int(layer.rows[marker])
    return Hit(lambda: as_rows([row]), row, ring=(float(across[marker]), float(down[marker]), float(radii[place])))


def _strokes(layer: Lines, pane: Projection, chosen: NDArray[np.bool_] | list[int] | slice) -> Floats:
    across, down = _pixels(layer, pane)
    first, second = layer.ends[chosen].T
    return np.column_stack([across[first], down[first], across[second], down[second]]).astype(float)


def _line_hit(layers: list[Lines], pane: Projection, x: float, y: float) -> Hit | None:
    nearest, least = None, _SLACK
    for each in layers:
        starts, stops = _strokes(each, pane, slice(None)).view(complex).T
        offsets, sides = complex(x, y) - starts, stops - starts
        shares = np.clip((offsets * sides.conj()).real / (np.abs(sides) ** 2 + 1e-12), 0, 1)
        distances = np.abs(offsets - shares * sides)
        if (distances < least).any():
            line = int(np.nanargmin(distances))
            nearest, least = (each, line), distances[line]
    if nearest is None:
        return None
    layer, line = nearest
    strokes = [_strokes(layer, pane, [line])]
    if layer.bundles is not None:
        bundle = layer.bundles[line]
        strokes = [_strokes(each, pane, each.bundles == bundle) for each in layers if each.bundles is not None]
    return Hit(
        partial(layer.picks, line) if layer.picks else lambda: NO_ROWS,
        text=layer.describe(line) if layer.describe else "",
        strokes=np.concatenate(strokes),
    )


def _image_hit(layer: Image, pane: Projection, x: float, y: float) -> Hit | None:
    across, down, _ = pane.point_at((x, y)).tolist()
    shares = (
        (across - layer.left) / (layer.right - layer.left),
        (down - layer.top) / (layer.bottom - layer.top),
    )
    if not (layer.picks or layer.describe) or not all(0 <= share < 1 for share in shares):
        return None
    return Hit(
        partial(layer.picks, across, down) if layer.picks else lambda: NO_ROWS,
        text=layer.describe(across, down) if layer.describe else "",
    )
