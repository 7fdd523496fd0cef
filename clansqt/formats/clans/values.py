"""The small kinds of value that the blocks are made of."""

import math
from typing import Any

import numpy as np

from clansqt.core.settings import Settings
from clansqt.formats.clans.blocks import Line
from clansqt.formats.numbers.floats import float_or_nan
from clansqt.model.arrays import Colour, Rows, as_rows

_CONTROLS = {code: " " for code in range(32) if chr(code) != "\t"}


class Remarks:
    """What was read leniently. Each remark is made once, with the first line that called for it."""

    def __init__(self) -> None:
        self._first_lines: dict[str, int] = {}

    def add(self, line: Line, text: str) -> None:
        self._first_lines.setdefault(text, line.number)

    def texts(self) -> list[str]:
        return [f"Line {number}: {text}" for text, number in self._first_lines.items()]


def number(line: Line) -> float:
    value = float_or_nan(line.text)
    if not math.isfinite(value):
        advice = " Use a point, not a decimal comma." if "," in line.text else ""
        raise line.error(f"{line.quoted} is not a finite number.{advice}")
    return value


def truth(line: Line) -> bool:
    return line.text[:1] in ("t", "T", "1")


def option_value(settings: type[Settings], name: str, line: Line, remarks: Remarks) -> Any:
    """The nearest value that the option accepts."""
    option, read = settings.options()[name], number(line)
    low, high = option.limits or (-math.inf, math.inf)
    value = option.type(min(max(read, low), high))
    if option.choices and value not in option.choices:
        value = next(iter(option.choices))
    if value != read:
        remarks.add(line, f"{option.label} cannot be {read:g}; {value:g} is used.")
    return value


def colour(line: Line) -> Colour:
    """From `r;g;b` or `r;g;b;a`."""
    parts = [float_or_nan(part) for part in line.text.rstrip("; ").split(";")]
    if len(parts) not in (3, 4) or not all(0 <= part <= 255 for part in parts):
        raise line.error(f"{line.quoted} is not a colour: three or four numbers from 0 to 255, as in 255;0;0.")
    red, green, blue, opacity = (round(part) for part in (*parts, 255)[:4])
    return red, green, blue, opacity


def colour_text(parts: tuple[int, ...]) -> str:
    return ";".join(map(str, parts))


def members(line: Line, size: int, remarks: Remarks) -> Rows:
    """From `i;j;k;`, ascending. Java CLANS loads numbers past the last item and skips them."""
    try:
        rows = {int(part) for part in line.text.split(";") if part.strip()}
    except ValueError:
        raise line.error(f"{line.quoted} is not a list of item numbers, as in 0;1;5;") from None
    known = [row for row in rows if 0 <= row < size]
    if len(known) < len(rows):
        remarks.add(line, f"Group members outside the item numbers, 0 to {size - 1}, were left out.")
    return np.sort(as_rows(known))


def one_line(text: str) -> str:
    """What the other programs can hold of a text, and what reading it back gives."""
    if not text.isprintable():
        text = text.encode(errors="replace").decode().translate(_CONTROLS)
    return text.strip()
