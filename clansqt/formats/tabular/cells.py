"""Single cells: numbers as people type them, and text that spreadsheets leave alone."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal
from unicodedata import normalize

import numpy as np

from clansqt.model.attributes import Attribute
from clansqt.model.cells import LINE_BREAK

DecimalMark = Literal[".", ","] | None
"""None: the table does not show whether 1,234 is about one or about a thousand."""

GAPS = frozenset(("", "?", "-", "–", "—", "--", ".", "na", "n/a", "nan", "-nan", "null", "none", "#n/a"))

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN = re.compile(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|(?i:inf(?:inity)?))")
_UNMISTAKABLE = re.compile(r"-?(?:0\.[0-9]+|[0-9]+(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?)")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., \xa0\u202f'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_SPACING = re.compile(r"[\s_.\-]+")
_CODE = re.compile(r"0\d+")
_TELLING_CELLS = 1000


def safe_text(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def restored_text(cell: str) -> str:
    """Undoes `safe_text`, and unwraps a workbook's cell."""
    cell = cell.replace(LINE_BREAK, " ")
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def text_cell(text: str, delimiter: str = ",") -> str:
    """Safe, and quoted where a reader would otherwise split it or take it for a comment."""
    text = safe_text(text)
    if re.search(rf'["\r\n\t;{delimiter}]|^(?:#|//)', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def csv_line(texts: Iterable[str], delimiter: str = ",") -> str:
    return delimiter.join(text_cell(text, delimiter) for text in texts) + "\n"


def folded(text: str) -> str:
    """What is left to compare once case, spaces and the marks that stand in for spaces are gone."""
    return _SPACING.sub("", normalize("NFC", text.casefold()))


def is_gap(cell: str) -> bool:
    return cell.casefold() in GAPS


def number(cell: str, mark: DecimalMark = ".") -> float | None:
    """None if the cell is no number. `mark` only decides forms such as 1,234 that read both ways."""
    if _UNMISTAKABLE.fullmatch(cell):
        return float(cell)
    cell = cell.replace("−", "-")
    if cell.endswith("%"):
        value = number(cell[:-1].rstrip(), mark)
        return None if value is None else value / 100
    if _EITHER.fullmatch(cell):
        if mark is None:
            return None if "," in cell else float(cell)
        return float(cell.replace(",", ".") if mark in cell else re.sub("[.,]", "", cell))
    if _PLAIN.fullmatch(pointed := cell.replace(",", ".")):
        return float(pointed)
    if grouped := _GROUPED.fullmatch(cell):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    return None


def is_number(cell: str) -> bool:
    return number(cell) is not None


def is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def decimal_mark(cells: Iterable[str], delimiter: str = "", usual: DecimalMark = None) -> DecimalMark:
    """The mark that the numbers among some cells use. Where they do not show it, the `usual` one."""
    marked = [cell for cell in set(cells) if ("," in cell or "." in cell) and is_number(cell)]
    # The last mark is the decimal one, unless it comes twice.
    telling = {
        "," if (cell.rfind(",") > cell.rfind(".")) == (1 in (cell.count(","), cell.count("."))) else "."
        for cell in marked
        if not _EITHER.fullmatch(cell)
    }
    if telling:
        return "," if telling == {","} else "."
    if usual:
        return usual
    if not any("," in cell for cell in marked):
        return "."
    return "," if delimiter == ";" else None


def typed_attribute(name: str, cells: Sequence[str], usual_mark: DecimalMark = None) -> Attribute:
    """Numeric if every cell is a number or a gap. Codes such as 007 stay text."""
    distinct = dict.fromkeys(cells)
    filled = [cell for cell in distinct if not is_gap(cell)]
    if filled and is_number(filled[0]) and not any(map(_CODE.fullmatch, filled)):
        mark = decimal_mark(filled[:_TELLING_CELLS], usual=usual_mark)
        numbers = {cell: number(cell, mark) for cell in filled}
        if None not in numbers.values():
            return Attribute(name, np.array([numbers.get(cell, np.nan) for cell in cells], dtype=np.float64))
    # NA and None can be names of classes, so in text only marks count as gaps.
    texts = {cell: "" if is_gap(cell) and not cell.isalpha() else restored_text(cell) for cell in distinct}
    texts = {cell: normalize("NFC", text) for cell, text in texts.items()}
    return Attribute.of_texts(name, map(texts.__getitem__, cells))
