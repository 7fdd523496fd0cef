"""What a view asks to be drawn. Painters know these layers and nothing of maps or trees.

Positions are (n, 2) or (n, 3) arrays in the scene's own units; sizes and widths are pixels. A value
given once holds for every element. Arrays are never changed: a painter that meets the same array
again does not send it again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import Colour, Rows
from clansqt.model.style import Style
from clansqt.scene.theme import Colours, ink

if TYPE_CHECKING:
    from clansqt.scene.projection import Projection

Points = NDArray[np.floating[Any]]

_TEXT, _LINE, _FILL = ink(), ink(0.8), ink(0.08)
_HAZE_KNEE = 0.17


@dataclass(frozen=True, eq=False)
class Markers:
    """Later markers lie on top."""

    positions: Points
    colours: Colours | Colour
    sizes: Points | float = 8.0
    shapes: NDArray[np.uint8] | int = 0
    """Indices into `model.groups.SHAPES`."""
    rows: Rows | None = None
    """The document's item that each marker names and selects."""
    outlines: Colours | Colour | None = None
    """None is a shade of the fill."""
    outline_width: float = 0.8
    scale: float = 1.0
    """Multiplies the sizes. A shot sets it for markers that adapt."""
    adapts: Literal["no", "shrink", "both"] = "no"
    """Whether the markers shrink where they crowd, and also grow when few are in sight."""


@dataclass(frozen=True, eq=False)
class Lines:
    """Straight lines of one look."""

    positions: Points
    ends: Rows
    """(lines, 2) indices into `positions`."""
    colour: Colour = _LINE
    width: float = 1.0
    picks: Callable[[int], Rows] | None = None
    """The items that a click on this line selects."""
    describe: Callable[[int], str] | None = None
    """What to say when the pointer is on this line."""
    bundles: NDArray[np.integer[Any]] | None = None
    """A number for each line. Lines that share one light up together under the pointer."""
    thinnable: bool = False
    """The lines are in random order, so a frame in motion may draw only the first of them."""


@dataclass(frozen=True, eq=False)
class Haze:
    """Too many lines to tell apart. One alone is still seen, and a bundle darkens ever more slowly."""

    positions: Points
    first: Rows
    second: Rows
    opacities: NDArray[np.uint8]
    """Of each line, were it alone."""
    colour: Colour
    width: float = 1.0
    gain: float = 1.0

    def opacity_of(self, sums: Points) -> Points:
        """Of a pixel, from the summed opacities of its lines, which run from 0 to 1."""
        return 1 - (1 + sums / _HAZE_KNEE) ** (-_HAZE_KNEE * self.gain)


@dataclass(frozen=True, eq=False)
class Polygons:
    """Closed rings, filled together by the even-odd rule."""

    rings: Sequence[Points]
    fill: Colour | None = _FILL
    outline: Colour | None = None
    width: float = 0.6


@dataclass(frozen=True, eq=False)
class Image:
    """Sharp-edged cells between two corners; row 0 lies at `top`."""

    pixels: Colours
    """(height, width, 4)."""
    left: float
    top: float
    right: float
    bottom: float
    picks: Callable[[float, float], Rows] | None = None
    """The items that a click at the scene's x and y selects."""
    describe: Callable[[float, float], str] | None = None


@dataclass(frozen=True, eq=False)
class Labels:
    """Plain text that never overlaps: earlier labels get their place first, and those without room wait."""

    positions: Points
    texts: Sequence[str]
    """Only those in sight are asked for, so this may be lazy."""
    colours: Colours | Colour = _TEXT
    directions: Points | tuple[float, float] | None = None
    """Where each text runs from its position, in the scene's x and y. None finds a free place nearby."""
    gaps: Points | float = 5.0
    """Pixels between position and text."""
    sizes: Points | float | None = None
    """None is the style's font size."""
    bold: NDArray[np.bool_] | bool = False
    italic: NDArray[np.bool_] | bool = False
    rows: Rows | None = None
    """The item that each label names and selects."""
    selected_at_most: int | None = None
    """Show only the labels of selected items, and only while at most this many are selected."""
    groups: Rows | None = None
    """The index of the group that each label names. These labels can be dragged."""
    pinned: Points | None = None
    """Where the user put each label's middle; NaN for those left alone."""


Layer = Markers | Lines | Haze | Polygons | Image | Labels


@dataclass(frozen=True)
class Key:
    """One line of a legend."""

    text: str
    colour: Colour
    shape: int = 0
    size: float = 9.0
    count: int = 0
    """How many items it stands for. Where room is short, the largest are listed."""


@dataclass(frozen=True)
class ColourBar:
    colours: Sequence[Colour]
    """Evenly spaced from low to high."""
    low: str
    high: str


@dataclass(frozen=True)
class Legend:
    title: str
    keys: Sequence[Key] = ()
    bar: ColourBar | None = None
    needed_on_screen: bool = True
    """False where labels in the scene already say the same."""


@dataclass(frozen=True)
class Axis:
    title: str
    text: Callable[[float], str] = "{:g}".format
    """Words for a tick's value."""


@dataclass(frozen=True, eq=False)
class Scene:
    layers: Sequence[Layer] = ()
    """Bottom first; labels always lie on top."""
    style: Style = field(default_factory=Style)
    """Gives the background, font, selection mark and legend switch."""
    legends: Sequence[Legend] = ()
    caption: str = ""
    """Small print under the picture, wrapped to its width."""
    message: str = ""
    """Said in the middle of the view, where there is nothing to draw."""
    axes: tuple[Axis, Axis] | None = None
    scale_bar: bool = False
    """Show a bar of a round length in the units of x."""
    scaling: Literal["equal", "free", "rows"] = "equal"
    """"free" stretches x and y apart to fill the view; "rows" does too, and zooms and pans only y."""
    y_up: bool = False
    turning: Literal["none", "flat", "space"] = "none"
    """How the camera may rotate: not at all, in the plane, or freely."""
    adapted: "Callable[[Projection], Sequence[Layer]] | None" = None
    """All the layers, suited to a zoom. It is called for every frame."""


def coloured_lines(
    positions: Points,
    ends: Rows,
    colours: Colours,
    width: float = 1.0,
    picks: Callable[[int], Rows] | None = None,
    describe: Callable[[int], str] | None = None,
    bundles: NDArray[np.integer[Any]] | None = None,
) -> list[Lines]:
    """Lines with a colour each, as one layer a colour. The callbacks get indices into `ends`."""

    def layer(colour: Colours, lines: NDArray[np.intp]) -> Lines:
        return Lines(
            positions,
            ends[lines],
            tuple(colour.tolist()),
            width,
            picks and (lambda line: picks(int(lines[line]))),
            describe and (lambda line: describe(int(lines[line]))),
            None if bundles is None else bundles[lines],
        )

    distinct, kinds = np.unique(colours, axis=0, return_inverse=True)
    return [layer(colour, np.flatnonzero(kinds.ravel() == kind)) for kind, colour in enumerate(distinct)]


def segments(starts: Points, stops: Points) -> tuple[Points, Rows]:
    """The `positions` and `ends` of separate lines."""
    ends = np.arange(2 * len(starts), dtype=np.int32).reshape(2, -1).T
    return np.concatenate([starts, stops]), np.ascontiguousarray(ends)
