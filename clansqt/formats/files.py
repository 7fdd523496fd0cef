"""Input files: on disk, compressed or inside an archive."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

from clansqt.core.errors import UserError
from clansqt.core.progress import report

MAX_BYTES = 8 << 30
_HEAD_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 24


def decode(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise UserError("This is not text in UTF-8, UTF-16 or Windows-1252.", path)
    return str(best)


class InputFile:
    """A file's content, unpacked when it is first asked for."""

    def __init__(self, path: Path, open_packed: Callable[[], IO[bytes]] | None = None):
        self.path = path
        """What messages call it; a member of an archive is shown below the archive's path."""
        self._open_packed = open_packed or (lambda: path.open("rb"))

    @property
    def name(self) -> str:
        """The file's name without a compression suffix."""
        return self.path.stem if self.path.suffix.lower() in (".gz", ".xz") else self.path.name

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        import gzip
        import lzma
        import zlib

        unpackers: dict[str, Callable[..., IO[bytes]]] = {".gz": gzip.open, ".xz": lzma.open}
        try:
            with self._open_packed() as packed:
                unpack = unpackers.get(self.path.suffix.lower())
                yield unpack(packed) if unpack else packed
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise UserError(f"The file cannot be read: {reason}.", self.path) from error

    @cached_property
    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """The start as text, good enough to recognise a format by: all but ASCII is dropped."""
        return self.start.replace(b"\0", b"").decode("ascii", "ignore")

    @cached_property
    def data(self) -> bytes:
        chunks: list[bytes] = []
        with self.open() as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                chunks.append(chunk)
                report(f"Reading {self.name}")
                if len(chunks) * _CHUNK_BYTES > MAX_BYTES:
                    raise UserError(f"The file holds more than the limit of {MAX_BYTES >> 30} GB.", self.path)
        return b"".join(chunks)

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.path)
