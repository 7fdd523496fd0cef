"""The colour, size and shape of each item's markers. They are kept while only positions change."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats, Rows, as_rows, places_of
from clansqt.model.attributes import Attribute, Gradient
from clansqt.model.document import Document
from clansqt.model.groups import GroupSet
from clansqt.model.style import Style
from clansqt.scene.layers import ColourBar, Key, Legend
from clansqt.scene.theme import AUTOMATIC_RIM, Colours, ink, paper, ramp, soft, tone

UNGROUPED = tone(0.67)
_ONLY_COLOUR = tone(0.87)
_PARTING = paper(0.8)
_OPAQUE = np.array([0, 0, 0, 255], dtype=np.uint8)
_VIRIDIS_BETWEEN = (94, 201, 98, 255), (33, 145, 140, 255)
"""The usual scale runs through these, where a straight mix of its ends would be mud."""
_MISSING = soft(0.35)
_UNDER_RIM = 5


@dataclass(frozen=True, eq=False)
class Looks:
    """The arrays have a line for each marker, bottom first."""

    places: Rows
    """Indices into the rows that were asked for."""
    rows: Rows
    colours: Colours
    sizes: NDArray[np.float32]
    shapes: NDArray[np.uint8]
    outlines: Colours | None
    outline_width: float
    tops: Rows
    """For each place, its top marker."""
    name_colours: Colours
    """For each place."""
    members: dict[int, Rows]
    """The places that show each group's marker, by the group's index."""
    names: dict[int, str]
    """What to call those groups."""
    group_legend: Legend
    scales: tuple[Legend, ...]


def looks_of(document: Document, rows: Rows | None = None) -> Looks:
    style = document.style
    return _looks(
        document.groups,
        document.size,
        as_rows(document.rows if rows is None else rows).tobytes(),
        style,
        numeric_column(document, style.colour_by),
        numeric_column(document, style.size_by),
    )


def column(document: Document, name: str | None) -> Attribute | None:
    """A style may name a column that has since gone; it then counts as not set."""
    try:
        return document.attribute(name) if name else None
    except UserError:
        return None


def numeric_column(document: Document, name: str | None) -> Attribute | None:
    found = column(document, name)
    return found if found and found.is_numeric else None


def automatic_size(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [1.5, 2.2, 3, 4, 5, 6], [11, 9, 6.5, 4.2, 2.6, 1.6]))


@remember_last
def _looks(
    groups: GroupSet,
    size: int,
    packed_rows: bytes,
    style: Style,
    colour_by: Attribute | None,
    size_by: Attribute | None,
) -> Looks:
    rows = np.frombuffer(packed_rows, dtype=np.int32)
    usual = style.point_size or automatic_size(len(rows))
    by_number = bool(colour_by or size_by)
    members, widths = _visible_members(groups, places_of(rows, size), len(rows), usual, by_number)

    grouped = np.zeros(len(rows), dtype=bool)
    for places in members.values():
        grouped[places] = True
    loose = as_rows(np.flatnonzero(~grouped))
    bottom_first = list(reversed(members))
    places = np.concatenate([loose, *(members[index] for index in bottom_first)])
    counts = [len(loose), *(len(members[index]) for index in bottom_first)]
    group_looks = [groups.groups[index].look for index in bottom_first]

    plain = style.point_colour or (UNGROUPED if members else _ONLY_COLOUR)
    colours = np.repeat(np.array([plain, *(look.colour for look in group_looks)], np.uint8), counts, axis=0)
    shapes = np.repeat(np.array([0, *(look.shape for look in group_looks)], np.uint8), counts)
    loose_size = usual * (0.8 if members else 1) if style.point_size is None else style.point_size
    sizes = np.concatenate([np.full(len(loose), loose_size), *(widths[index] for index in bottom_first)])

    scales = []
    if colour_by:
        colours, legend = _gradient_colours(colour_by, rows[places])
        scales.append(legend)
    if size_by:
        sizes, legend = _scaled_sizes(size_by, rows[places], usual, style.point_scale)
        scales.append(legend)

    outlines = None
    # Grey points would run together, and into the edges, so the paper parts them.
    plain_outline = style.outline_colour or (None if style.point_colour or colour_by or not len(loose) else _PARTING)
    chosen = [plain_outline, *(look.outline or style.outline_colour for look in group_looks)]
    if any(chosen):
        outlines = np.repeat(np.array([each or (0, 0, 0, 0) for each in chosen], np.uint8), counts, axis=0)
        automatic = np.repeat([each is None for each in chosen], counts)
        outlines[automatic] = AUTOMATIC_RIM

    tops = np.zeros(len(rows), dtype=np.int32)
    tops[places] = np.arange(len(places), dtype=np.int32)
    title, names = _short_names(groups, list(members))
    keys = tuple(
        Key(names[index], UNGROUPED if colour_by else look.colour, look.shape, count=len(members[index]))
        for index, look in zip(members, reversed(group_looks), strict=True)
    )
    if colour_by and len({key.shape for key in keys}) < 2:
        keys = ()
    thin_outline = float(np.clip((automatic_size(len(rows)) - 3) / 5, 0, 0.8))
    return Looks(
        places,
        rows[places],
        colours,
        (sizes * style.point_scale).astype(np.float32),
        shapes,
        outlines,
        thin_outline if style.outline_width is None else style.outline_width,
        tops,
        np.where((grouped & (not colour_by))[:, None], colours[tops] | _OPAQUE, np.array(ink(0.9), np.uint8)),
        members,
        names,
        Legend(title, keys),
        tuple(scales),
    )


def _short_names(groups: GroupSet, shown: list[int]) -> tuple[str, dict[int, str]]:
    """Where nearly all of many names start alike, as in "family:Kelch", that start is said once, as the title."""
    names = {index: groups.groups[index].name for index in shown}
    starts = Counter(name.partition(":")[0] for name in names.values() if name.partition(":")[2].strip())
    for start, count in starts.most_common(1):
        if count >= max(4, 0.8 * len(names)):
            return start, {index: name.removeprefix(f"{start}:").strip() or name for index, name in names.items()}
    return groups.name, names


def _visible_members(
    groups: GroupSet, places: Rows, count: int, usual: float, top_only: bool
) -> tuple[dict[int, Rows], dict[int, Floats]]:
    """For each group, the places and sizes of its markers that earlier groups do not cover.

    A group of automatic size shows as a rim around the one group above it.
    """
    depth = np.zeros(count, dtype=np.int32)
    covered = np.zeros(count)
    top_shape = np.zeros(count, dtype=np.uint8)
    members, widths = {}, {}
    for index, group in enumerate(groups.groups):
        if group.look.hidden:
            continue
        inside = places[group.rows]
        inside = inside[inside >= 0]
        width = np.full(len(inside), usual if group.look.size is None else group.look.size, dtype=float)
        if group.look.size is None:
            width = np.where(depth[inside] == 1, covered[inside] + _UNDER_RIM, width)
        seen = depth[inside] == 0
        if not top_only:
            reach = np.where(top_shape[inside] == group.look.shape, width, 1.4 * width)
            seen |= reach > covered[inside]
        if seen.any():
            inside = members[index] = inside[seen]
            widths[index] = width[seen]
            top_shape[inside] = group.look.shape
            covered[inside] = np.maximum(covered[inside], width[seen])
            depth[inside] += 1
    return members, widths


def value_range(attribute: Attribute) -> tuple[float, float]:
    finite = attribute.values[np.isfinite(attribute.values)]
    return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)


def _shares(values: Floats, low: float, high: float) -> Floats:
    if low == high:
        return np.where(np.isnan(values), np.nan, 0.5)
    return np.clip((values - low) / (high - low), 0, 1)


def _gradient_colours(attribute: Attribute, rows: Rows) -> tuple[Colours, Legend]:
    gradient = attribute.gradient or Gradient()
    low, high = (
        chosen if chosen is not None and np.isfinite(chosen) else found
        for chosen, found in zip((gradient.low, gradient.high), value_range(attribute), strict=True)
    )
    shares = _shares(attribute.values[rows], low, high)
    missing = np.isnan(shares)
    stops = [gradient.low_colour, gradient.high_colour]
    if stops == [Gradient.low_colour, Gradient.high_colour]:
        stops[1:1] = _VIRIDIS_BETWEEN
    colours = ramp(stops, 256)[np.rint(np.nan_to_num(shares) * 255).astype(np.intp)]
    colours[missing] = _MISSING
    bar = ColourBar(stops, _number(low), _number(high))
    return colours, Legend(attribute.name, [Key("No value", _MISSING)] if missing.any() else [], bar)


def _scaled_sizes(attribute: Attribute, rows: Rows, usual: float, scale: float) -> tuple[Floats, Legend]:
    def widths(values: Floats) -> Floats:
        return usual * np.sqrt(0.25 + 5.5 * np.nan_to_num(_shares(values, low, high)))

    low, high = value_range(attribute)
    samples = np.unique(np.linspace(low, high, 3))
    keys = [
        Key(_number(value), UNGROUPED, size=float(width * scale))
        for value, width in zip(samples, widths(samples), strict=True)
    ]
    return widths(attribute.values[rows]), Legend(attribute.name, keys)


def _number(value: float) -> str:
    return f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"
