"""Frames for the screen: as much detail as keeps motion fluid, and all of it at rest."""

import logging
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

_FRAME_SECONDS, _MARKER_SECONDS, _LEAST_EDGE_SECONDS = 0.04, 0.014, 0.012
_LINE_COST = 40
"""The work of starting a line, in pixels of its length."""
_HAZE_COST = 0.2
"""The work for a pixel of a haze, against that for one of a line."""
_SMOOTH_LINES_COST = 4
_REFINEMENT = 8


@dataclass
class _Budget:
    """How much of some work fits its share of a frame, learnt from the frames so far."""

    seconds: float
    amount: float
    least: float

    def learn(self, done: float, seconds: float) -> None:
        """Being quick with little work says nothing about more."""
        if seconds > self.seconds or done > self.amount / 2:
            self.amount = max(self.least, self.amount * min(max(self.seconds / seconds, 0.4), 1.5) ** 0.7)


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
        self.frame_seconds = 0.0
        """How long the last quick frame took."""
        self._opengl_failed = self._has_drawn = False
        self._edge_budget, self._marker_budget = (
            _Budget(_FRAME_SECONDS, 1e6, 2e5),
            _Budget(_MARKER_SECONDS, 20_000, 2000),
        )
        self._edge_seconds = self._marker_seconds = 0.0
        self._backdrop: _Backdrop | None = None

    def quick(self, scene: Scene, viewpoint: Viewpoint, density: float, last: Shot | None, glide: float) -> Frame:
        self._load_opengl()
        started = time.perf_counter()
        shot = compose(scene, viewpoint, text_width, last, glide)
        edges = [] if self._kept(shot.layers, shot.panes[0], shot, density) else _edges(shot.layers)
        cost = len(shot.panes) * sum(_cost(each, shot.panes[0], density) for each in edges)
        share = min(1, self._edge_budget.amount / cost) if cost else 1
        if not self._has_drawn and any(isinstance(each, Haze) for each in edges):
            # The first picture must not wait for the haze's kernel.
            share = 0
        has_lines = any(isinstance(each, Lines) for each in edges)
        smooth = not has_lines or _SMOOTH_LINES_COST * cost <= self._edge_budget.amount
        markers = max((len(each.positions) for each in shot.layers if isinstance(each, Markers)), default=0)
        most = int(self._marker_budget.amount)
        frame = self._paint(shot, density, Detail(share, most if markers > most else None, smooth))
        self._has_drawn |= bool(shot.layers)
        self.frame_seconds = time.perf_counter() - started
        others = self.frame_seconds - self._edge_seconds
        self._edge_budget.seconds = max(_FRAME_SECONDS - others, _LEAST_EDGE_SECONDS)
        if share and cost:
            self._edge_budget.learn(
                share * cost * (_SMOOTH_LINES_COST if has_lines and smooth else 1), self._edge_seconds
            )
        if markers:
            self._marker_budget.learn(min(markers, most), self._marker_seconds)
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

    def _paint(self, shot: Shot, density: float, detail: Detail) -> Frame:
        self._edge_seconds = self._marker_seconds = 0.0
        image = new_image(shot.viewpoint.width, shot.viewpoint.height, density)
        with QPainter(image) as painter:
            ShotPainter(painter, shot, density, detail).paint(rasteriser=self._draw, rasterised=(Haze, Lines, Markers))
        return Frame(shot, image, detail)

    def _draw(
        self, layers: Sequence[Layer], pane: Projection, shot: Shot, density: float, detail: Detail
    ) -> list[QImage]:
        started = time.perf_counter()
        edges, backdrop = _edges(layers), self._kept(layers, pane, shot, density)
        under = backdrop.images if backdrop else self._rasterise(edges, pane, shot, density, detail)
        if edges and detail.line_share == 1 and detail.smooth_lines and len(shot.panes) == 1:
            self._backdrop = backdrop or _Backdrop(edges, _setting(pane, shot, density), under)
        between = time.perf_counter()
        over = self._rasterise(layers[len(edges) :], pane, shot, density, detail)
        self._edge_seconds += between - started
        self._marker_seconds += time.perf_counter() - between
        return under + over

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
