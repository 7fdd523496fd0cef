"""What this machine can do at best, measured with the layout's own vector width."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from clansqt.core.vectors import WIDTH, spread, total
from clansqt.layout.lanes import lanes_at
from tests.benchmarks.harness import best_time


@numba.njit(nogil=True)
def _multiply_add(count):
    # Enough independent chains to hide the instruction's latency, and few enough to stay in registers.
    a, b, c, d, e, f = spread(1.0), spread(2.0), spread(3.0), spread(4.0), spread(5.0), spread(6.0)
    for _ in range(count):
        a, b, c, d, e, f = a * 0.9 + 0.9, b * 0.9 + 0.9, c * 0.9 + 0.9, d * 0.9 + 0.9, e * 0.9 + 0.9, f * 0.9 + 0.9
    return total(a + b + c + d + e + f)


@numba.njit(nogil=True)
def _read(rows):
    summed = spread(0.0)
    for column in range(0, rows.shape[1], WIDTH):
        summed += lanes_at(rows, 0, column) + lanes_at(rows, 1, column)
    return total(summed)


def _seconds(work, shares):
    with ThreadPoolExecutor(len(shares)) as pool:
        return best_time(lambda: list(pool.map(work, shares)), 8)


def multiply_add_rate(threads):
    """float32 operations a second."""
    count = 20_000_000
    return threads * count * 6 * WIDTH * 2 / _seconds(_multiply_add, [count] * threads)


def read_bandwidth(threads):
    """Bytes a second, over 1 GB."""
    shares = np.ones((threads, 2, (1 << 27) // threads // WIDTH * WIDTH), np.float32)
    return shares.nbytes / _seconds(_read, shares)
