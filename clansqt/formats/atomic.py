"""Writing that leaves the old file whole if anything goes wrong."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from clansqt.core.errors import UserError

_REASONS = {
    errno.ENOSPC: "the disk is full",
    errno.ENOENT: "its folder does not exist",
    errno.EACCES: "its folder is read-only, or another program holds the file",
    errno.EROFS: "the disk is read-only",
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once the block ends without error."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".clansqt-{os.urandom(6).hex()}.tmp"
    try:
        _check_replaceable(target, path)
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        reason = _REASONS.get(error.errno or 0) or error.strerror or error
        advice = "Nothing was overwritten; try another folder or disk."
        raise UserError(f"The file cannot be written: {reason}. {advice}", path) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(target: Path, path: Path) -> None:
    """Renaming would get past a file's protection, and would even replace a device."""
    if not target.exists():
        return
    if not target.is_file():
        raise UserError("This is a folder or a device, not a file. Choose another name.", path)
    if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise UserError("The file is read-only. Save under another name, or allow writing to it.", path)
