"""Input files: on disk, compressed or inside an archive."""

import io
import math
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.progress import report

_ENCODINGS = ("utf_8", "utf_16", "cp1252")
_HEAD_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 20
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\0"


def decode(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    # Its guesses from how ordinary a text looks are turned off: they take phonetic symbols for garbage.
    readings = from_bytes(
        data, cp_isolation=list(_ENCODINGS), steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise UserError("This is not text in UTF-8, UTF-16 or Windows-1252.", path)
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    import lzma
    import zlib
    from zipfile import BadZipFile

    try:
        yield
    except FileNotFoundError as error:
        raise UserError("There is no such file or folder.", path) from error
    except (EOFError, lzma.LZMAError, zlib.error, BadZipFile, UnicodeError, NotImplementedError) as error:
        raise UserError(f"The archive is damaged or incomplete; get another copy. ({error})", path) from error
    except OSError as error:
        raise UserError(f"The file cannot be read: {error.strerror or error}.", path) from error


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]):
        self._chunks, self._current = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._current.readinto(buffer):
            return count
        self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.readinto(buffer)


class InputFile:
    """A file's content, unpacked when it is first asked for."""

    def __init__(self, path: Path, opener: Callable[[], IO[bytes]] | None = None, size: int = 0, packing: float = 1):
        """What is no file on disk has its own opener, its size, and how many times its archive shrank it."""
        self.path = path
        """What messages call it; a member of an archive is shown below the archive's path."""
        self._opener, self._given_size, self._packing = opener, size, packing

    @property
    def name(self) -> str:
        """The file's name without a compression suffix."""
        return self.path.stem if self.path.suffix.lower() in (".gz", ".xz") else self.path.name

    @cached_property
    def _size(self) -> int:
        with _explained(self.path):
            return self._given_size if self._opener else self.path.stat().st_size

    @property
    def stored_bytes(self) -> float:
        """The room that it takes on disk."""
        return self._size / self._packing

    def chunks(self, size: int = _CHUNK_BYTES) -> Generator[bytes, None, None]:
        """The unpacked content in pieces, within the size limits, with progress and Cancel."""
        total = line = 0
        held: list[bytes] = []
        for chunk, place in self._unpacked(size):
            report(f"Reading {self.name}", place, self._size)
            line_end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r") + 1
            line = len(chunk) - line_end if line_end else line + len(chunk)
            total, stored = total + len(chunk), place / self._packing
            limits.check_line(line, self.path)
            limits.check_bytes(total, stored, self.path)
            held.append(chunk)
            # What may yet be refused is held back, so that no reader spends time and memory on it.
            if total <= limits.MAX_PACKING_RATIO * stored:
                yield from held
                held.clear()
        yield from held

    def _unpacked(self, size: int) -> Iterator[tuple[bytes, int]]:
        """Chunks, each with the place reached in the packed stream."""
        import gzip
        import lzma

        with _explained(self.path), self._opener() if self._opener else self.path.open("rb") as packed:
            mark = packed.read(len(_XZ))
            packed.seek(0)
            content: Any = (
                gzip.open(packed) if mark.startswith(_GZIP) else lzma.open(packed) if mark == _XZ else packed  # noqa: SIM115
            )
            while chunk := content.read(size):
                yield chunk, packed.tell()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """`chunks` as a stream."""
        with closing(self.chunks()) as chunks:
            yield io.BufferedReader(_Stream(chunks), _HEAD_BYTES)

    @cached_property
    def start(self) -> bytes:
        return next(self.chunks(_HEAD_BYTES), b"")

    @cached_property
    def head(self) -> str:
        """The start as text, good enough to recognise a format by: all but ASCII is dropped."""
        return self.start.replace(b"\0", b"").decode("ascii", "ignore")

    @cached_property
    def data(self) -> bytes:
        if len(self.start) < _HEAD_BYTES:
            return self.start
        whole = io.BytesIO()
        whole.writelines(self.chunks())
        return whole.getvalue()

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.path)

    @cached_property
    def utf8(self) -> bytes:
        """`text` in UTF-8, without a byte-order mark. ASCII is not copied."""
        return self.data if self.data.isascii() else self.text.encode()


def gather(paths: Iterable[str | os.PathLike[str]]) -> list[InputFile]:
    """The named files, the files directly in the named folders, and the members of the named zips.

    Hidden files and READMEs are skipped unless they are named. A folder or zip comes ordered by name.
    """
    files: list[InputFile] = []
    for path in dict.fromkeys(map(Path, paths)):
        with _explained(path):
            path.stat()
            if path.is_dir():
                found = [InputFile(each) for each in sorted(path.iterdir()) if _is_data(each.name)]
                found = [file for file in found if file.path.is_file()]
            elif not path.is_file():
                raise UserError("This is a device or a pipe. Save its content as a file and open that.", path)
            else:
                found = _members(path) if path.suffix.lower() == ".zip" else [InputFile(path)]
        if not found:
            raise UserError("There are no data files in it. Folders inside a folder are not searched.", path)
        files += found
    return files


def _is_data(name: str) -> bool:
    litter = (".", "~$", "__macosx", "readme", "thumbs.db", "desktop.ini")
    return not name.lower().startswith(litter)


def _members(path: Path) -> list[InputFile]:
    from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

    # It stays open while its members live; opening it for each would read its directory each time.
    archive = ZipFile(path)
    entries, size = sorted(archive.infolist(), key=lambda entry: entry.filename), path.stat().st_size
    limits.check_archive_members(len(entries), path)
    limits.check_bytes(sum(entry.file_size for entry in entries), size, path)
    members = []
    for entry in entries:
        name = entry.filename.replace("\\", "/")
        parts = PurePosixPath(name.lstrip("/")).parts
        if name.endswith("/") or not parts or not all(map(_is_data, parts)):
            continue
        if entry.flag_bits & 1:
            raise UserError("The archive is protected by a password. Unpack it and open the result.", path)
        # Python unpacks the other methods in one piece, whatever their size.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise UserError("The archive is packed by an unusual method. Unpack it and open the result.", path)
        if not 0 <= entry.header_offset <= size - entry.compress_size:
            raise UserError("The archive is damaged or incomplete; get another copy.", path)
        packing = max(entry.file_size / max(entry.compress_size, 1), 1)
        members.append(InputFile(path.joinpath(*parts), partial(archive.open, entry), entry.file_size, packing))
    return members
