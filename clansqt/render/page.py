"""A shot laid out for paper: what the screen shows, at the size of the figure."""

from dataclasses import dataclass, replace

import numpy as np

from clansqt.core.errors import UserError
from clansqt.model.camera import Camera
from clansqt.model.figure import MILLIMETRES_AN_INCH, Figure
from clansqt.render.fonts import text_width
from clansqt.scene.fitting import extent_of
from clansqt.scene.layers import Labels, Scene
from clansqt.scene.legend import legends_height
from clansqt.scene.projection import is_fitting, rotation_of
from clansqt.scene.shot import Shot, Viewpoint, compose
from clansqt.scene.text import Font

MOST_PIXELS = 250_000_000
LONGEST_SIDE = 32_000
_USUAL_INCHES = 180 / MILLIMETRES_AN_INCH
_SHOT_PIXELS_AN_INCH = 120
"""Labels of the usual 12 pixels then print at 7.2 points."""
_SHOT_SIDES = (32, 8000)


@dataclass(frozen=True, eq=False)
class Page:
    shot: Shot
    figure: Figure
    width: int
    height: int
    """With `width`, in pixels at the figure's resolution."""

    @property
    def density(self) -> float:
        return self.width / self.shot.viewpoint.width

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / self.figure.dpi, self.height / self.figure.dpi

    @property
    def label_points(self) -> float:
        return self.shot.scene.style.font_size * self.density / self.figure.dpi * 72


def lay_out(scene: Scene, figure: Figure, seen: Viewpoint | Camera) -> Page:
    """`seen` is the screen's viewpoint, or without a screen only the camera."""
    inches = _USUAL_INCHES if figure.width is None else figure.inches(figure.width)
    scene = scene if figure.caption else replace(scene, caption="")
    legend = figure.legend and scene.style.legend is not False
    if isinstance(seen, Camera):
        width = _SHOT_PIXELS_AN_INCH * (_USUAL_INCHES if figure.unit == "px" else inches) / figure.magnify
        viewpoint = Viewpoint(seen, width, 0.75 * width, figure.dark, legend=legend)
        if figure.height is None:
            listed = legends_height(scene.legends, Font(None, scene.style.font_size)) + 1 if legend else 0
            viewpoint = replace(viewpoint, height=max(_natural_height(scene, viewpoint), min(listed, viewpoint.height)))
    else:
        viewpoint = _as_on_screen(scene, seen, legend)
        width, height = viewpoint.width / figure.magnify, viewpoint.height / figure.magnify
        viewpoint = replace(viewpoint, width=width, height=height, dark=figure.dark)

    shape = viewpoint.height / viewpoint.width
    if figure.height is not None and figure.width is None and isinstance(seen, Viewpoint):
        inches = figure.inches(figure.height) / shape
    across = round(inches * figure.dpi)
    down = round(across * shape if figure.height is None else figure.inches(figure.height) * figure.dpi)
    _check_size(across, down)
    # A figure of another shape gains room on two sides, and so loses nothing that the screen shows.
    width = viewpoint.width
    if isinstance(seen, Viewpoint) and figure.height is not None:
        width = max(width, viewpoint.height * across / down)
    width = float(np.clip(width, _SHOT_SIDES[0], _SHOT_SIDES[1] * min(1, across / down)))
    reshaped = replace(viewpoint, width=width, height=width * down / across)
    if isinstance(seen, Viewpoint) and not is_fitting(seen.camera):
        reshaped = replace(reshaped, camera=_showing_as_much(scene, seen, reshaped))
    return Page(compose(scene, reshaped, text_width), figure, across, down)


def _bare(scene: Scene, viewpoint: Viewpoint) -> Shot:
    """The frame's division alone, which is quick."""
    return compose(replace(scene, layers=(), adapted=None), viewpoint, text_width)


def _as_on_screen(scene: Scene, seen: Viewpoint, legend: bool) -> Viewpoint:
    """The picture keeps its size; a legend that only the figure has makes the frame wider."""
    picture = seen.width - _bare(scene, seen).legend_width
    viewpoint = replace(seen, legend=legend)
    for _ in range(4):
        viewpoint = replace(viewpoint, width=picture + _bare(scene, viewpoint).legend_width)
    return viewpoint


def _showing_as_much(scene: Scene, seen: Viewpoint, wanted: Viewpoint) -> Camera:
    old, new = (_bare(scene, each).panes[0].area for each in (seen, wanted))
    growth = new.height / old.height
    if scene.scaling == "equal":
        growth = min(growth, new.width / old.width)
    sides = min(new.width, new.height) / min(old.width, old.height)
    return replace(seen.camera, span=(seen.camera.span or 1) * sides / growth)


def _natural_height(scene: Scene, viewpoint: Viewpoint) -> float:
    if scene.scaling == "rows":
        rows = max((len(each.positions) for each in scene.layers if isinstance(each, Labels)), default=0)
        needed = rows * scene.style.font_size * 1.2 + 90
        return float(np.clip(needed, 0.45 * viewpoint.width, 4 * viewpoint.width))
    area = _bare(scene, viewpoint).panes[0].area
    low, high = extent_of(scene, rotation_of(viewpoint.camera, scene))
    across, down, _ = high - low
    if scene.scaling == "free" or not is_fitting(viewpoint.camera) or not across:
        return viewpoint.height
    return float(np.clip(down / across, 0.8 if scene.axes else 0.5, 1.15) * area.width + viewpoint.height - area.height)


def _check_size(width: int, height: int) -> None:
    if min(width, height) < 16:
        raise UserError(f"A figure of {width} × {height} pixels is too small. Check the unit of its size.")
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise UserError(
            f"A figure of {width:,} × {height:,} pixels is too large: the limits are {LONGEST_SIDE:,} a side "
            f"and {MOST_PIXELS // 1_000_000} million in all. Lower the size or the resolution."
        )
