"""The moves of a view's camera."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from clansqt.gui.frame.workbench import Workbench
from clansqt.model.camera import Camera
from clansqt.scene.fitting import bounds
from clansqt.scene.layers import Labels, Markers, Points
from clansqt.scene.projection import ZOOM_LIMITS, Projection, is_fitting, rotation_of, seen_by, turn, with_rotation
from clansqt.scene.shot import Shot

_CLOSEST_ON_SELECTION = 400
_ZOOM_ON_ONE_POINT = 6
_OUTLYING = 2
"""Times the distance from the middle within which 95% of the points lie."""


class Navigator:
    """Needs a shot on screen, except to fit and to reset."""

    def __init__(self, workbench: Workbench, name: str, shot: Callable[[], Shot | None]):
        self._workbench, self._name, self._current_shot = workbench, name, shot

    @property
    def camera(self) -> Camera:
        return self._workbench.document.cameras.get(self._name, Camera())

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._workbench.set_camera(self._name, camera)

    @property
    def shot(self) -> Shot:
        shot = self._current_shot()
        assert shot is not None
        return shot

    @property
    def projection(self) -> Projection:
        """What the camera shows now, which the screen may not have caught up with."""
        shot = self.shot
        return seen_by(self.camera, shot.scene, shot.panes[0] if is_fitting(self.camera) else shot.whole)

    @property
    def zoom(self) -> float:
        """1 shows the whole scene."""
        return float(self.projection.scale[1] / self.shot.whole.scale[1])

    def fit(self) -> None:
        self.camera = Camera(self.camera.rotation)

    def reset(self) -> None:
        self.camera = Camera()

    def pin(self) -> None:
        self._show(self.projection)

    def pan(self, pixels: ArrayLike) -> None:
        self._show(self.projection.panned(pixels))

    def zoom_by(self, factor: float, pixel: ArrayLike | None = None) -> None:
        projection, zoom = self.projection, self.zoom
        factor = float(np.clip(zoom * factor, min(zoom, ZOOM_LIMITS[0]), max(zoom, ZOOM_LIMITS[1]))) / zoom
        fixed = projection.area.middle
        if pixel is not None:
            pointer = np.asarray(pixel, dtype=float)
            fixed = fixed + pointer - self.shot.pane_at(pointer[0]).area.middle
        self._show(projection.zoomed(factor, fixed))

    def turn(self, axis: ArrayLike, degrees: float) -> None:
        """About an axis of the screen. A flat scene turns only in its plane."""
        scene = self.shot.scene
        if scene.turning != "none" and degrees:
            self.camera = with_rotation(self.camera, turn(axis, degrees) @ rotation_of(self.camera, scene))

    def show_from_all_sides(self) -> None:
        """Stand far enough back for the scene to turn without leaving the view."""
        whole = self.shot.whole
        radius = 0.0
        for layer in self.shot.scene.layers:
            if isinstance(layer, Markers):
                offsets = layer.positions - whole.centre[: layer.positions.shape[1]]
                radius = max(radius, float(np.sqrt(np.einsum("ij,ij->i", offsets, offsets).max(initial=0))))
        self.camera = replace(whole.pinning(self.camera), span=2.1 * radius or 1)

    def centre(self) -> None:
        """On the selection or else on everything, at the same zoom. The scene then turns about that point."""
        self._frame(self._selected_points(), self.zoom)

    def zoom_to_selection(self) -> None:
        self._frame(self._selected_points(), None)

    def zoom_past_outliers(self) -> None:
        markers = [each for each in self.shot.scene.layers if isinstance(each, Markers) and len(each.positions)]
        if markers:
            points = markers[0].positions
            reach = np.linalg.norm(points - np.median(points, axis=0), axis=1)
            self._frame(points[reach <= _OUTLYING * np.quantile(reach, 0.95, method="lower")], None, 0.9)

    def _selected_points(self) -> Points | None:
        for layer in self.shot.scene.layers:
            if isinstance(layer, Markers | Labels) and layer.rows is not None:
                points = layer.positions[np.isin(layer.rows, self._workbench.selection)]
                if len(points):
                    return points
        return None

    def _frame(self, points: Points | None, zoom: float | None, filled: float = 0.75) -> None:
        """Without a `zoom`, the points fill that share of the view."""
        whole = replace(self.shot.whole, rotation=self.projection.rotation)
        if points is None:
            self._show(replace(whole, scale=whole.scale * (zoom or self.zoom)))
            return
        low, high = bounds([points], whole.rotation)
        if zoom is None:
            shares = np.abs((high - low)[:2] * whole.scale) / (whole.area.width, whole.area.height)
            share = shares[1] if self.shot.scene.scaling == "rows" else shares.max()
            zoom = min(filled / share, _CLOSEST_ON_SELECTION) if share else max(self.zoom, _ZOOM_ON_ONE_POINT)
        self._show(replace(whole, centre=(low + high) / 2 @ whole.rotation, scale=whole.scale * zoom))

    def _show(self, projection: Projection) -> None:
        self.camera = projection.pinning(self.camera)
