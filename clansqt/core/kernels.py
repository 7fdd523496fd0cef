"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached and without the GIL.

    The cache misses changes in other files, so a kernel and its helpers share one.
    """
    return numba.njit(cache=True, nogil=True, error_model="numpy", **options)  # type: ignore[return-value]
