"""What separates the cells of a text file."""

import re
from collections import Counter
from collections.abc import Sequence

from clansqt.formats.tabular.cells import is_number

BLANKS = " "
"""As a delimiter: runs of spaces and tabs."""

_MARKS = "\t;,"
"""Commas also turn up inside cells, as decimal marks and between variants, so they come after semicolons."""
_EXCELS_HINT = re.compile(r'"?sep=([!#-~\t])"?\s')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_LINES = 60
_CELLS = 40


def delimiter_of(start: str) -> str:
    """From the first lines of a file."""
    if hint := _EXCELS_HINT.match(start):
        return hint[1]
    lines = re.split(r"\n+", _QUOTED.sub("q", start[: 1 << 18]), maxsplit=_LINES)[:_LINES]
    lines = [line.strip(" ") for line in lines if line.strip() and not line.startswith(("# ", "##", "//"))]
    # Titles and remarks can fill the first half.
    shares = {mark: max(_share(mark, lines), _share(mark, lines[len(lines) // 2 :]) - 0.1) for mark in _MARKS}
    marks = [mark for mark, share in shares.items() if share >= max(0.4, 0.6 * max(shares.values()))]
    if not marks:
        return "|" if _bars_separate(lines) else BLANKS
    if marks == [","] and _commas_are_decimal(lines):
        return BLANKS
    if len(marks) == 1 or shares["\t"] > 0.85:
        return marks[0]
    numbers = {mark: sum(map(is_number, _cells(lines, mark))) for mark in marks}
    most = max(numbers.values())
    likely = [mark for mark in marks if most < len(lines) / 2 or numbers[mark] >= most / 2]
    return max(likely, key=lambda mark: _evenness(lines, mark))


def _share(mark: str, lines: Sequence[str]) -> float:
    return sum(mark in line for line in lines) / max(len(lines), 1)


def _cells(lines: Sequence[str], mark: str) -> list[str]:
    return [cell.strip() for line in lines for cell in line.split(mark, _CELLS)[:_CELLS]]


def _evenness(lines: Sequence[str], mark: str) -> int:
    """The most lines that have the same number of cells."""
    return max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)


def _bars_separate(lines: Sequence[str]) -> bool:
    """Proteins have bars in their names, but then a blank comes before the last number."""
    ends = [line.rpartition("|")[2].split() for line in lines if "|" in line]
    return len(ends) > len(lines) / 2 and sum(len(end) > 1 and is_number(end[-1]) for end in ends) < len(ends) / 2


def _commas_are_decimal(lines: Sequence[str]) -> bool:
    words = [word for line in lines for word in line.split(None, _CELLS)[:_CELLS] if "," in word]
    return all(word.count(",") == 1 and is_number(word) for word in words) and any(" " in line for line in lines)
