"""Colours that follow the background. A scene is built once and drawn on light or dark paper."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import Colour
from clansqt.model.style import Style

Colours = NDArray[np.uint8]
"""Red, green, blue and opacity along the last axis."""

# Three shades of black that nobody can tell from it stand for the theme's colours.
_INK, _SOFT, _PAPER = (1, 0, 1), (1, 0, 2), (1, 0, 3)


def ink(opacity: float = 1.0) -> Colour:
    """The colour of text: dark on light paper, and light on dark."""
    return (*_INK, round(255 * opacity))


def soft(opacity: float = 1.0) -> Colour:
    """A quiet grey, for what should stay behind the data."""
    return (*_SOFT, round(255 * opacity))


def paper(opacity: float = 1.0) -> Colour:
    """The background's colour."""
    return (*_PAPER, round(255 * opacity))


def _lightness(colours: NDArray[np.number]) -> NDArray[np.floating]:
    return colours[..., :3] @ np.array([0.299, 0.587, 0.114], dtype=np.float32) / 255


@dataclass(frozen=True)
class Theme:
    background: Colour
    selection: Colour

    @classmethod
    def of(cls, style: Style, dark: bool = False) -> "Theme":
        background = style.background or ((24, 26, 31, 255) if dark else (255, 255, 255, 255))
        dark = _lightness(np.array(background)) < 0.45
        selection = style.selection_colour or ((255, 92, 138, 255) if dark else (232, 23, 93, 255))
        return cls(background, selection)

    @property
    def is_dark(self) -> bool:
        return bool(_lightness(np.array(self.background)) < 0.45)

    def resolved(self, colours: Colours | Colour) -> Colours:
        """With the theme's own colours in place of `ink`, `soft` and `paper`."""
        strong, quiet = ((228, 231, 236), (132, 141, 156)) if self.is_dark else ((30, 34, 42), (112, 121, 135))
        result = np.array(colours, dtype=np.uint8, order="C")
        codes = result.view("<u4")[..., 0] & 0xFFFFFF
        for stand_in, actual in ((_INK, strong), (_SOFT, quiet), (_PAPER, self.background[:3])):
            result[codes == int.from_bytes(bytes(stand_in), "little"), :3] = actual
        return result

    def rims(self, fills: Colours) -> Colours:
        """Outlines that part overlapping markers, and keep those visible that match the paper."""
        lost = (_lightness(fills) < 0.22) & self.is_dark
        rims = fills.copy()
        rims[..., :3] = fills[..., :3] * np.float32(0.5 if self.is_dark else 0.62) + 150 * lost[..., None]
        return rims

    def legible(self, colours: Colours | Colour) -> Colours:
        """Darkened or lightened just enough to be read as text."""
        result = self.resolved(colours)
        lightness = _lightness(result)[..., None]
        if self.is_dark:
            result[..., :3] = 255 - (255 - result[..., :3]) * (0.38 / np.maximum(1 - lightness, 0.38))
        else:
            result[..., :3] = result[..., :3] * (0.42 / np.maximum(lightness, 0.42))
        return result
