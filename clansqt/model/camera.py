"""Where a view looks."""

from dataclasses import dataclass

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Camera:
    """Orthographic. Screen x is `rotation[0]` · position, and y, downwards, is `rotation[1]` · position."""

    rotation: tuple[Vector, Vector, Vector] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    centre: Vector | None = None
    """The point in the middle of the view; None keeps the whole scene fitted."""
    span: float | None = None
    """Scene units across the view's shorter side; None keeps the whole scene fitted."""
