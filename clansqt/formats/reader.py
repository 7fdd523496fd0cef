"""What a format's reader offers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from clansqt.formats.files import InputFile
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.model.recipe import Note, ReadOptions

Files = tuple[InputFile, ...]
Finder = Callable[[Sequence[InputFile]], list[Files]]

_CROWD = 64


@dataclass(frozen=True)
class Reading:
    content: Document | Dataset
    """Ready-made values, or raw data for a measure."""
    notes: tuple[Note, ...] = ()
    is_session: bool = False
    """The content is a saved map, to be shown as it is, without suggested cutoff or groups."""
    set_aside: tuple[str, ...] = ()
    """What a session held but could not be used. Saving over the file would lose it."""


@dataclass(frozen=True)
class Reader:
    name: str
    label: str
    find: Finder
    """The data sets of this format among some files, judged by their start. Never raises for content."""
    read: Callable[[Files, ReadOptions], Reading]


def crowds(files: Sequence[InputFile]) -> list[list[InputFile]]:
    """Files with one extension that are too many to look at each in every way."""
    by_extension = defaultdict(list)
    for file in files:
        by_extension[file.name.rpartition(".")[2] if "." in file.name else ""].append(file)
    return [alike for alike in by_extension.values() if len(alike) > _CROWD]


def each(recognises: Callable[[InputFile], bool]) -> Finder:
    """Every recognised file is a data set of its own."""
    return lambda files: [(file,) for file in files if recognises(file)]


def together(recognises: Callable[[InputFile], bool]) -> Finder:
    """The recognised files are one data set."""
    return lambda files: [found] if (found := tuple(filter(recognises, files))) else []
