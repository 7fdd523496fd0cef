"""How the views use BLAS."""

from contextlib import AbstractContextManager

from threadpoolctl import threadpool_limits


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS's threads wait by spinning: beside a running layout, a tenth of a second's work took ten seconds."""
    return threadpool_limits(1, "blas")
