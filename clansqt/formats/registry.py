"""Which reader takes which files, and which writer an extension means. Both are imported on demand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.reader import Files, Reader, crowds

READERS = (
    "clans:READERS",
    "tabular:PLAIN_MATRICES",
    "proteins:READERS",
    "parallel:READERS",
    "linguistic:READERS",
    "tabular:READERS",
)
"""Tuples of readers, the most particular formats first."""

MATRIX_WRITERS = {
    ".csv": "tabular.matrices.writing:write_csv",
    ".phy": "tabular.matrices.writing:write_phylip",
    ".nex": "tabular.matrices.writing:write_nexus",
}
"""Each takes (`SquareRows`, path) and returns notes."""

DOCUMENT_WRITERS = {
    ".clans": "clans.writing:write_clans",
    ".tsv": "tabular.edges.writing:write_edge_list",
    ".graphml": "graphml:write_graphml",
    ".fasta": "proteins.fasta:write_fasta",
    ".fa": "proteins.fasta:write_fasta",
    ".faa": "proteins.fasta:write_fasta",
}
"""Each takes (document, path) and may return notes."""

EXTENSIONS = (*DOCUMENT_WRITERS, *MATRIX_WRITERS)
_SAMPLED_FILES = 16


@dataclass(frozen=True)
class Found:
    """A data set, and the reader that recognised it."""

    reader: Reader
    files: Files

    @property
    def name(self) -> str:
        return self.files[0].path.name


def readers() -> Iterator[Reader]:
    for place in READERS:
        yield from _imported(place)


def reader_named(name: str) -> Reader:
    if found := next((reader for reader in readers() if reader.name == name), None):
        return found
    known = ", ".join(reader.name for reader in readers())
    raise UserError(f"There is no input format “{name}”. The formats are: {known}.")


def find_data(files: Sequence[InputFile]) -> tuple[list[Found], list[InputFile]]:
    """The data sets among some files, and the files that no reader claimed."""
    found: list[Found] = []
    left = list(files)
    alike = crowds(files)
    for reader in readers():
        # Of thousands of texts, a few show that they are no search hits.
        passed = {file for crowd in alike if not reader.find(crowd[:: len(crowd) // _SAMPLED_FILES]) for file in crowd}
        data_sets = reader.find([file for file in left if file not in passed])
        found += (Found(reader, members) for members in data_sets)
        claimed = {file for members in data_sets for file in members}
        left = [file for file in left if file not in claimed]
        if not left:
            break
    return found, left


def writer_for(path: Path) -> Callable[..., Any]:
    place = (DOCUMENT_WRITERS | MATRIX_WRITERS).get(path.suffix.lower())
    if place is None:
        raise UserError(f"The extension chooses the format. Use one of {', '.join(EXTENSIONS)}.", path)
    return _imported(place)


def _imported(place: str) -> Any:
    module, name = place.split(":")
    return getattr(import_module(f"clansqt.formats.{module}"), name)
