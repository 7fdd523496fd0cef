"""The one way in which kernels are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):
    def __init__(self, function: Any, uses: tuple[str, ...]):
        super().__init__(function)
        self._used = [Path(function.__code__.co_filename).with_stem(name) for name in uses]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first set up its whole compiler and import scipy, which takes longer than
        # settling most maps. Compiled code needs only the runtime.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return *super()._index_key(sig, codegen), *(crc32(path.read_bytes()) for path in self._used)


def kernel(*, uses: tuple[str, ...] = (), **options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached and without the GIL.

    The cache misses changes in other files. So a kernel and its helpers share one, or `uses` names
    the modules beside it whose code is compiled in.
    """
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def compiled(function: F) -> F:
        dispatcher: Any = numba.njit(**options)(function)
        dispatcher._cache = _Cache(function, uses)
        return dispatcher

    return compiled
