"""The map's edges as lines, one layer for each shade."""

import numpy as np
from numpy.typing import NDArray

from clansqt.core.memo import remember_last
from clansqt.model.arrays import Colour, Rows
from clansqt.model.edges import Edges
from clansqt.model.style import EdgeBin, Style
from clansqt.scene.layers import ColourBar, Legend, Lines, Points
from clansqt.scene.theme import Theme, soft

_SHADES = 10
_FAINTEST = 5 / 255
_REPELLING = (214, 96, 77)
_TOO_SHORT, _RELAXED, _TOO_LONG = (33, 102, 210), (170, 170, 170), (215, 38, 38)
_FRUSTRATION_STEPS = 9
FRUSTRATION_LEGEND = Legend(
    "Edge length",
    bar=ColourBar([(*colour, 255) for colour in (_TOO_SHORT, _RELAXED, _TOO_LONG)], "too short", "too long"),
)


def edge_layers(edges: Edges, positions: Points, style: Style) -> list[Lines]:
    """`positions` has a line for each node of `edges`."""
    if not style.edges or not len(edges):
        return []
    if style.edge_colouring == "frustration":
        bins, parts = _by_frustration(edges, positions)
    else:
        bins = style.edge_bins or automatic_bins(edges)
        parts = _by_strength(edges, tuple(each.above for each in bins))
    return [
        Lines(
            positions,
            ends,
            (*each.colour[:3], min(255, max(1, round(each.colour[3] * style.edge_opacity)))),
            each.width or style.edge_width or _automatic_width(len(edges)),
            thinnable=True,
        )
        for each, ends in zip(bins, parts, strict=True)
        if len(ends) and each.colour[3]
    ]


@remember_last
def automatic_bins(edges: Edges) -> tuple[EdgeBin, ...]:
    """Even steps over the attractions that occur, fainter the more edges there are."""
    sample = edges.attraction[:: len(edges) // 50_000 + 1]
    pulling = sample[sample >= 0]
    low, high = np.quantile(pulling, [0.01, 0.995]).tolist() if len(pulling) else (0, 0)
    steps = _SHADES if high > low else 1
    strongest = _strongest_opacity(len(edges))
    bins = [
        EdgeBin(
            low + (high - low) * step / steps if step else -1e-30,
            soft(max(_FAINTEST, strongest * (0.14 + 0.86 * ((step + 1) / steps) ** 1.5))),
        )
        for step in range(steps)
    ]
    if edges.attraction.min(initial=0) < 0:
        bins.insert(0, EdgeBin(-np.inf, (*_REPELLING, round(255 * max(_FAINTEST, strongest / 2)))))
    return tuple(bins)


def even_bins(edges: Edges, count: int, theme: Theme) -> tuple[EdgeBin, ...]:
    """Shades like the automatic ones, for the user to go on from."""
    bins = automatic_bins(edges)
    chosen = (bins[step * len(bins) // count] for step in range(count))
    return tuple(EdgeBin(round(max(each.above, -1), 3), tuple(theme.resolved(each.colour).tolist())) for each in chosen)


def _strongest_opacity(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [2, 3, 4, 5, 6], [0.85, 0.6, 0.36, 0.16, 0.08]))


def _automatic_width(count: int) -> float:
    return float(np.interp(np.log10(count), [1.5, 3, 5], [1.4, 1.0, 0.7]))


@remember_last
def _by_strength(edges: Edges, bounds: tuple[float, ...]) -> list[Rows]:
    shades = np.zeros(len(edges), dtype=np.uint8)
    for bound in bounds:
        shades += edges.attraction > np.float32(bound)
    return [_shuffled_ends(edges, np.flatnonzero(shades == shade + 1)) for shade in range(len(bounds))]


def _by_frustration(edges: Edges, positions: Points) -> tuple[list[EdgeBin], list[Rows]]:
    """As in Java CLANS, an edge is relaxed if attraction × length equals the product of their means."""
    lengths = np.zeros(len(edges), dtype=np.float32)
    for axis in positions.T:
        lengths += (axis[edges.first] - axis[edges.second]) ** 2
    lengths = np.sqrt(lengths)
    pulling = edges.attraction > 0
    relaxed = lengths.mean(where=pulling) * edges.attraction.mean(where=pulling) if pulling.any() else 0
    strain = np.clip(edges.attraction * lengths / relaxed - 1, -1, 1) if relaxed else np.zeros(len(edges))
    strain[~pulling] = np.nan
    steps = np.rint((strain + 1) / 2 * (_FRUSTRATION_STEPS - 1))
    strains = np.linspace(-1, 1, _FRUSTRATION_STEPS)
    calm_first = np.argsort(np.abs(strains), kind="stable")
    bins = [EdgeBin(0, _strain_colour(strains[step], len(edges))) for step in calm_first]
    return bins, [_shuffled_ends(edges, np.flatnonzero(steps == step)) for step in calm_first]


def _strain_colour(strain: float, count: int) -> Colour:
    share = min(1, 1.6 * abs(strain))
    end = _TOO_LONG if strain > 0 else _TOO_SHORT
    red, green, blue = (round(calm + share * (full - calm)) for calm, full in zip(_RELAXED, end, strict=True))
    return red, green, blue, round(255 * min(1, _strongest_opacity(count) * (0.25 + 2 * abs(strain))))


def _shuffled_ends(edges: Edges, chosen: NDArray[np.intp]) -> Rows:
    """In 256 interleaved passes: as even as a random order, and far kinder to the cache."""
    passes = (chosen.astype(np.uint32) * np.uint32(2654435761) >> 24).astype(np.uint8)
    chosen = chosen[np.argsort(passes, kind="stable")]
    return np.column_stack([edges.first[chosen], edges.second[chosen]])
