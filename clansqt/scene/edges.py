"""The map's edges as lines, one layer for each shade, or as a haze."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from clansqt.core.memo import remember_last
from clansqt.model.arrays import Colour, Rows
from clansqt.model.edges import Edges
from clansqt.model.style import EdgeBin, Style
from clansqt.scene.layers import ColourBar, Haze, Legend, Lines, Points
from clansqt.scene.theme import Theme, tone

MOST_SEPARATE_EDGES = 20_000
"""More become a haze."""
_SHADES = 10
_HAZE = tone(0.87, 0.92)
_REPELLING = (214, 96, 77)
_TOO_SHORT, _RELAXED, _TOO_LONG = (33, 102, 210), (170, 170, 170), (215, 38, 38)
_FRUSTRATION_STEPS = 9
FRUSTRATION_LEGEND = Legend(
    "Edge length",
    bar=ColourBar([(*colour, 255) for colour in (_TOO_SHORT, _RELAXED, _TOO_LONG)], "too short", "too long"),
)


def edge_layers(edges: Edges, positions: Points, style: Style) -> list[Lines | Haze]:
    """`positions` has a line for each node of `edges`."""
    if not len(edges):
        return []
    width = style.edge_width or _by_count(len(edges), {1.5: 1.3, 3: 1.0, 4: 0.8, 5: 0.7})
    frustrated = style.edge_colouring == "frustration"
    if len(edges) > MOST_SEPARATE_EDGES and (frustrated or not style.edge_bins):
        hazes = _frustration_hazes(edges, positions) if frustrated else _strength_hazes(edges)
        return [
            Haze(positions, edges.first, edges.second, opacities, colour, width, style.edge_opacity)
            for colour, opacities in hazes
        ]
    if frustrated:
        bins, parts = _by_frustration(edges, positions)
    else:
        repelling = EdgeBin(-np.inf, (*_REPELLING, round(255 * _coloured_opacity(len(edges)) / 2)))
        bins = style.edge_bins or (repelling, *_automatic_bins(edges, _SHADES))
        parts = _by_strength(edges, tuple(each.above for each in bins))
    return [
        Lines(positions, ends, _strengthened(each.colour, style.edge_opacity), each.width or width, thinnable=True)
        for each, ends in zip(bins, parts, strict=True)
        if len(ends) and each.colour[3]
    ]


def even_bins(edges: Edges, count: int, theme: Theme) -> tuple[EdgeBin, ...]:
    """Shades like the automatic ones, for the user to go on from."""
    bins = [
        EdgeBin(float(f"{each.above:.3g}"), tuple(theme.resolved(each.colour).tolist()))
        for each in _automatic_bins(edges, count)
    ]
    lowest = math.floor(100 * float(edges.attraction.min(initial=1)) - 1e-3) / 100
    return replace(bins[0], above=min(lowest, 0)), *bins[1:]


def _by_count(count: int, values: dict[float, float]) -> float:
    """`values` is keyed by the logarithm of the number of edges."""
    return float(np.interp(np.log10(max(count, 1)), list(values), list(values.values())))


def _strengthened(colour: Colour, gain: float) -> Colour:
    return *colour[:3], min(255, max(1, round(colour[3] * gain)))


def _usual_attractions(edges: Edges) -> tuple[float, float]:
    sample = edges.attraction[:: len(edges) // 50_000 + 1]
    pulling = sample[sample >= 0]
    low, high = np.quantile(pulling, [0.01, 0.995]).tolist() if len(pulling) else (0, 0)
    return low, high


def _automatic_bins(edges: Edges, count: int) -> tuple[EdgeBin, ...]:
    """Weak edges are pale rather than faint, so that one alone is seen and a bundle of them stays behind."""
    low, high = _usual_attractions(edges)
    shares = np.linspace(0, 1, count) if high > low and count > 1 else np.full(count, 0.5)
    palest = _by_count(len(edges), {2: 0.34, 4.3: 0.26})
    opacity = _by_count(len(edges), {2: 0.85, 3: 0.7, 4.3: 0.4, 6: 0.25})
    return tuple(
        EdgeBin(low + (high - low) * step / count if step else -1e-30, tone(palest + 0.42 * share, opacity))
        for step, share in enumerate(shares.tolist())
    )


@remember_last
def _strength_hazes(edges: Edges) -> list[tuple[Colour, NDArray[np.uint8]]]:
    low, high = _usual_attractions(edges)
    shares = np.clip((edges.attraction - low) / (high - low), 0, 1) if high > low else np.float32(0.5)
    repels = edges.attraction < 0
    pulling = _HAZE, _haze_opacities((0.3 + 0.7 * shares) * ~repels)
    return [pulling, ((*_REPELLING, 255), _haze_opacities(repels * np.float32(0.5)))] if repels.any() else [pulling]


def _frustration_hazes(edges: Edges, positions: Points) -> list[tuple[Colour, NDArray[np.uint8]]]:
    strain = _strain(edges, positions)
    parts = {_RELAXED: 0.5 - np.abs(strain), _TOO_SHORT: -strain, _TOO_LONG: strain}
    return [((*colour, 255), _haze_opacities(np.fmax(shares, 0))) for colour, shares in parts.items()]


def _haze_opacities(shares: Points) -> NDArray[np.uint8]:
    return (shares * (255 * _by_count(len(shares), {4.3: 0.4, 5: 0.3, 6: 0.2, 7: 0.1}))).astype(np.uint8)


def _coloured_opacity(count: int) -> float:
    """Any fainter, and eight bits would round the hue away."""
    return _by_count(count, {2: 0.9, 3: 0.7, 4.3: 0.35})


@remember_last
def _by_strength(edges: Edges, bounds: tuple[float, ...]) -> list[Rows]:
    shades = np.zeros(len(edges), dtype=np.uint8)
    for bound in bounds:
        shades += edges.attraction > np.float32(bound)
    return [_shuffled_ends(edges, np.flatnonzero(shades == shade + 1)) for shade in range(len(bounds))]


def _strain(edges: Edges, positions: Points) -> Points:
    """From −1, far too short, to 1; NaN for edges that do not pull.

    As in Java CLANS, an edge is relaxed if attraction × length equals the product of their means.
    """
    lengths = np.zeros(len(edges), dtype=np.float32)
    for axis in np.ascontiguousarray(positions.T):
        lengths += (axis[edges.first] - axis[edges.second]) ** 2
    lengths = np.sqrt(lengths)
    pulling = edges.attraction > 0
    relaxed = lengths.mean(where=pulling) * edges.attraction.mean(where=pulling) if pulling.any() else 0
    strain = np.clip(edges.attraction * lengths / relaxed - 1, -1, 1) if relaxed else np.zeros(len(edges))
    strain[~pulling] = np.nan
    return strain


def _by_frustration(edges: Edges, positions: Points) -> tuple[tuple[EdgeBin, ...], list[Rows]]:
    steps = np.rint((_strain(edges, positions) + 1) / 2 * (_FRUSTRATION_STEPS - 1))
    strains = np.linspace(-1, 1, _FRUSTRATION_STEPS)
    calm_first = np.argsort(np.abs(strains), kind="stable")
    bins = tuple(EdgeBin(0, _strain_colour(strains[step], len(edges))) for step in calm_first)
    return bins, [_shuffled_ends(edges, np.flatnonzero(steps == step)) for step in calm_first]


def _strain_colour(strain: float, count: int) -> Colour:
    share = min(1, 1.6 * abs(strain))
    end = _TOO_LONG if strain > 0 else _TOO_SHORT
    red, green, blue = (round(calm + share * (full - calm)) for calm, full in zip(_RELAXED, end, strict=True))
    return red, green, blue, round(255 * min(1, _coloured_opacity(count) * (0.4 + 1.5 * abs(strain))))


def _shuffled_ends(edges: Edges, chosen: NDArray[np.intp]) -> Rows:
    """In 256 interleaved passes: as even as a random order, and far kinder to the cache."""
    passes = (chosen.astype(np.uint32) * np.uint32(2654435761) >> 24).astype(np.uint8)
    chosen = chosen[np.argsort(passes, kind="stable")]
    return np.column_stack([edges.first[chosen], edges.second[chosen]])
