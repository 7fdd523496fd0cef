"""The file's outer structure: `<tag>` and `</tag>` lines around blocks of lines."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.core.progress import report
from clansqt.formats.files import InputFile, decode

OUTSIDE = ""
EDGE_BLOCKS = ("hsp", "att", "mtx")
KNOWN_BLOCKS = (
    "param", "function", "affyfiles", "rotmtx", "seq", "seqs", "weight", "seqgroups", "seqparams", "taxonomy",
    "pos", *EDGE_BLOCKS,
)  # fmt: skip

_TAG = re.compile(rb"<(/?)(\w+)>[ \t]*\n")
_PIECE_BYTES = 1 << 20
_MOST_BLOCKS = 10_000


class Line(NamedTuple):
    text: str
    path: Path
    number: int

    def error(self, message: str) -> UserError:
        return UserError(message, self.path, self.number)

    def part(self, text: str) -> "Line":
        """Some of the line's text, at the same place."""
        return Line(text, self.path, self.number)

    def setting(self) -> tuple[str, "Line"]:
        """The lower-case key and the value of a `key=value` line."""
        key, _, value = self.text.partition("=")
        return key.strip().lower(), self.part(value.strip())

    @property
    def quoted(self) -> str:
        return f"“{self.text[:60]}…”" if len(self.text) > 60 else f"“{self.text}”"


@dataclass(frozen=True)
class Piece:
    """Whole lines of one block, each ending in a line feed."""

    block: str
    data: bytes
    path: Path
    first_line: int
    line_count: int

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace")

    def in_utf8(self) -> "Piece":
        return self if self.data.isascii() else replace(self, data=decode(self.data, self.path).encode())


def lines_of(pieces: Iterable[Piece]) -> Iterator[Line]:
    """Without outer blanks, blank lines and comments."""
    for piece in pieces:
        report(f"Reading <{piece.block}>")
        for number, text in enumerate(piece.text.split("\n"), piece.first_line):
            if (text := text.strip()) and text[0] != "#":
                yield Line(text, piece.path, number)


class Scanner:
    """Cuts a file into pieces. Every block, even an empty one, gives at least one."""

    def __init__(self, file: InputFile):
        self._file = file
        self._line = 1
        self._has_edges = False
        self._tag_count = 0
        self.open_block = OUTSIDE
        """After the last piece: the block that the file ends in."""

    def pieces(self) -> Iterator[Piece]:
        for data, is_whole in _whole_lines(self._file):
            if (zero := data.find(b"\0")) >= 0:
                line = self._line + data.count(b"\n", 0, zero)
                raise UserError("The file is damaged: it holds binary data here.", self._file.path, line)
            if not is_whole and self.open_block and data.strip().lower() != f"</{self.open_block}>".encode():
                last = Line(data.decode(errors="replace").strip(), self._file.path, self._line)
                raise self._broken_off(f"in the middle of the line {last.quoted}", self._line)
            yield from self._cut(data)
        # CLANS 2 reads a file that lacks only its last closing tag.
        if self.open_block and not self._has_edges:
            raise self._broken_off("before the block's end", self._line - 1)

    def _cut(self, data: bytes) -> Iterator[Piece]:
        start = 0
        for tag in _TAG.finditer(data) if b"<" in data else ():
            line_start = data.rfind(b"\n", 0, tag.start()) + 1
            closes, name = bool(tag[1]), tag[2].decode().lower()
            matters = name in KNOWN_BLOCKS or (name == self.open_block if closes else not self.open_block)
            if matters and not data[line_start : tag.start()].strip():
                yield self._piece(data[start:line_start])
                self._enter(closes, name)
                start = tag.end()
        yield self._piece(data[start:])

    def _piece(self, data: bytes) -> Piece:
        count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
        self._line += count
        return Piece(self.open_block, data, self._file.path, self._line - count, count)

    def _enter(self, closes: bool, name: str) -> None:
        if self.open_block in KNOWN_BLOCKS and not (closes and name == self.open_block):
            message = f"The <{self.open_block}> block has not been closed. Add </{self.open_block}> at its end."
            raise UserError(message, self._file.path, self._line)
        if closes and name != self.open_block:
            raise UserError(f"</{name}> closes a block that no <{name}> began.", self._file.path, self._line)
        self._tag_count += 1
        if self._tag_count > 2 * _MOST_BLOCKS:
            raise UserError(
                f"The file has more than the limit of {_MOST_BLOCKS:,} blocks.", self._file.path, self._line
            )
        self.open_block = OUTSIDE if closes else name
        self._has_edges |= name in EDGE_BLOCKS
        self._line += 1

    def _broken_off(self, where: str, line: int) -> UserError:
        return UserError(
            f"The file breaks off inside <{self.open_block}>, {where}. "
            "It was not written or downloaded to its end; get a complete copy.",
            self._file.path,
            line,
        )


def _whole_lines(file: InputFile) -> Iterator[tuple[bytes, bool]]:
    """Runs of lines with line feeds as their ends, and whether the file ended the last one itself."""
    rest: list[bytes] = []
    for chunk in _chunks(file):
        cut = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if cut:
            yield with_line_feeds(b"".join([*rest, memoryview(chunk)[:cut]])), True
            rest = []
        rest.append(chunk[cut:])
    whole, line_feed, last = with_line_feeds(b"".join(rest)).rpartition(b"\n")
    yield whole + line_feed, True
    if last.strip():
        yield last + b"\n", False


def _chunks(file: InputFile) -> Iterator[bytes]:
    if file.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = file.utf8
        yield from (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))
    else:
        chunks = file.chunks()
        yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
        yield from chunks
