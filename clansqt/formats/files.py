"""Input files: on disk, compressed or inside an archive."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.progress import report

_HEAD_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 20
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\0"


def decode(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise UserError("This is not text in UTF-8, UTF-16 or Windows-1252.", path)
    return str(best)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    import lzma
    import zlib
    from zipfile import BadZipFile

    try:
        yield
    except FileNotFoundError as error:
        raise UserError("There is no such file or folder.", path) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error, BadZipFile, NotImplementedError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"The file cannot be read: {reason}.", path) from error


class _Limited(io.RawIOBase):
    """Refuses content past the limits while it is read."""

    def __init__(self, content: IO[bytes], stored_so_far: Callable[[], float], path: Path):
        self._content, self._stored_so_far, self._path = content, stored_so_far, path
        self._total = self._line = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._content.read(min(len(buffer), _CHUNK_BYTES))
        line_end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r") + 1
        self._line = len(chunk) - line_end if line_end else self._line + len(chunk)
        self._total += len(chunk)
        limits.check_line(self._line, self._path)
        limits.check_bytes(self._total, self._stored_so_far(), self._path)
        buffer[: len(chunk)] = chunk
        return len(chunk)


class InputFile:
    """A file's content, unpacked when it is first asked for."""

    def __init__(
        self,
        path: Path,
        open_packed: Callable[[], IO[bytes]] | None = None,
        size: int = 0,
        packing: float = 1,
    ):
        """A member of an archive has its own opener, its size, and how many times the archive shrank it."""
        self.path = path
        """What messages call it; a member of an archive is shown below the archive's path."""
        self._open_packed = open_packed or (lambda: path.open("rb"))
        self._size = size
        self._packing = packing

    @property
    def name(self) -> str:
        """The file's name without a compression suffix."""
        return self.path.stem if self.path.suffix.lower() in (".gz", ".xz") else self.path.name

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The content, and the packed stream that it comes from."""
        import gzip
        import lzma

        with _explained(self.path), self._open_packed() as packed:
            mark = packed.read(len(_XZ))
            packed.seek(0)
            content: Any = (
                gzip.open(packed) if mark.startswith(_GZIP) else lzma.open(packed) if mark == _XZ else packed  # noqa: SIM115
            )
            limited = _Limited(content, lambda: packed.tell() / self._packing, self.path)
            yield io.BufferedReader(limited, _HEAD_BYTES), packed

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked content, to be read once from its start, within the size limits."""
        with self._opened() as (content, _):
            yield content

    def chunks(self) -> Iterator[bytes]:
        """The content in pieces of a megabyte, with progress and Cancel."""
        with self._opened() as (content, packed):
            size = self.path.stat().st_size if self.path.is_file() else self._size
            while chunk := content.read(_CHUNK_BYTES):
                report(f"Reading {self.name}", packed.tell(), size)
                yield chunk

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
    from zipfile import ZipFile

    with ZipFile(path) as archive:
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    limits.check_archive_members(len(entries), path)
    limits.check_bytes(sum(entry.file_size for entry in entries), path.stat().st_size, path)
    members = []
    for entry in entries:
        parts = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/")).parts
        if entry.is_dir() or not parts or not all(map(_is_data, parts)):
            continue
        if entry.flag_bits & 1:
            raise UserError("The archive is protected by a password. Unpack it and open the result.", path)
        packing = max(entry.file_size / max(entry.compress_size, 1), 1)
        opener = partial(_open_member, path, entry)
        members.append(InputFile(path.joinpath(*parts), opener, entry.file_size, packing))
    return members


def _open_member(path: Path, entry: Any) -> IO[bytes]:
    from zipfile import ZipFile

    # The member keeps the file open after the archive is closed.
    with ZipFile(path) as archive:
        return archive.open(entry)
