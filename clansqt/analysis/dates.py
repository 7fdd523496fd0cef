"""Dates as people write them, in years. BC is negative."""

import re
from contextlib import suppress
from datetime import date

import numpy as np

_ROUGHLY = re.compile(r"^(?:circa|about|around|approx|ca|c|~)\s*(?=\d|ad|bc|-)")
_BEFORE = re.compile(r"(?<![a-z])(?:bce?|v ?chr)(?![a-z])")
_AFTER = re.compile(r"(?<![a-z])(?:ad|ce|n ?chr)(?![a-z])")
_YEAR = re.compile(r"([+-]?\d+(?:\.\d+)?)s?")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th)[ -]?c(?:ent|entury)?")
_RANGE = re.compile(r"(.+?)\s*(?:-|/| to )\s*(.+)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/](0[1-9]|1[0-2])(?:[-/](\d\d)(?:[ t][\d:.+z-]+)?)?")
_YEAR_LAST = re.compile(r"\d\d?[./-]\d\d?[./-](\d{4})")


def parse_year(text: str) -> float:
    """A range or a century gives its middle. NaN if the text is no date."""
    text = text.casefold().replace("−", "-").replace("–", "-").replace("—", "-")
    text = re.sub(r"(?<=[a-z])\.|(?<=\d),(?=\d{3}\b)|\?", "", text)
    text = _ROUGHLY.sub("", " ".join(text.split()))
    if found := _YEAR_FIRST.fullmatch(text):
        with suppress(ValueError):
            day = date(int(found[1]), int(found[2]), int(found[3] or 1))
            return day.year + (day.timetuple().tm_yday - 1) / 366
        return np.nan
    # Whether the day or the month comes first is unknown, but the year is not.
    if found := _YEAR_LAST.fullmatch(text):
        return float(found[1])
    year = _single_year(text)
    if np.isnan(year) and (found := _RANGE.fullmatch(text)):
        return _middle(found[1], found[2])
    return year


def _single_year(text: str) -> float:
    bare, before = _BEFORE.subn("", text)
    bare = _AFTER.sub("", bare).strip()
    if found := _CENTURY.fullmatch(bare):
        year = int(found[1]) * 100.0 - 50
    elif found := _YEAR.fullmatch(bare):
        year = float(found[1])
    else:
        return np.nan
    return -abs(year) if before else year


def _middle(first: str, last: str) -> float:
    if first.isdecimal() and last.isdecimal() and len(last) < len(first):
        last = first[: -len(last)] + last
    start, stop = _single_year(first), _single_year(last)
    if _BEFORE.search(last):
        start = -abs(start)
    return (start + stop) / 2 if start <= stop else np.nan


def year_text(year: float) -> str:
    return f"{-year:g} BC" if year < 0 else f"{abs(year):g}"
