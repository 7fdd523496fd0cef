"""Finds each label a place where it covers no other label, and as few markers as it can."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import Floats, Rows
from clansqt.scene.layers import Haze, Labels, Lines, Markers, Points, Scene
from clansqt.scene.projection import Projection, along
from clansqt.scene.text import Font, Text, Typesetter
from clansqt.scene.theme import Theme

Indices = NDArray[np.intp]
Slots = Mapping[tuple[int, int], int]
"""Where each label lay, by its layer's place among the labels and its own index."""

_FEW = 300
_MOST_TRIED, _MOST_TRIED_NEARBY = 1200, 500
_CELL = 3
_WIDEST_MARKER_IN_CELLS = 16
_PADDING = 2.0
_DISTANCES = np.array([0, 9, 20, 34, 52, 76, 108, 150, 210])
_ANGLES = np.radians([0, 180, -90, 90, -45, -135, 45, 135, -20, -160, 20, 160, -70, -110, 70, 110])
_TWISTS = np.radians([0, 0, 0, 8, -7, 13, -12, 4, -3])
"""Each ring is turned a little, so that long leaders do not lie on each other."""
_SLOT_ANGLES = (_TWISTS[:, None] + _ANGLES).ravel()
_HEADINGS = np.column_stack([np.cos(_SLOT_ANGLES), np.sin(_SLOT_ANGLES)])
_SIDES = _HEADINGS / np.abs(_HEADINGS).max(axis=1, keepdims=True)
_REACHES = np.repeat(_DISTANCES, len(_ANGLES))
_SLOT_COSTS = _REACHES + np.tile(np.arange(len(_ANGLES)) * 0.25, len(_DISTANCES))
_COST_OF_COVERED_CELL = 8
_NEARBY, _COST_OF_NEARBY_CELL = 16, 0.5
_GROUP_LABELS_SHARE_OF_VIEW = 0.07
_COST_OF_CROSSING = 80
_FEW_CELLS = 4
_ALWAYS_NAMED_GROUPS = 5
_LEADER_FROM = 9


class PlacedLabel(NamedTuple):
    text: Text
    layer: Labels
    index: int  # type: ignore[assignment]


def font_of(layer: Labels, index: int, usual: Font) -> Font:
    def own(values: Any) -> Any:
        return values[index] if isinstance(values, np.ndarray) else values

    size = usual.size if layer.sizes is None else max(1, round(float(own(layer.sizes))))
    return Font(usual.family, size, bool(own(layer.bold)), bool(own(layer.italic)))


def headings(layer: Labels, chosen: Indices, linear: Floats) -> Floats:
    """Unit vectors on screen along which the chosen labels run."""
    directions = np.asarray(layer.directions, dtype=float)
    directions = directions[chosen] if directions.ndim == 2 else np.tile(directions, (len(chosen), 1))
    angles = np.arctan2(along(directions, linear[1]), along(directions, linear[0]))
    return np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass
class Placer:
    """`before` keeps labels where they were in the last frame, so that they do not jump about."""

    scene: Scene
    projection: Projection
    typesetter: Typesetter
    theme: Theme
    before: Slots = field(default_factory=dict)
    slots: dict[tuple[int, int], int] = field(default_factory=dict)
    placed: list[PlacedLabel] = field(default_factory=list)
    _taken: Floats = field(default_factory=lambda: np.zeros((0, 6)))
    """For each placed label: its middle, half its width and height, and the cosine and sine of its angle."""

    def place_all(self, selection: Rows) -> list[PlacedLabel]:
        layers = [each for each in self.scene.layers if isinstance(each, Labels)]
        for number, layer in sorted(enumerate(layers), key=lambda entry: entry[1].directions is None):
            chosen, anchors = self._in_sight(layer, selection)
            if not len(chosen):
                continue
            texts = self._texts(layer, chosen)
            gaps = np.broadcast_to(layer.gaps, len(layer.positions))[chosen]
            if layer.rows is not None:
                gaps = gaps * max((each.scale for each in self.scene.layers if isinstance(each, Markers)), default=1)
            self._taken = np.concatenate([self._taken[: len(self.placed)], np.zeros((len(chosen), 6))])
            if layer.directions is None:
                self._place_nearby(number, layer, chosen, texts, anchors, gaps)
            else:
                self._place_directed(layer, chosen, texts, anchors, gaps)
        return self.placed

    def _in_sight(self, layer: Labels, selection: Rows) -> tuple[Indices, Floats]:
        chosen = np.arange(len(layer.positions))
        if layer.selected_at_most is not None:
            if layer.rows is None or not 0 < len(selection) <= layer.selected_at_most:
                return chosen[:0], np.zeros((0, 2))
            chosen = np.flatnonzero(np.isin(layer.rows, selection))
        x, y = self.projection.pixels(layer.positions[chosen])
        seen = np.flatnonzero(self.projection.area.holds(x, y))
        if len(seen) > _FEW:
            seen = seen[self._one_a_cell(layer, x[seen], y[seen])]
        elif layer.rows is not None and layer.directions is None:
            # Points that stand alone choose first; the names of a crowd need leaders anyway.
            places = x[seen] + 1j * y[seen]
            seen = seen[np.argsort((np.abs(places - places[:, None]) < 2 * _NEARBY).sum(axis=1), kind="stable")]
        if layer.rows is not None and len(selection):
            seen = seen[np.argsort(~np.isin(layer.rows[chosen[seen]], selection), kind="stable")]
        return chosen[seen], np.column_stack([x[seen], y[seen]]).astype(float)

    def _one_a_cell(self, layer: Labels, x: Points, y: Points) -> Indices:
        side = self.typesetter.font.height / (1 if layer.directions is None else 4)
        while True:
            columns, lines = (x / side).astype(np.intp), (y / side).astype(np.intp)
            first = np.full((lines.max() + 1, columns.max() + 1), -1)
            first[lines[::-1], columns[::-1]] = np.arange(len(x))[::-1]
            if np.count_nonzero(first >= 0) <= (_MOST_TRIED_NEARBY if layer.directions is None else _MOST_TRIED):
                return np.sort(first[first >= 0])
            side *= 1.5

    def _texts(self, layer: Labels, chosen: Indices) -> list[Text]:
        colours = self.theme.legible(np.broadcast_to(layer.colours, (len(layer.positions), 4))[chosen])
        backed = layer.directions is None and any(isinstance(each, Lines | Haze) for each in self.scene.layers)
        texts = []
        for index, colour in zip(chosen.tolist(), colours.tolist(), strict=True):
            text, font = layer.texts[index], font_of(layer, index, self.typesetter.font)
            width = self.typesetter.measure(text, font)
            texts.append(Text(text, font, tuple(colour), 0, 0, width, 0, backed or layer.groups is not None))
        return texts

    def _place_directed(self, layer: Labels, chosen: Indices, texts: list[Text], anchors: Floats, gaps: Floats) -> None:
        runs, first = headings(layer, chosen, self.projection.matrix), len(self.placed)
        is_list = self.scene.scaling == "rows" and (layer.rows is not None or layer.groups is not None)
        for index, text, anchor, gap, heading in zip(chosen.tolist(), texts, anchors, gaps, runs, strict=True):
            x, y = (anchor + heading * (gap + text.width / 2)).tolist()
            cosine, sine = (heading if heading[0] > 1e-6 or heading[1] < -0.999999 else -heading).tolist()
            # In a list of rows, a label beside another would lie across that row's lines.
            half_width = 1e6 if is_list and abs(sine) < 1e-6 else text.width / 2
            shape = (x, y, half_width, text.font.size * 0.53, cosine, sine)
            if text.text and not self._collides(*shape):
                degrees = round(float(np.degrees(np.arctan2(sine, cosine))), 3)
                self._keep(PlacedLabel(text._replace(x=x, y=y, degrees=degrees), layer, index), shape)
        self._taken[first : len(self.placed), 2] = [each.text.width / 2 for each in self.placed[first:]]

    def _collides(self, x: float, y: float, half_width: float, half_height: float, cos: float, sin: float) -> bool:
        """Two rectangles are apart if they are apart along a side of either."""
        other_x, other_y, widths, heights, cosines, sines = self._taken[: len(self.placed)].T
        dx, dy = other_x - x, other_y - y
        parallel, across = np.abs(cosines * cos + sines * sin), np.abs(sines * cos - cosines * sin)
        touching = np.abs(dy * cos - dx * sin) < half_height + widths * across + heights * parallel
        if not touching.any():
            return False
        touching &= np.abs(dx * cos + dy * sin) < half_width + widths * parallel + heights * across
        touching &= np.abs(dx * cosines + dy * sines) < widths + half_width * parallel + half_height * across
        touching &= np.abs(dy * cosines - dx * sines) < heights + half_width * across + half_height * parallel
        return bool(touching.any())

    def _place_nearby(
        self, number: int, layer: Labels, chosen: Indices, texts: list[Text], anchors: Floats, gaps: Floats
    ) -> None:
        area = self.projection.area
        crowded = len(chosen) > (_FEW if layer.groups is None else 40)
        count = len(_ANGLES) * (len(_DISTANCES) if not crowded else 1 if layer.groups is None else 4)
        halves = np.array([(text.width / 2 + _PADDING, text.font.height / 2 + _headroom(text)) for text in texts])
        touches = anchors[:, None] + _HEADINGS[:count] * (gaps[:, None] + _REACHES[:count])[..., None]
        middles = touches + _SIDES[:count] * halves[:, None]
        covered = self._covered_cells(middles, halves[:, None])
        costs = _SLOT_COSTS[:count] + _COST_OF_COVERED_CELL * covered
        # Far from its own point, a label beside other points would be taken for theirs.
        far = np.flatnonzero(_REACHES[:count] > 2 * _NEARBY)
        costs[:, far] += _COST_OF_NEARBY_CELL * self._covered_cells(middles[:, far], halves[:, None] + _NEARBY)
        if layer.groups is None:
            # A name may cover its point's neighbours, but it does not travel to hide others.
            costs[(covered > _FEW_CELLS) & (_REACHES[:count] > 0)] = np.inf
        elif crowded:
            # Not all groups can be named anyway, so only the largest may hide points.
            costs[_ALWAYS_NAMED_GROUPS:][covered[_ALWAYS_NAMED_GROUPS:] > _FEW_CELLS] = np.inf
        room = np.array([area.width, area.height]) / 2 - halves
        costs[(np.abs(middles - area.middle) > room[:, None]).any(axis=2)] = np.inf

        pinned = np.zeros(len(chosen), dtype=bool)
        if layer.pinned is not None:
            wishes = np.column_stack(self.projection.pixels(layer.pinned[chosen]))
            pinned = ~np.isnan(wishes[:, 0])
            middles[pinned, 0] = np.clip(wishes, area.middle - room, area.middle + room)[pinned]
            costs[pinned, 0] = -np.inf

        budget = np.inf if layer.groups is None else _GROUP_LABELS_SHARE_OF_VIEW * area.width * area.height
        order = np.argsort(~pinned, kind="stable")
        for place in order[costs.min(axis=1)[order] < np.inf].tolist():
            index, text, half = int(chosen[place]), texts[place], halves[place]
            if not text.text or (crowded and budget <= 0 and not pinned[place]):
                continue
            if (last := self.before.get((number, index), count)) < count:
                costs[place, last] -= 60
            cost = np.where(self._blocked(middles[place], half), np.inf, costs[place])
            if layer.groups is not None and not crowded:
                cost += _COST_OF_CROSSING * self._crosses(anchors[place], touches[place])
            if cost[slot := int(cost.argmin())] == np.inf:
                continue
            self.slots[number, index] = slot
            budget -= 4 * half[0] * half[1]
            x, y = middles[place, slot].tolist()
            leader = _leader(anchors[place], gaps[place], middles[place, slot], half)
            text = text._replace(x=x, y=y, leader=leader, backed=text.backed or covered[place, slot] > _FEW_CELLS)
            self._keep(PlacedLabel(text, layer, index), (x, y, *half, 1, 0))

    def _blocked(self, middles: Floats, half: Floats) -> NDArray[np.bool_]:
        x, y, widths, heights, cosines, sines = self._taken[: len(self.placed)].T
        reach_x = half[0] + widths * np.abs(cosines) + heights * np.abs(sines)
        reach_y = half[1] + widths * np.abs(sines) + heights * np.abs(cosines)
        return ((np.abs(middles[:, :1] - x) < reach_x) & (np.abs(middles[:, 1:] - y) < reach_y)).any(axis=1)

    def _crosses(self, start: Floats, stops: Floats) -> Any:
        """Whether each leader would run through a label."""
        spots = start + np.linspace(0.2, 0.9, 6)[:, None, None] * (stops - start)
        return self._blocked(spots.reshape(-1, 2), np.full(2, _PADDING)).reshape(len(spots), -1).any(axis=0)

    def _keep(self, label: PlacedLabel, shape: tuple[float, ...]) -> None:
        self._taken[len(self.placed)] = shape
        self.placed.append(label)

    def _covered_cells(self, middles: Floats, halves: Floats) -> NDArray[np.integer[Any]]:
        sums = self._marker_sums
        corner, last = np.array(self.projection.area[:2]), np.array(sums.shape[::-1]) - 1
        (left, top), (right, bottom) = (
            np.clip(np.rint((edge - corner) / _CELL), 0, last).astype(np.intp).transpose(2, 0, 1)
            for edge in (middles - halves, middles + halves)
        )
        return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]

    @cached_property
    def _marker_sums(self) -> NDArray[np.int32]:
        """A summed-area table of the cells that markers cover."""
        area = self.projection.area
        covered = np.zeros((int(area.height / _CELL) + 2, int(area.width / _CELL) + 2), dtype=bool)
        reach = 0
        for layer in self.scene.layers:
            if isinstance(layer, Markers) and len(layer.positions):
                step = len(layer.positions) // 30_000 + 1
                x, y = self.projection.pixels(layer.positions[::step])
                sizes = np.broadcast_to(layer.sizes, len(layer.positions))[::step]
                seen = area.holds(x, y) & (sizes > 0)
                lines, columns = (y[seen] - area.top) / _CELL, (x[seen] - area.left) / _CELL
                covered[lines.astype(np.intp) + 1, columns.astype(np.intp) + 1] = True
                reach = max(reach, int(layer.scale * float(sizes.mean()) / 2 / _CELL + 0.3))
        for _ in range(min(reach, _WIDEST_MARKER_IN_CELLS // 2)):
            for view in (covered, covered[::-1], covered.T, covered.T[::-1]):
                view[1:] |= view[:-1].copy()
        covered[0], covered[:, 0] = False, False
        return covered.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)


def _leader(anchor: Floats, gap: float, middle: Floats, half: Floats) -> tuple[float, ...] | None:
    nearest = np.clip(anchor, middle - half, middle + half)
    length = float(np.hypot(*(nearest - anchor)))
    if length < gap + _LEADER_FROM - 1:
        return None
    return (*(anchor + (nearest - anchor) * min(gap - 1.5, 4) / length).tolist(), *nearest.tolist())


def _headroom(text: Text) -> float:
    """Tie bars and stacked accents rise above the line."""
    return 0.5 if text.text.isascii() else 0.125 * text.font.size
