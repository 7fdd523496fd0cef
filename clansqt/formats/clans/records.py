"""`#clansqt` lines: named JSON values with binary data, each guarded against damage.

    #clansqt VERSION NAME CRC {"needs": {BLOCK: DIGEST}, "bytes": N, "crc": CRC, "value": …}
    #clansqt+ a piece of the data, deflated, in base 64

These lines are skipped by Java CLANS and CLANS 2. Every later release must go on reading them.
"""

import binascii
import json
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from clansqt.core import limits
from clansqt.core.progress import in_blocks

VERSION = 1
MARK = b"#clansqt"

_MORE = MARK + b"+"
_PIECE_BYTES = 1 << 16
_PIECES_AT_ONCE = 16
_LONGEST_INLINE_VALUE = 2000
_MOST_RECORDS = 64


class Digest:
    """CRC-32, which is fast and fully enough to notice an edit."""

    def __init__(self, parts: Iterable[bytes | memoryview] = ()):
        self._crc = 0
        for part in parts:
            self.add(part)

    def add(self, data: bytes | memoryview) -> None:
        self._crc = zlib.crc32(data, self._crc)

    def __str__(self) -> str:
        return f"{self._crc:08x}"


@dataclass(frozen=True)
class Record:
    name: str
    value: Any
    """Plain JSON values."""
    data: list[memoryview] = field(default_factory=list)
    """Bytes that the value refers to by offset. Once read, they are one run."""
    needs: Mapping[str, str] = field(default_factory=dict)
    """The digests of the blocks that the value is only true with."""


def record_lines(record: Record) -> Iterator[bytes]:
    data, text = list(record.data), _json(record.value)
    head: dict[str, Any] = {"needs": record.needs}
    if len(text) > _LONGEST_INLINE_VALUE:
        head["value_bytes"] = len(text)
        data.append(memoryview(text))
    else:
        head["value"] = record.value
    size = sum(map(len, data))
    if size:
        head |= {"bytes": size, "crc": str(Digest(data))}
    name, body = record.name.encode(), _json(head)
    yield b"%b %d %b %b %b\n" % (MARK, VERSION, name, str(Digest([name, body])).encode(), body)

    pieces = list(_pieces(data))
    may_shrink = size <= limits.FREELY_UNPACKED_BYTES

    def lines(start: int, stop: int) -> bytes:
        return b"".join(_data_line(piece, may_shrink) for piece in pieces[start:stop])

    if pieces:
        yield from in_blocks("Saving the session", len(pieces), _PIECES_AT_ONCE, lines)


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _pieces(data: list[memoryview]) -> Iterator[list[memoryview]]:
    piece: list[memoryview] = []
    room = _PIECE_BYTES
    for part in data:
        while len(part) >= room:
            yield [*piece, part[:room]]
            piece, part, room = [], part[room:], _PIECE_BYTES
        piece.append(part)
        room -= len(part)
    if room < _PIECE_BYTES:
        yield piece


def _data_line(parts: list[memoryview], may_shrink: bool) -> bytes:
    piece = b"".join(parts)
    # Measured values hardly shrink, and trying takes thirty times as long as storing them.
    sample = piece[:2048]
    shrinks = may_shrink and len(zlib.compress(sample, 1)) < 0.7 * len(sample)
    return b"%b %b" % (_MORE, binascii.b2a_base64(zlib.compress(piece, int(shrinks))))


class RecordReader:
    """Takes the lines one by one. Nothing in them can raise or claim memory that it does not fill."""

    def __init__(self, known_names: Container[str]) -> None:
        self._known_names = known_names
        self.records: dict[str, Record] = {}
        self.damaged: set[str] = set()
        self.too_new: set[str] = set()
        self._name = ""
        self._head: Any = None
        self._data = bytearray()
        self._line_bytes = 0

    @property
    def found_any(self) -> bool:
        return bool(self.records or self.damaged or self.too_new)

    def add(self, line: bytes) -> None:
        if not line.startswith(_MORE):
            self.finish()
            self._begin(line)
        elif self._head is not None:
            try:
                self._extend(line[len(_MORE) :])
            except (ValueError, zlib.error):
                self._give_up()

    def finish(self) -> None:
        """Ends the current record."""
        if self._head is None:
            return
        head, data = self._head, memoryview(self._data)
        try:
            if (len(data), str(Digest([data]))) != (head.get("bytes", 0), head.get("crc", str(Digest()))):
                raise ValueError("The data differ from what was written.")
            value = head["value"] if "value" in head else json.loads(bytes(data[-head["value_bytes"] :]))
            self.records[self._name] = Record(self._name, value, [data], dict(head["needs"]))
        except (ValueError, KeyError, TypeError, RecursionError):
            self.damaged.add(self._name)
        self._head, self._data = None, bytearray()

    def _begin(self, line: bytes) -> None:
        _, version, name, crc, body = (*line.split(maxsplit=4), b"", b"", b"", b"")[:5]
        self._name, self._line_bytes = name[:40].decode("ascii", "replace"), 0
        if len(self.records) + len(self.damaged) + len(self.too_new) >= _MOST_RECORDS:
            return
        is_whole = version.isdigit() and crc == str(Digest([name, body])).encode()
        if (version.isdigit() and float(version) > VERSION) or (is_whole and self._name not in self._known_names):
            self.too_new.add(self._name)
            return
        try:
            self._head = dict(json.loads(body)) if is_whole else None
        except (ValueError, TypeError, RecursionError):
            self._head = None
        if self._head is None or self._name in self.records or self._name in self.damaged:
            self._give_up()

    def _extend(self, encoded: bytes) -> None:
        self._data += zlib.decompressobj().decompress(binascii.a2b_base64(encoded), _PIECE_BYTES)
        self._line_bytes += len(encoded)
        # Larger records are stored unshrunk, so data that grow past this were not written by clansqt.
        if len(self._data) > max(limits.FREELY_UNPACKED_BYTES, self._line_bytes):
            raise ValueError("The data unpack without bound.")

    def _give_up(self) -> None:
        self.damaged.add(self._name)
        self._head, self._data = None, bytearray()
