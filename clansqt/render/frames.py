"""Frames for the screen: as much detail as keeps motion fluid, and all of it at rest."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QImage, QPainter

from clansqt.render.detail import FULL, Detail
from clansqt.render.fonts import text_width
from clansqt.render.gl_context import GlContext, GlUnusable
from clansqt.render.painter import ShotPainter, haze_image, new_image, rasterise
from clansqt.scene.layers import Haze, Layer, Lines, Markers, Scene
from clansqt.scene.projection import Projection
from clansqt.scene.shot import Shot, Viewpoint, compose

if TYPE_CHECKING:
    from clansqt.render.gl_painter import GlPainter

_FRAME_SECONDS = 0.04
_LINE_COST = 40
"""The work of starting a line, in pixels of its length."""
_HAZE_COST = 0.25
"""The work for a pixel of a haze, against that for one of a line."""
_FIRST_BUDGET, _LEAST_BUDGET = 1e6, 4e5
_SMOOTH_LINES_COST = 4
_REFINEMENT = 8
_MOVING_MARKERS = {"opengl": 120_000, "plain": 20_000, "outlined": 3_000}


@dataclass(frozen=True, eq=False)
class Frame:
    shot: Shot
    image: QImage
    detail: Detail


@dataclass(frozen=True, eq=False)
class _Backdrop:
    """The map's edges in full detail, kept so that selecting and recolouring need not draw them again."""

    edges: list[Lines | Haze]
    setting: tuple[object, ...]
    images: list[QImage]

    def shows(self, edges: list[Lines | Haze], setting: tuple[object, ...]) -> bool:
        return (
            setting == self.setting
            and list(map(_look, edges)) == list(map(_look, self.edges))
            and np.array_equal(edges[0].positions, self.edges[0].positions)
        )


class FrameMaker:
    """Serves one view, on one worker at a time."""

    def __init__(self) -> None:
        self.context: GlContext | None = None
        """Until this is set, and if it fails, frames come from the QPainter painter."""
        self.opengl: GlPainter | None = None
        self.frame_seconds = _FRAME_SECONDS
        """How long the last quick frame took."""
        self._opengl_failed = self._has_drawn = False
        self._budget = _FIRST_BUDGET
        self._backdrop: _Backdrop | None = None

    def quick(self, scene: Scene, viewpoint: Viewpoint, density: float, last: Shot | None, glide: float) -> Frame:
        self._load_opengl()
        started = time.perf_counter()
        shot = compose(scene, viewpoint, text_width, last, glide)
        composed = time.perf_counter()
        edges = [] if self._kept(shot.layers, shot.panes[0], shot, density) else _edges(shot.layers)
        cost = len(shot.panes) * sum(_cost(each, shot.panes[0], density) for each in edges)
        share = min(1, self._budget / cost) if cost else 1
        if not self._has_drawn and any(isinstance(each, Haze) for each in edges):
            # The first picture must not wait for the haze's kernel.
            share = 0
        smooth = _SMOOTH_LINES_COST * cost <= self._budget or all(isinstance(each, Haze) for each in edges)
        frame = self._paint(shot, density, Detail(share, self._marker_step(shot), smooth))
        self._has_drawn |= bool(shot.layers)
        self.frame_seconds = time.perf_counter() - started
        if share and cost > _LEAST_BUDGET / _SMOOTH_LINES_COST:
            allowed = max(_FRAME_SECONDS - (composed - started), _FRAME_SECONDS / 2)
            speed = allowed / (time.perf_counter() - composed)
            budget = self._budget * min(max(speed, 0.4), 1.5) ** 0.7
            self._budget = max(_LEAST_BUDGET, min(budget, 2 * _SMOOTH_LINES_COST * cost))
        return frame

    def finer(self, frame: Frame, *, keep_places: bool) -> Frame:
        """The next step towards full detail. Labels take the places that they have in a figure."""
        self._load_opengl()
        shot, share = frame.shot, frame.detail.line_share * _REFINEMENT
        if not keep_places:
            shot = compose(shot.source, shot.viewpoint, text_width)
        detail = Detail(share, smooth_lines=False) if 0 < share < 0.5 else FULL
        return self._paint(shot, frame.image.devicePixelRatio(), detail)

    def _load_opengl(self) -> None:
        if self.context and not self.opengl and not self._opengl_failed:
            try:
                from clansqt.render.gl_painter import GlPainter
            except (ImportError, AttributeError) as error:  # PyOpenGL raises either without its library.
                self._give_up_opengl(error)
            else:
                self.opengl = GlPainter(self.context)

    def _give_up_opengl(self, error: Exception) -> None:
        logging.getLogger(__name__).warning("Drawing without OpenGL: %s", error)
        self.opengl, self._opengl_failed = None, True

    def _marker_step(self, shot: Shot) -> int:
        layers = [each for each in shot.layers if isinstance(each, Markers)]
        kind = "opengl" if self.opengl else "outlined" if any(each.outline_width for each in layers) else "plain"
        most = max(_MOVING_MARKERS[kind], self._budget / _LINE_COST if self.opengl else 0)
        return max(1, math.ceil(max((len(each.positions) for each in layers), default=0) / most))

    def _paint(self, shot: Shot, density: float, detail: Detail) -> Frame:
        image = new_image(shot.viewpoint.width, shot.viewpoint.height, density)
        with QPainter(image) as painter:
            ShotPainter(painter, shot, density, detail).paint(rasteriser=self._draw, rasterised=(Haze, Lines, Markers))
        return Frame(shot, image, detail)

    def _draw(
        self, layers: Sequence[Layer], pane: Projection, shot: Shot, density: float, detail: Detail
    ) -> list[QImage]:
        edges, backdrop = _edges(layers), self._kept(layers, pane, shot, density)
        if backdrop is None:
            if not edges or detail != FULL or len(shot.panes) > 1:
                return self._rasterise(layers, pane, shot, density, detail)
            images = self._rasterise(edges, pane, shot, density, detail)
            backdrop = self._backdrop = _Backdrop(edges, _setting(pane, shot, density), images)
        return backdrop.images + self._rasterise(layers[len(edges) :], pane, shot, density, detail)

    def _rasterise(
        self, layers: Sequence[Layer], pane: Projection, shot: Shot, density: float, detail: Detail
    ) -> list[QImage]:
        if not layers:
            return []
        if isinstance(layers[0], Haze):
            haze = haze_image(layers[0], pane, shot, density, detail)
            return [haze, *self._rasterise(layers[1:], pane, shot, density, detail)]
        if self.opengl:
            try:
                return self.opengl(layers, pane, shot, density, detail)
            except GlUnusable as error:
                self._give_up_opengl(error)
        return rasterise(layers, pane, shot, density, detail)

    def _kept(self, layers: Sequence[Layer], pane: Projection, shot: Shot, density: float) -> _Backdrop | None:
        backdrop = self._backdrop
        return backdrop if backdrop and backdrop.shows(_edges(layers), _setting(pane, shot, density)) else None


def _edges(layers: Sequence[Layer]) -> list[Lines | Haze]:
    lowest = takewhile(lambda layer: isinstance(layer, Haze) or (isinstance(layer, Lines) and layer.thinnable), layers)
    return [each for each in lowest if isinstance(each, Lines | Haze)]


def _look(layer: Lines | Haze) -> tuple[object, ...]:
    if isinstance(layer, Haze):
        return id(layer.opacities), layer.colour, layer.width, layer.gain
    return id(layer.ends), layer.colour, layer.width


def _setting(pane: Projection, shot: Shot, density: float) -> tuple[object, ...]:
    return pane.matrix.tobytes(), pane.area, shot.theme, shot.scene.style.antialias, density


def _cost(layer: Lines | Haze, pane: Projection, density: float) -> float:
    """In pixels of length, judged by a sample."""
    first, second = (layer.first, layer.second) if isinstance(layer, Haze) else layer.ends.T
    step = len(first) // 500 + 1
    x, y = pane.pixels(layer.positions[np.concatenate([first[::step], second[::step]])])
    x, y = np.clip(x, pane.area.left, pane.area.right), np.clip(y, pane.area.top, pane.area.bottom)
    lengths = np.maximum(*(np.abs(np.subtract(*each.reshape(2, -1))) for each in (x, y)))
    length = density * float(np.nan_to_num(lengths).mean())
    return len(first) * (_HAZE_COST * (8 + length) if isinstance(layer, Haze) else _LINE_COST + length)
