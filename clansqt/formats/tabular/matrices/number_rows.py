"""The rows of a matrix, from text to numbers, a few megabytes at a time on all cores."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.progress import in_blocks
from clansqt.formats.numbers.floats import WORTH_COMPILING, parse_floats
from clansqt.formats.tabular.cells import DecimalMark, is_gap, is_number, number
from clansqt.formats.tabular.delimiters import BLANKS
from clansqt.model.arrays import Floats

Text = bytes | memoryview
Parser = Callable[..., Floats]

_BATCH_BYTES = 1 << 21
_WORTH_COMPILING_BYTES = 8 * WORTH_COMPILING
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_SHORT = 8
_SLACK = b" " * 80
"""The parser reads ahead."""


@dataclass(frozen=True, eq=False)
class NumberRow:
    line: int
    text: Text
    delimiter: str
    values: Floats
    """One a cell; NaN for gaps and words."""
    words: NDArray[np.intp]
    """The cells that are neither numbers nor gaps."""

    @property
    def filled(self) -> int:
        """The number of cells up to the last that is no gap."""
        if len(self.values) and not np.isnan(self.values[-1]):
            return len(self.values)
        known = np.flatnonzero(~np.isnan(self.values))
        return int(max(known[-1] if len(known) else -1, self.words.max(initial=-1))) + 1

    def refuse_words(self, path: Path, first: int = 0, diagonal: int = -1) -> None:
        """From the cell `first` on. The `diagonal` may be crossed out."""
        for place in self.words[self.words >= first].tolist():
            text = bytes(self.text)
            if self.delimiter == BLANKS:
                found = next(islice(re.finditer(rb"[^\0- ]+", text), place, None))
                cell, line = found[0], self.line + text.count(b"\n", 0, found.start())
            else:
                cell, line = text.split(self.delimiter.encode())[place], self.line
            word = cell.decode(errors="replace").strip()
            if place != diagonal or len(set(word)) > 1:
                raise not_a_number(word, path, line)


def not_a_number(cell: str, path: Path, line: int) -> UserError:
    if is_number(cell):
        problem = f"“{cell}” could have a decimal comma or a thousands separator."
        return UserError(f"{problem} Save the file with decimal points and no separators.", path, line)
    return UserError(f"“{cell[:60]}” is not a number. For a missing value, write ? or NA.", path, line)


def number_rows(lines: Sequence[int], texts: Sequence[Text], delimiter: str, mark: DecimalMark) -> list[NumberRow]:
    """With `BLANKS` as the delimiter, a row's text may run over several lines."""
    ends = np.cumsum([len(text) + 1 for text in texts])
    if not len(ends):
        return []
    batches = max(int(ends[-1]) // _BATCH_BYTES, 1)
    bounds = [0, *np.searchsorted(ends, np.arange(1, batches) * (ends[-1] // batches)).tolist(), len(texts)]

    parser: Parser = parse_floats
    if ends[-1] > _WORTH_COMPILING_BYTES:
        from clansqt.formats.numbers.parsing import parse_spans as parser

    def parse(batch: int, _: int) -> list[NumberRow]:
        rows = slice(bounds[batch], bounds[batch + 1])
        return _parsed(lines[rows], texts[rows], delimiter, mark, parser)

    return [row for rows in in_blocks("Reading the matrix", batches, 1, parse) for row in rows]


def _parsed(
    lines: Sequence[int], texts: Sequence[Text], delimiter: str, mark: DecimalMark, parser: Parser
) -> list[NumberRow]:
    joint = delimiter.encode()
    text = joint.join([b"", *texts, _SLACK])
    data = np.frombuffer(text, np.uint8)
    if delimiter == BLANKS:
        blank = data <= ord(" ")
        changes = np.flatnonzero(blank[1:] != blank[:-1]) + 1
        starts, stops = changes[0::2].copy(), changes[1::2].copy()
    else:
        joints = np.flatnonzero(data == joint[0])
        starts, stops = joints[:-1] + 1, joints[1:]
    pointed = np.frombuffer(text.translate(_SWAP_MARKS), np.uint8) if mark == "," else data

    values = parser(pointed, starts, stops)
    unread = np.flatnonzero(np.isnan(values))
    unread = unread[stops[unread] > starts[unread]]
    words = []
    for cell in unread[~_are_short_gaps(data, starts[unread], stops[unread])].tolist():
        content = text[starts[cell] : stops[cell]].decode(errors="replace").strip()
        if (value := number(content, mark)) is not None:
            values[cell] = value
        elif not is_gap(content):
            words.append(cell)

    firsts = np.searchsorted(starts, np.cumsum([1, *(len(each) + 1 for each in texts)]))
    places = np.array(words, dtype=np.intp)
    word_firsts = np.searchsorted(places, firsts)
    return [
        NumberRow(
            line,
            texts[row],
            delimiter,
            values[firsts[row] : firsts[row + 1]],
            places[word_firsts[row] : word_firsts[row + 1]] - firsts[row],
        )
        for row, line in enumerate(lines)
    ]


def _are_short_gaps(data: NDArray[np.uint8], starts: NDArray[np.intp], stops: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Gaps can be most of a matrix, so each way to write one is looked at only once."""
    lengths = stops - starts
    packed = np.lib.stride_tricks.sliding_window_view(data, _SHORT)[starts]
    packed *= np.arange(_SHORT) < lengths[:, None]
    spellings, spelling = np.unique(packed.view("<u8").ravel(), return_inverse=True)
    gaps = [is_gap(each.decode(errors="replace").strip()) for each in spellings.view(f"S{_SHORT}")]
    return np.array(gaps, dtype=bool)[spelling] & (lengths <= _SHORT)
