"""Finished pairs, kept under their texts' content and the settings.

Each text has a file, to which a line is appended for each partner. A line carries its own checksum, so
one that a crash cut short or a disk damaged is simply not found, and its pair is computed again.
"""

from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from clansqt.core.folders import own_folder
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.model.parallel import Translation

REVISION = 2
"""Of the tokeniser, the aligner and the measures."""


class PairScore(NamedTuple):
    edits: float
    bigrams: float
    verses: int
    overlong: int
    """Shared verses that were skipped for their length."""


def key_of(translation: Translation, settings: AlignerSettings) -> str:
    content = "\0".join([str(REVISION), repr(settings), "\n".join(translation.ids), translation.text])
    return blake2b(content.encode(), digest_size=16).hexdigest()


class PairCache:
    """A pair is filed under the smaller of its two keys."""

    def __init__(self) -> None:
        self.folder = own_folder("cache") / "alignments"
        self.problem: str | None = None
        """Why results could not be stored, which costs time later but stops nothing now."""

    def partners(self, key: str) -> dict[str, PairScore]:
        try:
            lines = (self.folder / key).read_bytes().split(b"\n")
        except OSError:
            return {}
        found = {}
        for line in lines:
            record, _, checksum = line.rpartition(b" ")
            if checksum == _checksum(key, record):
                partner, edits, bigrams, verses, overlong = record.decode().split()
                found[partner] = PairScore(float(edits), float(bigrams), int(verses), int(overlong))
        return found

    def add(self, one: str, other: str, score: PairScore) -> None:
        key, partner = sorted((one, other))
        record = " ".join([partner, *map(repr, score)]).encode()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / key).open("ab") as stream:
                stream.write(b"\n%s %s" % (record, _checksum(key, record)))
        except OSError as error:
            self.problem = error.strerror


def _checksum(key: str, record: bytes) -> bytes:
    return b"%08x" % crc32(key.encode() + record)
