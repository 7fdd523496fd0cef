"""Markers and names for items that stand side by side: in a column, on a ring, or fanning out."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from clansqt.model.arrays import Floats, Rows, as_rows
from clansqt.model.document import Document
from clansqt.model.style import Style
from clansqt.scene.layers import Labels, Layer, Lines, Markers, Points, segments
from clansqt.scene.looks import automatic_size, looks_of
from clansqt.scene.markers import item_labels, item_markers, name_labels
from clansqt.scene.projection import Projection
from clansqt.scene.text import shortened
from clansqt.scene.theme import ink, soft
from clansqt.scene.views.common import Zoomed, unit_vectors

_SMALLEST_NAME = 8
_LINE = 1.1
"""The room that a name needs, in font sizes."""
_GROUPS_NAMED_BELOW = 4.5
"""Pixels an item. With less, the few names that fit would say nothing."""
_MOST_GROUPS = 200
_FULLEST_FAN = 0.9
_MOST_FANNED = 600


class Leaves:
    """`rows` are in the order in which they stand. `pitch` is the pixels from one to the next."""

    def __init__(self, document: Document, rows: Rows, tips: Points):
        self._document, self._rows, self.tips = document, rows, tips
        self.full_pitch = 1.05 * _LINE * document.style.font_size
        """From here on, names have their full size."""
        self._markers = item_markers(document, tips, rows)
        self._marker_places = looks_of(document, rows).places
        self._names = name_labels(document, tips, rows)
        asks_for_names = document.style.labels in ("automatic", "all", "both")
        self._other_labels = None if asks_for_names else item_labels(document, tips, rows)

    def font_size(self, pitch: float) -> int:
        chosen = self._document.style.font_size
        return int(np.clip(pitch / _LINE, _SMALLEST_NAME, chosen)) if chosen == Style.font_size else chosen

    def markers(self, pitch: float, positions: Points | None = None) -> Markers:
        markers = self._markers
        if positions is not None:
            markers = replace(markers, positions=positions[self._marker_places])
        return replace(markers, sizes=markers.sizes * self._marker_scale(pitch))

    def labels(self, pitch: float, positions: Points, directions: Points | tuple[float, float]) -> list[Labels]:
        if self._other_labels is not None:
            return self._other_labels
        gaps = (np.asarray(self._names.gaps, np.float32) - 2) * self._marker_scale(pitch) + 3
        size = float(self.font_size(pitch))
        names = replace(self._names, positions=positions, directions=directions, gaps=gaps, sizes=size)
        if pitch >= _GROUPS_NAMED_BELOW or self._document.style.labels != "automatic" or not len(self._runs[0]):
            return [names]
        places, of_groups = self._runs
        headings = np.broadcast_to(directions, positions.shape)[places]
        return [
            replace(names, directions=None, selected_at_most=10),
            replace(of_groups, positions=positions[places], directions=headings),
        ]

    def leaders(self, positions: Points, least: float) -> list[Layer]:
        """Lines to the names that stand further than `least` from their tips."""
        far = np.hypot(*(positions - self.tips).T) > least
        if self._other_labels is not None or not far.any():
            return []
        return [Lines(*segments(self.tips[far], positions[far]), soft(0.5), 0.5)]

    def _marker_scale(self, pitch: float) -> float:
        """Chosen sizes only shrink, as far as they must to stay in their rows."""
        style = self._document.style
        if style.point_size is None:
            return float(np.clip(0.75 * pitch, 3, 8) / automatic_size(len(self._rows)))
        return min(1.0, max(0.9 * pitch, 3) * style.point_scale / self._usual_size) if style.adapt_sizes else 1.0

    @cached_property
    def _usual_size(self) -> float:
        return max(float(np.median(self._markers.sizes)), 1)

    @cached_property
    def _runs(self) -> tuple[Rows, Labels]:
        """The middle of each group's longest run of items, longest first, and the groups' names."""
        document, style = self._document, self._document.style
        owners = document.groups.owners(document.size)[self._rows]
        starts = np.flatnonzero(np.diff(owners, prepend=-2))
        lengths = np.diff(starts, append=len(owners))
        runs = np.argsort(-lengths, kind="stable")
        runs = runs[owners[starts[runs]] >= 0]
        runs = runs[np.sort(np.unique(owners[starts[runs]], return_index=True)[1])][:_MOST_GROUPS]
        places = as_rows(starts[runs] + lengths[runs] // 2)
        groups = [document.groups.groups[owner] for owner in owners[places]]
        colours = np.array([ink() if style.colour_by else group.look.colour for group in groups], np.uint8)
        names = looks_of(document, self._rows).names
        texts = [shortened(names[owner], style.label_length) for owner in owners[places].tolist()]
        size = 0.9 * style.font_size
        return places, Labels(self.tips[places], texts, colours, gaps=7.0, sizes=size, bold=True, groups=owners[places])


def in_column(leaves: Leaves) -> Zoomed:
    """For tips one unit below each other."""
    # Zooming spreads only the rows, so the room that the names will grow into is kept free from the start.
    unseen = [replace(each, selected_at_most=0) for each in leaves.labels(leaves.full_pitch, leaves.tips, (1.0, 0.0))]

    def zoomed(projection: Projection) -> list[Layer]:
        pitch = abs(float(projection.scale[1]))
        positions = leaves.tips
        if pitch < _GROUPS_NAMED_BELOW:
            positions = np.column_stack([_furthest_nearby(positions[:, 0], 6 / pitch), positions[:, 1]])
        return [leaves.markers(pitch), *leaves.labels(pitch, positions, (1.0, 0.0)), *unseen]

    return Zoomed(zoomed, leaves.full_pitch)


def on_ring(leaves: Leaves, directions: Points) -> Zoomed:
    """For tips at even angles about the origin. Once the ring is too large to see, names stand at the tips."""
    radius = np.hypot(*leaves.tips.T).max()
    ring = radius * directions

    def zoomed(projection: Projection) -> list[Layer]:
        pixels = radius * abs(float(projection.scale[0]))
        pitch = 2 * np.pi * pixels / len(ring)
        if pitch >= _GROUPS_NAMED_BELOW and pixels > 0.7 * min(projection.area.width, projection.area.height):
            return [leaves.markers(pitch), *leaves.labels(pitch, leaves.tips, directions)]
        leaders = leaves.leaders(ring, 0) if pitch >= _SMALLEST_NAME else []
        return [*leaders, leaves.markers(pitch), *leaves.labels(pitch, ring, directions)]

    return Zoomed(zoomed, leaves.full_pitch * len(ring) / (2 * np.pi * radius))


def fanned(leaves: Leaves, directions: Points) -> Zoomed:
    """For tips in circular order. Close kin crowd together, so their names move apart as far as they must."""
    tips = leaves.tips
    # About the point nearest to all the tips' lines.
    centre = 2 * np.mean(tips - (tips * directions).sum(axis=1, keepdims=True) * directions, axis=0)
    radii, angles = np.hypot(*(tips - centre).T), np.arctan2(*(tips - centre).T[::-1])
    around = np.argsort(angles)

    def zoomed(projection: Projection) -> list[Layer]:
        scale = abs(float(projection.scale[0]))
        pitch = _FULLEST_FAN * 2 * np.pi * radii.max() * scale / len(tips)
        seen = np.flatnonzero(projection.area.holds(*projection.pixels(tips)))
        if pitch < _GROUPS_NAMED_BELOW or len(seen) > _MOST_FANNED:
            outwards = unit_vectors(angles)
            reach = _furthest_nearby(radii[around], 16 / pitch)[np.argsort(around)]
            return [leaves.markers(pitch), *leaves.labels(pitch, centre + reach[:, None] * outwards, outwards)]
        line = min(1.05 * _LINE * leaves.font_size(pitch), 1.08 * pitch) / scale
        # Names that need most of the rim stand on it, so that the picture's size does not depend on its scale.
        needed = line * scale / pitch
        reach = np.maximum(radii, radii.max() * (1 if needed > 0.75 else needed))
        spread = _spread(angles, line / reach)
        apart = np.abs((spread[seen, None] - angles[seen] + np.pi) % (2 * np.pi) - np.pi)
        in_the_way = apart * reach[seen, None] < 0.65 * line
        reach[seen] = np.maximum(reach[seen], np.where(in_the_way, radii[seen], 0).max(axis=1, initial=0))
        outwards = unit_vectors(spread)
        positions = centre + reach[:, None] * outwards
        # A name that has moved steps outwards too, so that its leader can be followed.
        positions += np.minimum(np.abs(spread - angles) * reach, 1.2 * line)[:, None] * outwards
        return [
            *leaves.leaders(positions + 5 / scale * outwards, 0.9 * line),
            leaves.markers(pitch),
            *leaves.labels(pitch, positions, outwards),
        ]

    return Zoomed(zoomed, leaves.full_pitch * len(tips) / (_FULLEST_FAN * 2 * np.pi * radii.max()))


def _spread(angles: Floats, widths: Floats) -> Floats:
    """The angles, moved no more than is needed for each to have its width. These must fit into one turn."""
    order, count = np.argsort(angles), len(angles)
    # The turns before and after make the circle a line.
    steps = np.tile((widths[order] + np.roll(widths[order], 1)) / 2, 3).cumsum()
    slack = np.concatenate([angles[order] + 2 * np.pi * turn for turn in (-1, 0, 1)]) - steps
    evened = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2 + steps
    return evened[count : 2 * count][np.argsort(order)]


def _furthest_nearby(reaches: Points, items: float) -> Points:
    """The greatest reach within about so many items to either side."""
    step = int(np.clip(items, 1, len(reaches)))
    blocks = np.pad(np.maximum.reduceat(reaches, range(0, len(reaches), step)), 1)
    return np.max([blocks[:-2], blocks[1:-1], blocks[2:]], axis=0).repeat(step)[: len(reaches)]
