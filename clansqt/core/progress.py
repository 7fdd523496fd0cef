"""Progress and Cancel for slow work, whoever is watching it."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Watcher = Callable[[str, float | None], None]
"""Gets the stage and the share of it that is done, if known. It may raise `Cancelled`."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Unwinds a job. Like KeyboardInterrupt, it passes through `except Exception`."""


@contextmanager
def watched(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(stage: str, done: float = 0, total: float = 0) -> None:
    """Tell the watcher how far the work is. This is where Cancel takes effect."""
    if watcher := _watcher.get():
        watcher(stage, done / total if total else None)


class Pace:
    """Words for progress, with the time left, at most ten times a second."""

    def __init__(self) -> None:
        self._stage = ""
        self._first = (0.0, 0.0)
        self._spoken_at = 0.0

    def describe(self, stage: str, share: float | None) -> str | None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._first = stage, (now, share or 0)
        if now - self._spoken_at < 0.1:
            return None
        self._spoken_at = now
        if share is None:
            return f"{stage}…"
        elapsed, gained = now - self._first[0], share - self._first[1]
        if elapsed < 2 or gained <= 0:
            return f"{stage}: {share:.0%}"
        left = elapsed / gained * (1 - share)
        span = f"{left:.0f} s" if left < 90 else f"{left / 60:.0f} min" if left < 5400 else f"{left / 3600:.1f} h"
        return f"{stage}: {share:.0%}, about {span} left"


def core_count() -> int:
    """The cores that work is spread over: all, unless `CLANSQT_CORES` says how many."""
    if (chosen := os.environ.get("CLANSQT_CORES", "")).isdecimal():
        return max(int(chosen), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_blocks(stage: str, total: int, block: int, work: Callable[[int, int], T]) -> Iterator[T]:
    """Yield `work(start, stop)` for each block of `range(total)`, in order, computed on all cores.

    Only a few blocks run ahead of the consumer, so results can be streamed.
    """
    from collections import deque
    from concurrent.futures import ThreadPoolExecutor
    from itertools import islice

    starts = range(0, total, block)
    pool = ThreadPoolExecutor(core_count())
    submitted = (pool.submit(work, start, min(start + block, total)) for start in starts)
    try:
        ahead = deque(islice(submitted, 2 * core_count()))
        for start in starts:
            report(stage, start, total)
            result = ahead.popleft().result()
            ahead.extend(islice(submitted, 1))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
