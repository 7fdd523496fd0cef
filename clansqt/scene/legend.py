"""Legends, set in a strip at the right of the picture."""

import math
from collections.abc import Sequence

import numpy as np

from clansqt.scene.layers import ColourBar, Image, Key, Legend, Markers
from clansqt.scene.projection import Box
from clansqt.scene.text import Font, Overlay, Typesetter, shortened
from clansqt.scene.theme import ink, ramp

_PADDING = 12
_BAR_WIDTH, _BAR_HEIGHT = 110, 10
_LARGEST_SHARE = 0.3
_WIDEST_COLUMN_IN_LETTERS = 17


def set_legends(legends: Sequence[Legend], frame: Box, typesetter: Typesetter, overlay: Overlay) -> float:
    """Returns the width taken from the frame's right. Keys that find no room are counted in a last line."""
    if not legends:
        return 0.0
    small = typesetter.using(typesetter.font.smaller())
    heading = small.using(small.font._replace(bold=True))
    line = small.font.height + 3
    widest = min(max(_LARGEST_SHARE * frame.width - _PADDING, 1), _WIDEST_COLUMN_IN_LETTERS * small.font.size)

    longest = max(legends, key=lambda legend: len(legend.keys))
    spare = frame.height - legends_height(legends, typesetter.font)
    rows = max(2, len(longest.keys) + math.floor(spare / _step(longest.keys, line)))
    column = min(widest, max(_natural_width(each, rows, small, heading) for each in legends))
    columns = int(np.clip(math.ceil(len(longest.keys) / rows), 1, max(1, _LARGEST_SHARE * frame.width // column)))

    width = columns * column + _PADDING
    left, y = frame.right - width, frame.top + _PADDING
    for legend in legends:
        if legend.title:
            title = heading.cut(shortened(legend.title, 80), columns * column)
            overlay.texts.append(heading.at(title, left, y + line / 2, ink()))
            y += line + 1
        if legend.bar:
            y = _set_bar(legend.bar, Box(left, y + 2, left + column - 8, y + 2 + _BAR_HEIGHT), small, overlay)
        if legend.keys:
            across = columns if legend is longest else 1
            y = _set_keys(legend.keys, left, y, column, across, rows, small, overlay)
        y += 0.6 * line
    return width + 4


def legends_height(legends: Sequence[Legend], font: Font) -> float:
    """With every key in one column."""
    line = font.smaller().height + 3
    heights = (line * (3.6 if each.bar else 1.6) + len(each.keys) * _step(each.keys, line) for each in legends)
    return 2 * _PADDING + sum(heights)


def _step(keys: Sequence[Key], line: float) -> float:
    return max([line, *(key.size + 3 for key in keys)])


def _indent(keys: Sequence[Key]) -> float:
    return max((key.size for key in keys), default=0) + 8


def _natural_width(legend: Legend, rows: int, small: Typesetter, heading: Typesetter) -> float:
    indent = _indent(legend.keys)
    widths = [heading.width(shortened(legend.title, 80))]
    widths += [indent + small.width(shortened(key.text, 80)) for key in legend.keys[: 3 * rows]]
    if legend.bar:
        widths += [_BAR_WIDTH, small.width(legend.bar.low) + small.width(legend.bar.high) + 12]
    if len(legend.keys) > rows:
        widths.append(indent + small.width(f"and {len(legend.keys):,} more"))
    return max(widths) + 9


def _set_bar(bar: ColourBar, box: Box, small: Typesetter, overlay: Overlay) -> float:
    overlay.layers.append(Image(ramp(bar.colours, 128)[None], *box))
    y = box.bottom + 2 + small.font.height / 2
    overlay.texts.append(small.at(bar.low, box.left, y, ink(0.85)))
    overlay.texts.append(small.at(bar.high, box.right, y, ink(0.85), align=1))
    return box.bottom + 4 + small.font.height


def _set_keys(
    keys: Sequence[Key],
    left: float,
    top: float,
    column: float,
    columns: int,
    most_rows: int,
    small: Typesetter,
    overlay: Overlay,
) -> float:
    step, indent = _step(keys, small.font.height + 3), _indent(keys)
    rows = min(most_rows, math.ceil(len(keys) / columns))
    shown = keys
    if len(keys) > rows * columns:
        largest = np.argsort([-key.count for key in keys], kind="stable")[: rows * columns - 1]
        shown = [keys[place] for place in np.sort(largest)]
    words = [shortened(key.text, 80) for key in shown]
    if len(shown) < len(keys):
        words.append(f"and {len(keys) - len(shown):,} more")
    across, down = np.divmod(np.arange(len(words)), rows)
    x, y = left + across * column, top + (down + 0.5) * step
    for place, text in enumerate(words):
        colour = ink(0.9 if place < len(shown) else 0.6)
        overlay.texts.append(small.at(small.cut(text, column - indent - 8), x[place] + indent, y[place], colour))
    overlay.layers.append(
        Markers(
            np.column_stack([x + indent / 2 - 3, y])[: len(shown)],
            np.array([key.colour for key in shown], dtype=np.uint8),
            np.array([key.size for key in shown], dtype=np.float32),
            np.array([key.shape for key in shown], dtype=np.uint8),
        )
    )
    return top + rows * step
