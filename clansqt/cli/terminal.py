"""Progress on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from clansqt.core.progress import Pace, watched


@contextmanager
def showing_progress() -> Iterator[None]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    pace = Pace()

    def show(stage: str, share: float | None) -> None:
        if text := pace.describe(stage, share):
            # The cursor goes back to the line's start, so that other output replaces the text.
            print(f"\033[K{text}", end="\r", file=sys.stderr, flush=True)

    try:
        with watched(show):
            yield
    finally:
        print("\033[K", end="", file=sys.stderr, flush=True)
