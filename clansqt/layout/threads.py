"""How the layout's kernels share the processor.

Threads claim blocks of rows from a counter, and each writes only the rows that it claimed. So their
number cannot change a result, and a thread that is kept waiting holds nobody up. This also compiles
in half the time of numba's own parallel loops, and lets runs overlap on every platform.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from clansqt.core.progress import core_count

Tickets = NDArray[np.int64]

_WORTH_A_THREAD = 200_000


def threads_for(cycles: float) -> int:
    """The threads that about this many processor cycles of work can keep busy."""
    cores = min(core_count(), numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    return max(1, min(cores, int(cycles / _WORTH_A_THREAD)))


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a fork leaves the threads behind."""
    return ThreadPoolExecutor(os.cpu_count(), "layout")


def share(threads: int, work: Callable[..., None], *arguments: Any) -> None:
    """Call `work(tickets, *arguments)` on this thread and on others, with one counter."""
    tickets = np.zeros(1, dtype=np.int64)
    others = [_pool(os.getpid()).submit(work, tickets, *arguments) for _ in range(1, threads)]
    work(tickets, *arguments)
    for other in others:
        if not other.cancel():
            other.result()
