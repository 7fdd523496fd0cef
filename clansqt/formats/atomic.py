"""Writing that leaves the old file whole if anything goes wrong."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from clansqt.core.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once the block ends without error."""
    target = path.resolve()
    draft = target.with_name(f".clansqt-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        advice = "Nothing was overwritten; try another folder or disk."
        raise UserError(f"The file cannot be written: {error.strerror}. {advice}", path) from error
    finally:
        draft.unlink(missing_ok=True)
