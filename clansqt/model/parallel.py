"""Translations of one text, verse by verse."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.model.texts import Texts


class Translation(NamedTuple):
    name: str
    ids: Sequence[str]
    """Of the verses; none repeats."""
    text: str
    """A verse a line, without its id."""


class Bitext(NamedTuple):
    """The verses that two translations share, as words."""

    ids: Sequence[str]
    first: Sequence[list[str]]
    second: Sequence[list[str]]

    def only(self, places: Sequence[int]) -> "Bitext":
        return Bitext._make([part[place] for place in places] for part in self)


class OutsideLinks(NamedTuple):
    """What another aligner made of two translations."""

    bitext: Bitext
    directions: Sequence[NDArray[np.int64]]
    """One or two arrays with a row a link: verse, first word, second word, counted from 0."""

    def swapped(self) -> "OutsideLinks":
        ids, first, second = self.bitext
        return OutsideLinks(Bitext(ids, second, first), [rows[:, [0, 2, 1]] for rows in self.directions])


@dataclass(frozen=True, eq=False, kw_only=True)
class ParallelTexts(Texts):
    verse_ids: tuple[Sequence[str], ...]
    """For each text, the id of each line. None are known for a text that only alignment files hold."""
    outside_links: Mapping[tuple[int, int], Callable[[], OutsideLinks]] = field(default_factory=dict)
    """For pairs of rows, in one of their two orders. The files are read when they are needed."""

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(("alignment-edits", "alignment-bigrams", *super().measures)))

    @property
    def summary(self) -> str:
        verses = max(map(len, self.verse_ids))
        return f"{len(self.names):,} translations" + (f" of up to {verses:,} verses" if verses else "")


def translations_of(texts: Texts, rows: Sequence[int]) -> list[Translation]:
    """Texts without verse ids are taken to be parallel line by line."""
    if isinstance(texts, ParallelTexts):
        return [Translation(texts.names[row], texts.verse_ids[row], texts.texts[row]) for row in rows]
    return line_by_line([texts.names[row] for row in rows], [texts.texts[row] for row in rows])


def lines_of(text: str) -> list[str]:
    """Unlike `str.splitlines`, this counts lines as editors and other aligners do."""
    return with_line_feeds(text).removesuffix("\n").split("\n")


def line_by_line(names: Sequence[str], texts: Sequence[str]) -> list[Translation]:
    """Each line's id is its number. Blank lines at the end need not agree."""
    filled = [len(lines_of(text.rstrip())) for text in texts]
    count = max(filled, default=0)
    ids = tuple(map(str, range(1, count + 1)))
    translations = []
    for name, text in zip(names, texts, strict=True):
        lines = lines_of(text)
        if len(lines) < count:
            raise UserError(
                f"“{name}” has {len(lines):,} lines, but “{names[filled.index(count)]}” has {count:,}. "
                "Line-parallel texts need the same sentence on the same line: leave a line blank where "
                "one is missing, or start each line with a verse id, such as GEN.1.1."
            )
        translations.append(Translation(name, ids, "\n".join(_without_ranges(lines[:count]))))
    return translations


def _without_ranges(lines: list[str]) -> list[str]:
    """The eBible corpus marks the verses whose text is part of the line before, which then fits no other text."""
    merged = [line.strip() == "<range>" for line in lines] + [False]
    return ["" if merged[place] or merged[place + 1] else line for place, line in enumerate(lines)]
