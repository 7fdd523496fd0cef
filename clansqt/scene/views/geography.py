"""The items on a map of the Earth."""

from functools import lru_cache

import numpy as np

from clansqt.analysis.coordinates import located
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.scene.layers import Labels, Layer, Lines, Polygons, Scene, segments
from clansqt.scene.theme import soft
from clansqt.scene.views.common import scattered_points, view_scene
from clansqt.scene.views.land import Frame, frame_for, land_in


def geography_scene(document: Document) -> Scene:
    items = located(document)
    frame = frame_for(items.longitudes, items.latitudes, document.views.geography.centre)
    positions = frame.placed(items.longitudes, items.latitudes)
    points = scattered_points(document, items.rows, positions, 60)
    base = _base_map(frame, document.style.font_size)
    return view_scene(document, items.rows, geography_notes(document), base, points, y_up=True)


def geography_notes(document: Document) -> list[Note]:
    return [Note("Land: Natural Earth."), *located(document).notes]


@lru_cache(maxsize=4)
def _base_map(frame: Frame, font_size: int) -> list[Layer]:
    west, east, south, north = frame.west, frame.east, frame.south, frame.north
    step = next((each for each in (1, 2, 5, 10, 20) if max(east - west, north - south) <= 8 * each), 30)
    meridians = np.arange(west // step + 1, np.ceil(east / step)) * step
    parallels = np.arange(south // step + 1, np.ceil(north / step)) * step

    def line(*corners: tuple[float, float]) -> np.ndarray:
        return frame.projected(frame.traced(np.array(corners)))

    grid = [line((x, south), (x, north)) for x in meridians] + [line((west, y), (east, y)) for y in parallels]
    rim = line((west, south), (east, south), (east, north), (west, north), (west, south))
    grid_lines = segments(np.vstack([each[:-1] for each in grid]), np.vstack([each[1:] for each in grid]))
    layers: list[Layer] = [
        Lines(*grid_lines, soft(0.16), 0.6),
        Polygons(land_in(frame), soft(0.24)),
        Polygons([rim], None, soft(0.7), 0.8),
    ]
    if not frame.is_world:
        texts = [_degrees((x + 180) % 360 - 180, "EW") for x in meridians]
        texts += [_degrees(y, "NS") for y in parallels]
        ends, size = np.array([each[0] for each in grid]), 0.85 * font_size
        below = np.arange(len(grid)) < len(meridians)
        ends[below, 1] -= 0.02 * np.ptp(rim, axis=0).max()
        # A gap of half the text's length backwards centres it under its meridian.
        gaps = np.where(below, [-0.29 * size * len(text) for text in texts], 5).astype(np.float32)
        layers.append(Labels(ends, texts, soft(), np.where(below[:, None], (1, 0), (-1, 0)), gaps, size))
    return layers


def _degrees(angle: float, directions: str) -> str:
    return f"{abs(angle):g}°{directions[int(angle < 0)] if angle % 180 else ''}"
