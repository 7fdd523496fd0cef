"""Colours that follow the background. A scene is built once and drawn on light or dark paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import Colour
from clansqt.model.style import Style

Colours = NDArray[np.uint8]
"""Red, green, blue and opacity along the last axis."""

# Shades of black that nobody can tell from it stand for the theme's tones: a red of 1 marks them, and
# the last two bits of green and of blue give the level.
_LEVELS = 15
_SOFT = 0.6

AUTOMATIC_RIM = (1, 0, 0, 0)
"""Among chosen outlines, stands for a shade of the fill."""


def tone(strength: float, opacity: float = 1.0) -> Colour:
    """A grey between the background's colour, at 0, and that of text, at 1."""
    green, blue = divmod(_LEVELS - round(_LEVELS * strength), 4)
    return 1, green, blue, round(255 * opacity)


def ink(opacity: float = 1.0) -> Colour:
    """The colour of text: dark on light paper, and light on dark."""
    return tone(1, opacity)


def soft(opacity: float = 1.0) -> Colour:
    """A quiet grey, for what should stay behind the data."""
    return tone(_SOFT, opacity)


def paper(opacity: float = 1.0) -> Colour:
    """The background's colour."""
    return tone(0, opacity)


def ramp(stops: Sequence[Colour], count: int) -> Colours:
    """So many colours, through evenly spaced stops."""
    places = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(places, range(len(stops)), channel) for channel in np.transpose(stops)]
    return np.column_stack(channels).round().astype(np.uint8)


def _lightness(colours: NDArray[np.number]) -> NDArray[np.floating]:
    return colours[..., :3] @ np.array([0.299, 0.587, 0.114], dtype=np.float32) / 255


@dataclass(frozen=True)
class Theme:
    background: Colour
    selection: Colour

    @classmethod
    def of(cls, style: Style, dark: bool = False) -> "Theme":
        background = style.background or ((24, 26, 31, 255) if dark else (255, 255, 255, 255))
        dark = bool(_lightness(np.array(background)) < 0.45)
        selection = style.selection_colour or ((255, 92, 138, 255) if dark else (232, 23, 93, 255))
        return cls(background, selection)

    @cached_property
    def is_dark(self) -> bool:
        return bool(_lightness(np.array(self.background)) < 0.45)

    @cached_property
    def _tones(self) -> Colours:
        strong, quiet = ((228, 231, 236), (132, 141, 156)) if self.is_dark else ((30, 34, 42), (112, 121, 135))
        strengths, stops = np.linspace(1, 0, _LEVELS + 1), np.transpose([self.background[:3], quiet, strong])
        return np.column_stack([np.interp(strengths, [0, _SOFT, 1], each) for each in stops]).round().astype(np.uint8)

    def resolved(self, colours: Colours | Colour) -> Colours:
        """With the theme's own colours in place of tones."""
        result = np.array(colours, dtype=np.uint8, order="C")
        toned = result.view("<u4")[..., 0] & 0xFCFCFF == 1
        result[toned, :3] = self._tones[4 * result[toned, 1] + result[toned, 2]]
        return result

    def rims(self, fills: Colours | Colour, chosen: Colours | Colour | None = None) -> Colours:
        """Outlines that part overlapping markers, and keep those visible that match the paper."""
        rims = self.resolved(fills)
        lost = (_lightness(rims) < 0.22) & self.is_dark
        rims[..., :3] = np.minimum(
            rims[..., :3] * np.float32(0.5 if self.is_dark else 0.62) + 150 * lost[..., None], 255
        )
        if chosen is None:
            return rims
        return np.where((np.asarray(chosen) == AUTOMATIC_RIM).all(axis=-1, keepdims=True), rims, self.resolved(chosen))

    def legible(self, colours: Colours | Colour) -> Colours:
        """Darkened or lightened just enough to be read as text."""
        result = self.resolved(colours)
        lightness = _lightness(result)[..., None]
        if self.is_dark:
            result[..., :3] = 255 - (255 - result[..., :3]) * (0.38 / np.maximum(1 - lightness, 0.38))
        else:
            result[..., :3] = result[..., :3] * (0.42 / np.maximum(lightness, 0.42))
        return result
