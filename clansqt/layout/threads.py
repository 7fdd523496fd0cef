"""How the layout's kernels share the processor.

Threads claim blocks of rows from a counter, and each writes only the rows that it claimed. So their
number cannot change a result, and a thread that is kept waiting holds nobody up. This also compiles
in half the time of numba's own parallel loops, and lets runs overlap on every platform.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from clansqt.core.progress import core_count

Tickets = NDArray[np.int64]

_WORTH_A_THREAD = 120_000


def threads_for(cycles: float) -> int:
    """The threads that about this many processor cycles of work can keep busy."""
    cores = min(core_count(), numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    return max(1, min(cores, int(cycles / _WORTH_A_THREAD)))


def share(threads: int, kernel: Callable[..., None], *arguments: Any) -> None:
    """Call `kernel(tickets, *arguments)` on this thread and on others, with one counter."""
    work = partial(kernel, np.zeros(1, dtype=np.int64), *arguments)
    gates = [Lock() for _ in range(1, threads)]
    for number, gate in enumerate(gates):
        _helper(os.getpid(), number).put(partial(_join_in, gate, work))
    work()
    # This waits for the helpers that have begun, and shuts the others out.
    for gate in gates:
        gate.acquire()


def _join_in(gate: Lock, work: Callable[[], None]) -> None:
    if gate.acquire(blocking=False):
        # A kernel can fail only before its first claim, and then the caller's own call does the work or raises.
        with suppress(Exception):
            work()
        gate.release()


@cache
def _helper(process: int, number: int) -> SimpleQueue[Callable[[], None]]:
    """A thread's inbox. Each process has its own, since a fork leaves threads behind.

    An executor's futures would take longer than a small map's whole step.
    """
    inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def serve() -> None:
        while True:
            inbox.get()()

    Thread(target=serve, name=f"layout {number}", daemon=True).start()
    return inbox
