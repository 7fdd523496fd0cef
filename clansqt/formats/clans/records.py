"""`#clansqt` lines: named JSON values with binary data, each guarded against damage.

    #clansqt VERSION NAME CRC {"needs": {BLOCK: DIGEST}, "bytes": N, "crc": CRC, "value": …}
    #clansqt+ a piece of the data, deflated, in base 64

These lines are skipped by Java CLANS and CLANS 2. Every later release must go on reading them.
"""

import json
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clansqt.core.progress import in_blocks

VERSION = 1
MARK = b"#clansqt"

_MORE = MARK + b"+"
_PIECE_BYTES = 1 << 16
_PIECES_AT_ONCE = 16
_MUCH_DATA = 4 << 20
_LONGEST_INLINE_VALUE = 2000
_MOST_RECORDS = 64
_MOST_SHRINKING = 64
"""Pieces are padded to this, which keeps a session within `limits.MAX_PACKING_RATIO`."""
_FEW_VALUES, _VALUES_AT_ONCE = 200, 2000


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
    data, text = list(record.data), _json_in_slices(record.value)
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
    # Deflating takes thirty times as long as storing, so much data must gain a lot from it.
    worthwhile = 0.7 if size < _MUCH_DATA else 0.2

    def lines(start: int, stop: int) -> bytes:
        return b"".join(_data_line(piece, worthwhile) for piece in pieces[start:stop])

    if pieces:
        yield from in_blocks("Saving the session", len(pieces), _PIECES_AT_ONCE, lines)


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _json_in_slices(value: Any) -> bytes:
    """The same text, from calls too short to freeze the window's thread."""
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return b"{%b}" % b",".join(b"%b:%b" % (_json(key), _json_in_slices(each)) for key, each in value.items())
    if not isinstance(value, list | tuple):
        return _json(value)
    if len(value) <= _FEW_VALUES:
        return b"[%b]" % b",".join(map(_json_in_slices, value))
    starts = range(0, len(value), _VALUES_AT_ONCE)
    return b"[%b]" % b",".join(_json(value[start : start + _VALUES_AT_ONCE])[1:-1] for start in starts)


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


def _data_line(parts: list[memoryview], worthwhile: float) -> bytes:
    from pybase64 import b64encode

    piece = b"".join(parts)
    sample = piece[:1024]
    shrinks = len(zlib.compress(sample, 1)) < worthwhile * len(sample)
    packed = zlib.compress(piece, int(shrinks)).ljust(len(piece) // _MOST_SHRINKING, b"\0")
    return b"%b %b\n" % (_MORE, b64encode(packed))


class RecordReader:
    """Takes the lines one by one. Nothing in them can raise or claim memory that it does not fill."""

    def __init__(self, known_names: Container[str], most_bytes: float) -> None:
        """`most_bytes` bounds the unpacked data of all records together."""
        self._known_names = known_names
        self._room = most_bytes
        self.records: dict[str, Record] = {}
        self.damaged: set[str] = set()
        self.too_new: set[str] = set()
        self._name = ""
        self._head: _Head | None = None
        self._data = bytearray()
        self._digest = Digest()

    @property
    def found_any(self) -> bool:
        return bool(self.records or self.damaged or self.too_new)

    def add(self, line: bytes) -> None:
        if not line.startswith(_MORE):
            self.finish()
            self._begin(line)
        elif self._head:
            self._extend(self._head, line[len(_MORE) :].lstrip())

    def finish(self) -> None:
        """Ends the current record."""
        if not (head := self._head):
            return
        data = memoryview(self._data)
        try:
            if (len(data), str(self._digest)) != (head.size, head.crc):
                raise ValueError("The data differ from what was written.")
            value = _from_json(bytes(data[-head.value_size :])) if head.value_size else head.value
        except (ValueError, RecursionError):
            self._give_up()
            return
        self.records[self._name] = Record(self._name, value, [data], head.needs)
        self._head = None

    def _begin(self, line: bytes) -> None:
        if len(self.records) + len(self.damaged) + len(self.too_new) >= _MOST_RECORDS:
            return
        _, version, name, crc, body = (*line.split(maxsplit=4), b"", b"", b"", b"")[:5]
        self._name, self._data, self._digest = name[:40].decode("ascii", "replace"), bytearray(), Digest()
        is_whole = version.isdigit() and crc == str(Digest([name, body])).encode()
        if (version.isdigit() and float(version) > VERSION) or (is_whole and self._name not in self._known_names):
            self.too_new.add(self._name)
            return
        try:
            self._head = _Head.of(_from_json(body)) if is_whole else None
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            self._head = None
        if not self._head or self._head.size > self._room or self._name in (*self.records, *self.damaged):
            self._give_up()

    def _extend(self, head: "_Head", encoded: bytes) -> None:
        from pybase64 import b64decode

        try:
            piece = zlib.decompressobj().decompress(b64decode(encoded, validate=True), _PIECE_BYTES)
        except (ValueError, zlib.error):
            self._give_up()
            return
        self._data += piece
        self._digest.add(piece)
        self._room -= len(piece)
        if len(self._data) > head.size:
            self._give_up()

    def _give_up(self) -> None:
        self.damaged.add(self._name)
        self._head = None


class _Head(NamedTuple):
    needs: dict[str, str]
    size: int
    crc: str
    value: Any
    value_size: int
    """If not 0, the value is JSON at the end of the data."""

    @classmethod
    def of(cls, given: Any) -> "_Head":
        needs, size, crc = dict(given["needs"]), int(given.get("bytes", 0)), given.get("crc", str(Digest()))
        return cls(needs, size, crc, given.get("value"), int(given.get("value_bytes", 0)))


def _from_json(text: bytes) -> Any:
    # A call back into Python lets other threads run.
    return json.loads(text, object_hook=lambda members: members)
