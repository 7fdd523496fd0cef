"""How a document's values were made, so that they can be made again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from clansqt.core.wording import and_more, cut_short
from clansqt.model.pairs import Kind

_LONGEST_ITEM = 70


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to what a file does not say for certain. None lets the reader decide."""

    reader: str | None = None
    data_set: str | None = None
    """Which of several data sets among the sources, by the name of its first file."""
    values: Kind | None = None
    sheet: str | None = None
    arrangement: str | None = None
    transposed: bool | None = None
    """Whether a wide table has its languages in columns."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """Column heading to role."""


@dataclass(frozen=True)
class Recipe:
    sources: tuple[str, ...]
    """Absolute paths. The session file stores them relative to itself."""
    reading: ReadOptions = field(default_factory=ReadOptions)
    measure: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the measure's settings."""
    where: tuple[tuple[str, str], ...] = ()
    """(column, value) filters applied before the measure. Values of one column are alternatives."""
    attribute_tables: tuple[str, ...] = ()
    """Absolute paths, like `sources`."""


@dataclass(frozen=True)
class Note:
    """Something that the user should know about their data, and the items that it concerns."""

    text: str
    items: tuple[str, ...] = ()

    def brief(self, most: int = 8) -> str:
        """The text with the first few items: fewer, and cut short, if they are as long as FASTA headers."""
        if any(len(item) > _LONGEST_ITEM for item in self.items[:most]):
            most = min(most, 3)
        shown = (cut_short(item, _LONGEST_ITEM) for item in self.items[:most])
        rest = and_more(len(self.items) - most)
        return f"{self.text.rstrip('.:')}: {', '.join(shown)}{rest}" if self.items else self.text
