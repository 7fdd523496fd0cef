"""How the map looks. None means automatic: chosen from the size of the map and the theme."""

from dataclasses import dataclass

from clansqt.core.settings import Settings, option
from clansqt.model.arrays import Colour


@dataclass(frozen=True)
class EdgeBin:
    """The look of the edges whose attraction is above `above`, up to the next bin's bound."""

    above: float
    colour: Colour
    width: float | None = None


@dataclass(frozen=True)
class Style(Settings):
    point_size: int | None = option(
        None,
        "Point size",
        "The width of points in pixels, unless their group sets one. 0 hides the points that are in no group.",
        of=int,
        limits=(0, 127),
    )
    point_scale: float = option(
        1.0, "Scale all", "Multiplies the size of every point, in groups too.", limits=(0.1, 10)
    )
    adapt_sizes: bool = option(
        True,
        "Adapt sizes to the zoom",
        "Shrink the map's points where they crowd, and enlarge them when few are in sight.",
    )
    point_colour: Colour | None = option(
        None, "Point colour", "The colour of points in no group.", of=tuple, control="colour"
    )
    outline_colour: Colour | None = option(
        None,
        "Outline",
        "The points' outline; automatic is a shade of their colour.",
        of=tuple,
        control="colour",
    )
    outline_width: float | None = option(
        None, "Outline width", "The width of the points' outline in pixels.", of=float, limits=(0, 10)
    )
    colour_by: str | None = option(
        None,
        "Colour by",
        "Colour points by a number, not by group.",
        of=str,
        unset="Group",
        control="numeric attribute",
    )
    size_by: str | None = option(
        None,
        "Size by",
        "Let the points' area grow with a number.",
        of=str,
        unset="Nothing",
        control="numeric attribute",
    )
    hide_singletons: bool = option(False, "Hide singletons", "Do not draw points that have no edge.")

    edges: bool = option(True, "Show edges", "Draw a line for each pair that passes the cutoff.")
    edge_colouring: str = option(
        "strength",
        "Edge colour",
        "Strength shades edges by their attraction. Frustration shows edges that are too long for their "
        "attraction in red, and those too short in blue.",
        choices={"strength": "Strength", "frustration": "Frustration"},
    )
    edge_width: float | None = option(None, "Edge width", "The width of edges in pixels.", of=float, limits=(0.1, 20))
    edge_opacity: float = option(
        1.0, "Edge opacity", "Below 1 makes the edges fainter, above 1 stronger.", limits=(0.05, 20)
    )
    edge_bins: tuple[EdgeBin, ...] | None = None
    """Weakest first. Edges at or below the first bound are not drawn."""

    labels: str = option(
        "automatic",
        "Labels",
        "What is labelled. Automatic labels every point of a small map and the groups of a larger one. "
        "Labels that find no room appear as you zoom in.",
        choices={
            "automatic": "Automatic",
            "all": "All points",
            "selection": "Selected points",
            "groups": "Groups",
            "both": "Groups and all points",
            "none": "None",
        },
    )
    label_by: str | None = option(
        None, "Label by", "Label points with this column, not their name.", of=str, unset="Name", control="attribute"
    )
    label_numbers: bool = option(
        False, "Label by number", "Label points with their number in the file, counted from 0."
    )
    label_length: int = option(32, "Longest label", "Labels are cut short after this many characters.", limits=(4, 500))
    font: str | None = option(None, "Font", "The typeface of all text.", of=str, control="font")
    font_size: int = option(12, "Font size", "The height of text in pixels.", limits=(4, 72))

    background: Colour | None = option(
        None, "Background", "The background; automatic follows the theme.", of=tuple, control="colour"
    )
    selection_colour: Colour | None = option(
        None, "Selection colour", "The colour that marks what is selected.", of=tuple, control="colour"
    )
    selection_size: int | None = option(
        None, "Selection size", "The width of the mark on selected points in pixels.", of=int, limits=(1, 127)
    )
    legend: bool | None = option(
        None,
        "Legend",
        "Explain colours and sizes beside the picture. Automatic does so in figures, and on screen "
        "unless the groups are labelled.",
        of=bool,
    )
    origin: bool = option(False, "Origin and axes", "Show the map's origin and its x, y and z axes.")
    run_information: bool = option(
        False, "Run information", "Write the counts, the cutoff and the rounds done under the map."
    )
    antialias: bool = option(True, "Smooth drawing", "Antialias points and lines.")
    stereo: bool = option(False, "Stereo pair", "Show a 3D map twice, once for each eye.")
    stereo_angle: float = option(
        4.0,
        "Stereo angle",
        "Degrees between the two pictures. Negative angles swap them, for cross-eyed viewing.",
        limits=(-30, 30),
    )
