"""Frames for the screen: as much detail as keeps motion fluid, and all of it at rest."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from PySide6.QtGui import QImage, QPainter

from clansqt.render.detail import FULL, Detail
from clansqt.render.fonts import text_width
from clansqt.render.gl_context import GlContext, GlUnusable
from clansqt.render.painter import Rasteriser, ShotPainter, new_image, rasterise
from clansqt.scene.layers import Layer, Lines, Markers, Scene
from clansqt.scene.projection import Projection
from clansqt.scene.shot import Shot, Viewpoint, compose

_FRAME_SECONDS = 0.04
_LINE_COST = 40
"""The work of starting a line, in pixels of its length."""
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

    edges: list[Lines]
    setting: tuple[object, ...]
    image: QImage

    def shows(self, edges: list[Lines], setting: tuple[object, ...]) -> bool:
        return (
            (setting, len(edges)) == (self.setting, len(self.edges))
            and all(
                new.ends is old.ends and (new.colour, new.width) == (old.colour, old.width)
                for new, old in zip(edges, self.edges, strict=True)
            )
            and np.array_equal(edges[0].positions, self.edges[0].positions)
        )


class FrameMaker:
    """Serves one view, on one worker at a time."""

    def __init__(self) -> None:
        self.context: GlContext | None = None
        """Until this is set, and if it fails, frames come from the QPainter painter."""
        self.opengl: Rasteriser | None = None
        self.frame_seconds = _FRAME_SECONDS
        """How long the last quick frame took."""
        self._opengl_failed = False
        self._budget = _FIRST_BUDGET
        self._backdrop: _Backdrop | None = None

    def quick(self, scene: Scene, viewpoint: Viewpoint, density: float, last: Shot | None, glide: float) -> Frame:
        self._load_opengl()
        started = time.perf_counter()
        shot = compose(scene, viewpoint, text_width, last, glide)
        composed = time.perf_counter()
        cost = 0.0 if self._kept(shot.layers, shot.panes[0], shot, density) else _cost_of_edges(shot, density)
        smooth = _SMOOTH_LINES_COST * cost <= self._budget
        detail = Detail(min(1, self._budget / cost) if cost else 1, self._marker_step(shot), smooth)
        frame = self._paint(shot, density, detail)
        self.frame_seconds = time.perf_counter() - started
        if cost > _LEAST_BUDGET / _SMOOTH_LINES_COST:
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
            shot = compose(shot.scene, shot.viewpoint, text_width)
        detail = FULL if share >= 0.5 else Detail(share, smooth_lines=False)
        return self._paint(shot, frame.image.devicePixelRatio(), detail)

    def _load_opengl(self) -> None:
        if self.context and not self.opengl and not self._opengl_failed:
            try:
                from clansqt.render.gl_painter import GlPainter
            except ImportError as error:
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
            ShotPainter(painter, shot, density, detail).paint(rasteriser=self._draw, rasterised=(Lines, Markers))
        return Frame(shot, image, detail)

    def _draw(
        self, layers: Sequence[Markers | Lines], pane: Projection, shot: Shot, density: float, detail: Detail
    ) -> QImage:
        edges, backdrop = _edges(layers), self._kept(layers, pane, shot, density)
        if backdrop is None:
            if not edges or detail != FULL or len(shot.panes) > 1:
                return self._rasterise(layers, pane, shot, density, detail)
            image = self._rasterise(edges, pane, shot, density, detail)
            backdrop = self._backdrop = _Backdrop(edges, _setting(pane, shot, density), image)
        image = backdrop.image.copy()
        with QPainter(image) as painter:
            painter.drawImage(0, 0, self._rasterise(layers[len(edges) :], pane, shot, density, detail))
        return image

    def _rasterise(
        self, layers: Sequence[Markers | Lines], pane: Projection, shot: Shot, density: float, detail: Detail
    ) -> QImage:
        if self.opengl:
            try:
                return self.opengl(layers, pane, shot, density, detail)
            except GlUnusable as error:
                self._give_up_opengl(error)
        return rasterise(layers, pane, shot, density, detail)

    def _kept(self, layers: Sequence[Layer], pane: Projection, shot: Shot, density: float) -> _Backdrop | None:
        backdrop = self._backdrop
        return backdrop if backdrop and backdrop.shows(_edges(layers), _setting(pane, shot, density)) else None


def _edges(layers: Sequence[Layer]) -> list[Lines]:
    lowest = takewhile(lambda layer: isinstance(layer, Lines) and layer.thinnable, layers)
    return [each for each in lowest if isinstance(each, Lines)]


def _setting(pane: Projection, shot: Shot, density: float) -> tuple[object, ...]:
    return pane.matrix.tobytes(), pane.area, shot.theme, shot.scene.style.antialias, density


def _cost_of_edges(shot: Shot, density: float) -> float:
    """In pixels of length, judged by the first lines of each layer."""
    pane, cost = shot.panes[0], 0.0
    for layer in _edges(shot.layers):
        x, y = pane.pixels(layer.positions[layer.ends[:200].ravel()])
        x, y = np.clip(x, pane.area.left, pane.area.right), np.clip(y, pane.area.top, pane.area.bottom)
        lengths = np.maximum(np.abs(x[::2] - x[1::2]), np.abs(y[::2] - y[1::2]))
        cost += len(layer.ends) * (_LINE_COST + density * float(np.nan_to_num(lengths).mean()))
    return cost * len(shot.panes)
