"""FASTA files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.core.progress import report
from clansqt.formats.atomic import replacing
from clansqt.formats.files import InputFile
from clansqt.formats.outputs import check_not_source
from clansqt.formats.reader import Reading
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.recipe import Note, ReadOptions
from clansqt.model.sequences import Sequences

_COMMENT = re.compile(r"^[ \t]*[;#].*", re.MULTILINE)
_HEADER = re.compile(r"\n[ \t]*>")
_SPACING = " \t\n\xa0\ufeff\x1a0123456789"
_TIDIED = str.maketrans("?.~", "X--", _SPACING)
_NOT_RESIDUE = re.compile(rf"[^A-Za-z*?.~\-{_SPACING}]")
_CD_HIT_MEMBER = re.compile(r"\d+\s+\d+(aa|nt), >")


def is_fasta(file: InputFile) -> bool:
    lines = (line.strip() for line in file.head.splitlines())
    content = [line for line in lines if line and line[0] not in ";#"]
    if not content or content[0][0] != ">":
        return False
    # Quoted mail and CD-HIT's clusters start with ">" too.
    body = next((line for line in content if line[0] != ">"), "")
    return not _CD_HIT_MEMBER.match(body) and len(_NOT_RESIDUE.findall(body)) <= 1 + len(body) // 20


def read_fasta(files: Sequence[InputFile], _: ReadOptions) -> Reading:
    sequences, notes = read_sequences(files)
    return Reading(sequences, notes)


def read_sequences(files: Sequence[InputFile]) -> tuple[Sequences, tuple[Note, ...]]:
    """The records of all the files. The name is the whole header."""
    names: list[str] = []
    sequences: list[str] = []
    origins: list[str] = []
    unnamed, gapped = [], []
    for file in files:
        for header, residues in _records(file):
            name = header or f"sequence {len(names) + 1}"
            plain = residues.replace("-", "")
            if not header:
                unnamed.append(name)
            if len(plain) < len(residues):
                gapped.append(name)
            names.append(name)
            sequences.append(plain.rstrip("*"))
        origins += [file.name] * (len(names) - len(origins))
        limits.check_items(len(names), file.path)
    notes = (
        Note("Alignment gaps were removed from these sequences.", tuple(gapped)),
        Note("Records without a header were named by their place.", tuple(unnamed)),
    )
    attributes = (Attribute.of_texts("File", origins),) if len(files) > 1 else ()
    dataset = Sequences(names=tuple(names), sequences=tuple(sequences), attributes=attributes)
    return dataset, tuple(note for note in notes if note.items)


def _records(file: InputFile) -> Iterator[tuple[str, str]]:
    text = with_line_feeds(file.utf8).decode()
    preamble, *records = _HEADER.split("\n" + text)
    if _COMMENT.sub("", preamble).strip() or not records:
        raise UserError("This is not FASTA: the first record must start with “>”.", file.path, 1)
    for index, record in enumerate(records):
        if index % 4096 == 0:
            report(f"Reading {file.name}", index, len(records))
        header, _, body = record.partition("\n")
        residues = body.replace("\n", "")
        if not (residues.isascii() and residues.isalpha()):
            body = _COMMENT.sub("", body)
            if odd := _NOT_RESIDUE.search(body):
                before = (preamble, *records[:index], body[: odd.start()])
                line = sum(part.count("\n") + 1 for part in before)
                advice = " A header must start on a line of its own." if odd[0] == ">" else ""
                raise UserError(f"“{odd[0]}” is not a residue.{advice}", file.path, line)
            residues = body.translate(_TIDIED)
        yield header.strip(), residues.upper()


def _sequences_of(document: Document) -> tuple[str, ...]:
    if document.sequences is None or not any(document.sequences):
        raise UserError("This map has no sequences.")
    return document.sequences


def fasta_records(document: Document, rows: Iterable[int]) -> Iterator[str]:
    sequences = _sequences_of(document)
    return (f">{' '.join(document.names[row].splitlines())}\n{sequences[row]}\n" for row in rows)


def write_fasta(document: Document, path: str | PathLike[str], rows: Iterable[int] | None = None) -> None:
    """The given items, or all that are shown."""
    check_not_source(path, document.recipe)
    records = fasta_records(document, document.rows if rows is None else rows)
    with replacing(Path(path)) as stream:
        stream.writelines(record.encode() for record in records)


def write_fasta_by_group(document: Document, folder: str | PathLike[str]) -> None:
    """A file for each group of the active set that has members. No file is overwritten."""
    groups = [group for group in document.groups.groups if len(group.rows)]
    if not groups:
        raise UserError("The active set has no groups with members.")
    _sequences_of(document)
    folder = Path(folder)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"The folder cannot be made: {error.strerror}.", folder) from error
    taken = {path.name.casefold() for path in folder.glob("*")}
    for index, group in enumerate(groups):
        report("Writing FASTA files", index, len(groups))
        # The number keeps the groups' order, and Windows' reserved names away.
        stem = f"{index + 1:0{len(str(len(groups)))}}_" + re.sub(r"[^\w+-]+", "_", group.name)[:50].strip("_")
        name, copy = f"{stem}.fasta", 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem} ({copy}).fasta"
        write_fasta(document, folder / name, group.rows)
