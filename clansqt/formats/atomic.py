"""Writing that leaves the old file whole if anything goes wrong."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from clansqt.core.errors import UserError
from clansqt.core.progress import report

_REASONS = {
    errno.ENOSPC: "the disk is full",
    errno.ENOENT: "its folder does not exist",
    errno.EACCES: "its folder is read-only, or another program holds the file",
    errno.EROFS: "the disk is read-only",
}
_BYTES_AT_ONCE = 1 << 20


class _Draft(io.FileIO):
    """Sends its content to the disk while more is made, so that the final sync has little to wait for."""

    _sent = 0

    def write(self, data: Any) -> int:
        count = super().write(data)
        if hasattr(os, "posix_fadvise") and (unsent := self.tell() - self._sent) > _BYTES_AT_ONCE:
            os.posix_fadvise(self.fileno(), self._sent, unsent, os.POSIX_FADV_DONTNEED)
            self._sent += unsent
        return count


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once the block ends without error."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".clansqt-{os.urandom(6).hex()}.tmp"
    try:
        _check_replaceable(target, path)
        with io.BufferedWriter(_Draft(draft, "x")) as stream:
            if target.exists():
                _copy_rights(target.stat(), draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        report(f"Saving {target.name}", 1, 1)
        draft.replace(target)
    except OSError as error:
        reason = _REASONS.get(error.errno or 0) or error.strerror or error
        advice = "Nothing was overwritten; try another folder or disk."
        raise UserError(f"The file cannot be written: {reason}. {advice}", path) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_rights(old: os.stat_result, draft: Path) -> None:
    """As far as the user may and the disk can: memory sticks and some shares have no rights."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _check_replaceable(target: Path, path: Path) -> None:
    """Renaming would get past a file's protection, and would even replace a device."""
    if not target.exists():
        return
    if not target.is_file():
        raise UserError("This is a folder or a device, not a file. Choose another name.", path)
    if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise UserError("The file is read-only. Save under another name, or allow writing to it.", path)
