"""Blocks with the same count of numbers on every line: `<pos>` and `<mtx>`."""

import io
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.core.wording import and_more
from clansqt.formats.clans.blocks import Line, Piece, lines_of
from clansqt.formats.clans.values import number
from clansqt.formats.numbers.floats import format_floats
from clansqt.model.arrays import Floats, as_rows
from clansqt.model.pairs import Kind, PairList

_LINES_AT_ONCE = 1 << 14


def read_positions(pieces: Sequence[Piece], size: int) -> Floats | None:
    """None if the block is missing or empty."""
    rows = _grid(pieces, 4, "an item's number and its x, y and z")
    if not len(rows):
        return None
    index = rows[:, 0]
    unknown = (index < 0) | (index >= size) | (index != np.floor(index))
    if unknown.any():
        place = int(unknown.argmax())
        message = f"There is no item {index[place]:.12g}. They are numbered from 0 to {size - 1}."
        raise _line(pieces, place).error(message)
    positions = np.full((size, 3), np.nan)
    positions[as_rows(index)] = rows[:, 1:]
    lacking = np.flatnonzero(np.isnan(positions[:, 0]))
    if len(lacking):
        others = and_more(len(lacking) - 1)
        message = f"<pos> has no line for item {lacking[0]}{others}. Add it, or remove the block to start afresh."
        raise _line(pieces, len(rows) - 1).error(message)
    return positions


def position_lines(positions: Floats) -> Iterator[bytes]:
    for start in range(0, len(positions), _LINES_AT_ONCE):
        report("Saving the positions", start, len(positions))
        rows = format_floats(positions[start : start + _LINES_AT_ONCE])[2:-2].replace(b",", b" ").split(b"] [")
        yield b"".join(map(b"%d %b\n".__mod__, enumerate(rows, start)))


def read_matrix(pieces: Sequence[Piece], size: int, *, normalised: bool) -> PairList:
    """Attractions. As in Java CLANS, a pair of zeros is no pair and a diagonal cell counts half."""
    cells = _grid(pieces, size, f"one number for each of the {size:,} items")
    if len(cells) != size:
        message = f"<mtx> has {len(cells):,} rows for {size:,} items."
        raise UserError(message, pieces[0].path, pieces[0].first_line - 1)
    np.fill_diagonal(cells, cells.diagonal() / 2)
    if normalised:
        cells /= np.abs(cells / 2 + cells.T / 2).max() or 1
    listed = (cells != 0) | (cells.T != 0)
    first, second = np.nonzero(np.triu(listed) if np.array_equal(cells, cells.T) else listed)
    return PairList(size, Kind.ATTRACTION, as_rows(first), as_rows(second), cells[first, second])


def _grid(pieces: Sequence[Piece], width: int, expected: str) -> Floats:
    parts = [np.empty((0, width))]
    for done, piece in enumerate(pieces):
        report(f"Reading <{piece.block}>", done, len(pieces))
        if (data := piece.data.replace(b";", b" ")).strip():
            try:
                part = np.loadtxt(io.BytesIO(data), comments=None, ndmin=2)
            except ValueError:
                part = np.empty((0, 0))
            if part.shape[1] != width or not np.isfinite(part).all():
                part = np.array([_row(line, width, expected) for line in lines_of([piece])]).reshape(-1, width)
            parts.append(part)
    return np.concatenate(parts)


def _row(line: Line, width: int, expected: str) -> list[float]:
    fields = line.text.replace(";", " ").split()
    if len(fields) != width:
        raise line.error(f"{line.quoted} should be {expected}.")
    return [number(line.part(field)) for field in fields]


def _line(pieces: Sequence[Piece], place: int) -> Line:
    return next(islice(lines_of(pieces), place, None))
