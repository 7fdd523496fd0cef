"""Named, coloured sets of items."""

import colorsys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from clansqt.core.settings import Settings, option
from clansqt.model.arrays import Colour, Rows, as_rows

SHAPES = (
    "Disc", "Square", "Diamond", "Triangle down", "Triangle up", "Four-point star", "Diagonal star",
    "Six-point star", "Five-point star down", "Five-point star up", "Plus", "Cross", "Inverted Y", "Y",
)  # fmt: skip
"""In the order of Java CLANS's shape codes."""

# Okabe and Ito's colours, then Paul Tol's muted ones: both made for colour-blind readers.
_PALETTE = (
    "0072b2", "e69f00", "009e73", "d55e00", "cc79a7", "56b4e9", "e0cd2a",
    "332288", "882255", "999933", "44aa99", "aa4499", "117733", "cc6677",
)  # fmt: skip


def palette_colour(index: int) -> Colour:
    if index < len(_PALETTE):
        red, green, blue = bytes.fromhex(_PALETTE[index])
    else:
        golden_hue = index * 0.6180339887 % 1
        shades = colorsys.hls_to_rgb(golden_hue, (0.38, 0.52, 0.64)[index % 3], 0.62)
        red, green, blue = (round(255 * shade) for shade in shades)
    return red, green, blue, 255


@dataclass(frozen=True)
class GroupLook(Settings):
    colour: Colour = option(palette_colour(0), "Colour", "The colour of the members.", control="colour")
    shape: int = option(0, "Shape", "The members' marker.", choices=dict(enumerate(SHAPES)))
    size: int | None = option(
        None, "Size", "The markers' width in pixels; automatic follows the map.", of=int, limits=(0, 127)
    )
    outline: Colour | None = option(None, "Outline", "The markers' outline.", of=tuple, control="colour")
    label_size: int | None = option(None, "Label size", "The label's size.", of=int, limits=(1, 127))
    bold: bool = option(True, "Bold label", "Write the group's name in bold.")
    italic: bool = option(False, "Italic label", "Write the group's name in italics.")
    hidden: bool = False
    """A hidden group lends its members neither its marker nor its label."""
    label_offset: tuple[float, float, float] | None = None
    """Where the user dragged the label, from the members' centre, in map units."""


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    rows: Rows
    look: GroupLook = field(default_factory=GroupLook)
    confidence: float | None = None
    """The share of jackknife replicates that found this cluster."""


@dataclass(frozen=True, eq=False)
class GroupSet:
    """Groups may overlap; the first is painted on top."""

    name: str = "Groups"
    groups: tuple[Group, ...] = ()
    foreign: Mapping[str, str] = field(default_factory=dict)
    """Settings of a CLANS 2 category, kept as read."""

    def owners(self, size: int, *, with_hidden: bool = False) -> Rows:
        """For each item the index of its top group, or -1. Hidden groups at most get the items of no visible one."""
        owners = np.full(size, -1, dtype=np.int32)
        for hidden in (True, False) if with_hidden else (False,):
            for index in reversed(range(len(self.groups))):
                if self.groups[index].look.hidden == hidden:
                    owners[self.groups[index].rows] = index
        return owners


def coloured_set(name: str, members: Iterable[tuple[str, Rows]]) -> GroupSet:
    groups = (
        Group(title, as_rows(rows), GroupLook(palette_colour(index))) for index, (title, rows) in enumerate(members)
    )
    return GroupSet(name, tuple(groups))


def groups_by_label(name: str, labels: Sequence[str]) -> GroupSet:
    """One group for each distinct label, largest first. Items labelled "" stay out."""
    members: dict[str, list[int]] = {}
    for row, label in enumerate(labels):
        if label:
            members.setdefault(label, []).append(row)
    ordered = sorted(members.items(), key=lambda entry: -len(entry[1]))
    return coloured_set(name, ((label, as_rows(rows)) for label, rows in ordered))
