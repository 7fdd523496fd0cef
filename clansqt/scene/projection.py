"""From a scene's units to pixels, and the moves of the camera."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clansqt.model.arrays import Floats
from clansqt.model.camera import Camera
from clansqt.scene.layers import Points, Scene

ZOOM_LIMITS = (0.02, 5000.0)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> Floats:
        return np.array([self.left + self.right, self.top + self.bottom]) / 2

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, x: Any, y: Any) -> Any:
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)


def along(positions: Points, direction: Floats, offset: float = 0.0) -> Points:
    """`positions @ direction + offset`, without waking the threads of BLAS."""
    total = positions[:, 0] * float(direction[0])
    for axis in range(1, positions.shape[1]):
        total += positions[:, axis] * float(direction[axis])
    total += float(offset)
    return total


@dataclass(frozen=True, eq=False)
class Projection:
    """Shows `centre` in the middle of `area`."""

    area: Box
    rotation: Floats
    centre: Floats
    scale: Floats
    """Pixels a unit along the screen's x and y; negative where the scene's y runs upwards."""

    @classmethod
    def of_pixels(cls, area: Box) -> "Projection":
        return cls(area, np.eye(3), np.append(area.middle, 0), np.ones(2))

    @property
    def matrix(self) -> Floats:
        """(2, 4): pixels from x, y, z and 1."""
        linear = self.scale[:, None] * self.rotation[:2]
        return np.column_stack([linear, self.area.middle - linear @ self.centre])

    def pixels(self, positions: Points) -> tuple[Points, Points]:
        floats = positions if positions.dtype.kind == "f" else positions.astype(float)
        x, y = (along(floats, line, line[3]) for line in self.matrix)
        return x, y

    def shift(self, pixels: ArrayLike) -> Floats:
        """The move in the scene that shows as this move on screen."""
        return (np.asarray(pixels) / self.scale) @ self.rotation[:2]

    def point_at(self, pixel: ArrayLike) -> Floats:
        return self.centre + self.shift(np.asarray(pixel) - self.area.middle)

    def panned(self, pixels: ArrayLike) -> "Projection":
        return replace(self, centre=self.centre - self.shift(pixels))

    def zoomed(self, factor: float, pixel: ArrayLike) -> "Projection":
        """What is under `pixel` stays there."""
        fixed = self.point_at(pixel)
        return replace(self, centre=fixed + (self.centre - fixed) / factor, scale=self.scale * factor)

    def towards(self, target: "Projection", share: float) -> "Projection":
        scale = target.scale * np.abs(self.scale / target.scale) ** (1 - share)
        return replace(target, centre=self.centre + share * (target.centre - self.centre), scale=scale)

    def is_near(self, other: "Projection") -> bool:
        """Whether nothing in sight differs by more than about a pixel."""
        apart = np.abs(other.rotation[:2] @ (self.centre - other.centre) * other.scale).max()
        return bool(apart + np.abs(self.scale / other.scale - 1).max() * self.area.width / 2 < 1)

    def pinning(self, camera: Camera) -> Camera:
        """The camera that shows this, whatever the scene's extent."""
        x, y, z = self.centre.tolist()
        span = min(self.area.width, self.area.height) / abs(float(self.scale[1]))
        return replace(camera, centre=(x, y, z), span=span)


def is_fitting(camera: Camera) -> bool:
    return camera.centre is None or not camera.span


def seen_by(camera: Camera, scene: Scene, fitted: Projection) -> Projection:
    """`fitted` shows the whole scene, and gives the ratio of the two scales."""
    fitted = replace(fitted, rotation=rotation_of(camera, scene))
    if camera.centre is None or not camera.span:
        return fitted
    scale = fitted.scale * min(fitted.area.width, fitted.area.height) / camera.span / abs(fitted.scale[1])
    centre = np.array(camera.centre, dtype=float)
    if scene.scaling == "rows":
        scale[0], centre[0] = fitted.scale[0], fitted.centre[0]
    return replace(fitted, centre=centre, scale=scale)


def rotation_of(camera: Camera, scene: Scene) -> Floats:
    """A flat scene is always seen face on, turned as the camera's rotation turns its plane."""
    rotation = np.eye(3)
    if scene.turning == "space":
        rotation = nearest_rotation(camera.rotation)
    elif scene.turning == "flat":
        rotation[:2, :2] = nearest_rotation(np.array(camera.rotation)[:2, :2])
    return rotation


def nearest_rotation(matrix: ArrayLike) -> Floats:
    """Mirroring is kept."""
    left, _, right = np.linalg.svd(np.nan_to_num(np.asarray(matrix, dtype=float), posinf=0, neginf=0))
    return left @ right


def turn(axis: ArrayLike, degrees: float) -> Floats:
    """The rotation about an axis of the screen, whose x runs right, y down and z away from the viewer."""
    x, y, z = np.asarray(axis, dtype=float) / np.linalg.norm(np.asarray(axis))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angle = np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def with_rotation(camera: Camera, rotation: Floats) -> Camera:
    first, second, third = (tuple(line) for line in rotation.tolist())
    return replace(camera, rotation=(first, second, third))
