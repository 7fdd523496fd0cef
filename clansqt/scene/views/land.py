"""Land outlines in a map's frame."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from clansqt.model.arrays import Floats

# The usual cuts: through the Bering Strait, and through the middle of the Atlantic.
_MERIDIANS = {"atlantic": 11.0, "pacific": 155.0}
_WIDEST_REGION = 140
_LONGEST_STROKE = 2.0


@dataclass(frozen=True)
class Frame:
    """In degrees. `east` is above `west`, past 180 if need be."""

    west: float
    east: float
    south: float
    north: float

    @property
    def is_world(self) -> bool:
        return self.east - self.west == 360

    def placed(self, longitudes: Floats, latitudes: Floats) -> Floats:
        return self.projected(np.column_stack([(longitudes - self.west) % 360 + self.west, latitudes]))

    def projected(self, degrees: Floats) -> Floats:
        """The world in Equal Earth (Šavrič, Patterson & Jenny 2019); a region true to shape at its middle."""
        x, y = np.radians(degrees - [(self.west + self.east) / 2, 0]).T
        if not self.is_world:
            return np.column_stack([x * np.cos(np.radians(self.south + self.north) / 2), y])
        angle = np.arcsin(np.sqrt(0.75) * np.sin(y))
        height = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
        return np.column_stack([x * np.cos(angle) / (np.sqrt(0.75) * height.deriv()(angle)), height(angle)])

    def traced(self, corners: Floats) -> Floats:
        """A line, with enough points between its corners to follow the projection's curves."""
        pieces = np.ceil(np.abs(np.diff(corners, axis=0)).max(axis=1) / _LONGEST_STROKE).clip(1)
        reached = np.append(0, pieces.cumsum())
        steps = np.arange(reached[-1] + 1)
        return np.column_stack([np.interp(steps, reached, axis) for axis in corners.T])


def frame_for(longitudes: Floats, latitudes: Floats, centre: str | None) -> Frame:
    """The world about a chosen ocean. Otherwise the items' region, or the world that keeps them together."""
    around = np.sort(longitudes % 360)
    gaps = np.diff(around, append=around[0] + 360)
    width, west = 360 - gaps.max(), (around[(gaps.argmax() + 1) % len(around)] + 180) % 360 - 180
    south, north = latitudes.min(), latitudes.max()
    if centre is None and width <= _WIDEST_REGION:
        margin = max(0.07 * max(width, north - south), 2)
        south, north = max(south - margin, -90), min(north + margin, 90)
        return Frame(*map(float, (west - 1.4 * margin, west + width + 1.4 * margin, south, north)))
    spans = {name: np.ptp((longitudes - meridian + 180) % 360) for name, meridian in _MERIDIANS.items()}
    meridian = _MERIDIANS[centre or ("pacific" if spans["pacific"] < 0.8 * spans["atlantic"] else "atlantic")]
    return Frame(meridian - 180, meridian + 180, -60 if south > -58 else -90, 90)


@lru_cache(maxsize=4)
def land_in(frame: Frame) -> list[Floats]:
    """Projected rings, to be filled by the even-odd rule."""
    low, high = np.array([frame.west, frame.south]), np.array([frame.east, frame.north])
    rings, lows, highs = _rings()
    pieces = []
    for index in np.flatnonzero(((lows < high) & (highs > low)).all(axis=1)):
        ring = rings[index]
        for axis in (0, 1):
            if lows[index, axis] < low[axis] or highs[index, axis] > high[axis]:
                ring = _clipped(_clipped(ring, axis, low[axis], 1), axis, high[axis], -1)
        if len(ring) >= 3:
            pieces.append(ring if ring is rings[index] else frame.traced(np.vstack([ring, ring[:1]])))
    if not pieces:
        return []
    return np.split(frame.projected(np.vstack(pieces)), np.cumsum([len(piece) for piece in pieces[:-1]]))


@cache
def _rings() -> tuple[list[Floats], Floats, Floats]:
    """Three turns of the globe side by side, so that any frame is a plain cut; and the rings' bounds."""
    with (files("clansqt.resources") / "land.npz").open("rb") as stream, np.load(stream) as stored:
        coasts = np.split(stored["steps"].T.cumsum(axis=0) / 100, stored["sizes"].cumsum()[:-1])
    rings = []
    for coast in coasts:
        turn = np.sign(round(coast[-1, 0] - coast[0, 0]))
        copies = [coast + np.array([shift * (turn or 1), 0]) for shift in (-360, 0, 360)]
        if turn:
            # Antarctica's coast goes round the globe, and closes through the pole.
            copies = [np.vstack([*copies, [copies[-1][-1, 0], -90], [copies[0][0, 0], -90]])]
        rings += copies
    points, starts = np.vstack(rings), np.cumsum([0, *map(len, rings[:-1])])
    return rings, np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)


def _clipped(ring: Floats, axis: int, bound: float, side: int) -> Floats:
    """Sutherland and Hodgman's clipping, to one side of a meridian or parallel."""
    following = np.roll(ring, -1, axis=0)
    inside = side * (ring[:, axis] - bound) >= 0
    crosses = inside != np.roll(inside, -1)
    along = np.divide(bound - ring[:, axis], (following - ring)[:, axis], np.zeros(len(ring)), where=crosses)
    crossings = ring + along[:, None] * (following - ring)
    return np.stack([ring, crossings], axis=1)[np.column_stack([inside, crosses])]
