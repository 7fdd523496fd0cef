"""How the layout's parallel kernels share the processor."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numba

# By default OpenMP's idle threads spin for milliseconds, and starve the window. This much spinning
# only bridges the gaps within a step.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("GOMP_SPINCOUNT", "3000")

_ONE_AT_A_TIME = threading.Lock()
_WORTH_A_THREAD = 50_000


def threads_for(cycles: float) -> int:
    """The threads that about this many processor cycles of work can keep busy."""
    return max(1, min(numba.get_num_threads(), int(cycles / _WORTH_A_THREAD)))


@contextmanager
def running_on(threads: int) -> Iterator[None]:
    """Surrounds every call of a parallel kernel: numba's workqueue layer aborts if two overlap."""
    allowed = numba.get_num_threads()
    with _ONE_AT_A_TIME:
        numba.set_num_threads(min(threads, allowed))
        try:
            yield
        finally:
            numba.set_num_threads(allowed)
