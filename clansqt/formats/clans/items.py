"""`<seq>`: the items' names and sequences, as FASTA."""

import re
from collections.abc import Iterator, Sequence

from clansqt.core import limits
from clansqt.core.progress import report
from clansqt.formats.clans.blocks import Line, Piece
from clansqt.formats.clans.values import one_line

_ITEMS_AT_ONCE = 1 << 13
_MARKS = re.compile(r"\A[<>#\s]+")


def read_items(pieces: Sequence[Piece]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names, and the sequences with their lines joined."""
    names: list[str] = []
    sequences: list[str] = []
    parts: list[str] = []
    for done, piece in enumerate(pieces):
        report("Reading the names", done, len(pieces))
        for number, text in enumerate(map(str.strip, piece.text.split("\n")), piece.first_line):
            if not text or text[0] == "#":
                continue
            if text == ">":
                raise Line(text, piece.path, number).error("This item has no name after its “>”.")
            if text[0] == ">":
                names.append(text[1:].lstrip())
                sequences.append("".join(parts))
                parts = []
            elif names:
                parts.append(text)
            else:
                raise Line(text, piece.path, number).error("The first item needs a name line, as in “>name”.")
        limits.check_items(len(names), piece.path)
    return tuple(names), (*sequences[1:], "".join(parts))


def listed_name(row: int, name: str) -> str:
    return one_line(name) or f"Item {row}"


def listed_sequence(sequence: str) -> str:
    """Without what would be taken for a name, a tag or a comment."""
    return sequence if not sequence or sequence.isalpha() else _MARKS.sub("", one_line(sequence))


def item_lines(names: Sequence[str], sequences: Sequence[str]) -> Iterator[bytes]:
    for start in range(0, len(names), _ITEMS_AT_ONCE):
        report("Saving the names", start, len(names))
        stop = start + _ITEMS_AT_ONCE
        items = zip(names[start:stop], sequences[start:stop], strict=True)
        yield "".join([f">{name}\n{sequence}\n" for name, sequence in items]).encode()
